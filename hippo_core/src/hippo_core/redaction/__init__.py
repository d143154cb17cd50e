"""The one redactor. All text passes it on the way to the index, a record, a report or a model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, cast

from hippo_core.redaction.hidden import hidden_characters

if TYPE_CHECKING:
    from hippo_core.redaction.rules import Rule
    from hippo_core.storage import Redacted

__all__ = ["hidden_characters", "redact", "secret_lines"]

# RE2 builds its automaton as text arrives, and starts again whenever it outgrows this.
_AUTOMATON_BYTES = 32 << 20


def redact(text: str) -> Redacted:
    """Write `[redacted:<kind>]` over secrets, email addresses and binary payloads.

    NULs and lone surrogates become U+FFFD, so the result can always be encoded and stored.
    Everything else stays exactly as it was, and redacting the result changes nothing.
    """
    text = text.replace("\0", "\ufffd")
    try:
        data = text.encode()
    except UnicodeEncodeError:
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        data = text.encode()
    # A marker can uncover a secret that was glued to the one it replaced, so look again.
    while (cued := _cues().Match(data)) and (spans := sorted(_spans(data, cued))):
        data = _overwrite(data, spans)
        text = data.decode()
    return cast("Redacted", text)


def secret_lines(text: str) -> list[tuple[int, str]]:
    """The line and kind of each secret. Email addresses and binary payloads are none."""
    data = text.encode(errors="replace")
    found: dict[int, str] = {}
    for start, number, _ in sorted(_spans(data, _cues().Match(data) or [])):
        if _rules()[number].kind not in ("email", "binary"):
            found.setdefault(data.count(b"\n", 0, start) + 1, _rules()[number].kind)
    return list(found.items())


def _spans(data: bytes, cued: list[int]) -> Iterator[tuple[int, int, int]]:
    """The start, rule number and end of each secret."""
    for number in cued:
        is_secret = _rules()[number].is_secret
        for match in _pattern(number).finditer(data):
            if (span := _secret_in(match)) is None:
                continue
            start, end = span
            lead, value = data[match.start() : start].decode(), data[start:end].decode()
            if is_secret(lead, value, data[end : end + 2].decode("latin-1")):
                yield start, number, end


def _secret_in(match: Any) -> tuple[int, int] | None:
    if match.re.groups:
        return match.span(match.lastindex) if match.lastindex else None
    start, end = match.span()
    # The `n` of an escaped line end looks like the first letter of what follows it.
    if match.string[start - 1 : start + 1] in (rb"\n", rb"\r", rb"\t"):
        start += 1
    return start, end


def _overwrite(data: bytes, spans: list[tuple[int, int, int]]) -> bytes:
    """Spans that overlap share the marker of the first."""
    parts, done = [], 0
    for start, number, end in spans:
        if start >= done:
            parts += [data[done:start], f"[redacted:{_rules()[number].kind}]".encode()]
        done = max(done, end)
    return b"".join([*parts, data[done:]])


@cache
def _rules() -> Sequence[Rule]:
    """Loaded on first use, as RE2 is: many runs import this module and redact nothing."""
    from hippo_core.redaction.rules import RULES

    return RULES


@cache
def _cues() -> Any:
    """One pass that tells which rules are worth running. For most text, none is."""
    import re2

    cues = re2.Set.SearchSet(_options())
    for rule in _rules():
        cues.Add(rule.cue or rule.pattern)
    cues.Compile()
    return cues


@cache
def _pattern(number: int) -> Any:
    import re2

    return re2.compile(_rules()[number].pattern.encode(), _options())


def _options() -> Any:
    import re2

    options = re2.Options()
    options.max_mem = _AUTOMATON_BYTES
    options.log_errors = False
    return options
