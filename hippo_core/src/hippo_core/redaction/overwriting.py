"""Writes markers over what the rules find."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from hippo_core.redaction.finding import spans_in

NO_SECRETS = ("email", "base64", "binary")
# The other kinds have a shape of their own, by which the rules find every repeat.
_BY_CONTEXT = ("password", "secret", "token", "authorization", "cookie", "webhook")


class Overwritten(NamedTuple):
    text: str
    secrets: dict[str, str]
    """The kind of each value that should be hidden in related texts too. Never store these."""


def overwritten(
    text: str, *, sparing: Collection[str] = (), named: Mapping[str, str] | None = None
) -> Overwritten:
    """`sparing` names the kinds to leave as they are; `named`, values known to be secrets here."""
    text = text.replace("\0", "\ufffd")
    try:
        data = text.encode()
    except UnicodeEncodeError:
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        data = text.encode()
    secrets: dict[str, str] = {}
    # A marker can uncover a secret that was glued to the one it replaced, so look again.
    while spans := [span for span in spans_in(data) if span.kind not in sparing]:
        values: dict[str, str] = {}
        parts, done = [], 0
        for span in spans:
            parts += [data[done : span.start], f"[redacted:{span.kind}]".encode()]
            done = span.end
            if span.kind in _BY_CONTEXT:
                values.setdefault(data[span.start : span.end].decode(errors="replace"), span.kind)
        text = b"".join([*parts, data[done:]]).decode(errors="replace")
        if values:
            text = _without_repeats(text, values, secrets)
        data = text.encode()
    # Last, so that a key with a shape of its own is named by it.
    if left := {value: kind for value, kind in (named or {}).items() if value in text}:
        for value in sorted(left, key=len, reverse=True):
            text = text.replace(value, f"[redacted:{left[value]}]")
        text = _without_repeats(text, left, secrets)
    return Overwritten(text, secrets)


def _without_repeats(text: str, values: Mapping[str, str], secrets: dict[str, str]) -> str:
    from hippo_core.redaction.repeats import Repeats, worth_following

    for found, kind in values.items():
        for value in worth_following(kind, found, text):
            secrets.setdefault(value, kind)
    return Repeats(secrets).hide(text)
