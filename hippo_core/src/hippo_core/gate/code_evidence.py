"""Looks up the commits and the code that a change cites. Only the default branch counts."""

from functools import cache, cached_property

from hippo_core.app import Hippo
from hippo_core.clock import format_time
from hippo_core.code import Codebase, Patch, redacted_lines
from hippo_core.gate.changes import Evidence, RefusedError
from hippo_core.gate.ledger import Citation
from hippo_core.hookspecs import hippo_codebase
from hippo_core.redaction import redact
from hippo_core.review import Exhibit
from hippo_core.text import clip, find_quote, squash
from hippo_core.workspace import Workspace

_LINES_AROUND, _LINE_CHARACTERS = 10, 300
_MESSAGE_CHARACTERS, _QUOTE_CHARACTERS = 500, 1000
_ID_CHARACTERS = 12

Verified = dict[tuple[str, Evidence], tuple[Exhibit, Citation]]
"""Quotes that were found, by the default branch's tip. A server keeps them between requests."""


class CodeEvidence:
    """`exhibit` raises `RefusedError`."""

    def __init__(self, app: Hippo, workspace: Workspace, verified: Verified) -> None:
        self._app, self._workspace = app, workspace
        # Each edit of a group may cite the same, and a change is drafted more than once.
        self._verified = verified
        self._patches = cache(lambda commit: list(self._code.patches([commit])))

    @cached_property
    def _code(self) -> Codebase:
        if code := self._app.plugins.first(hippo_codebase, self._app, self._workspace):
            return code
        raise RefusedError("it cites code, and no default branch can be read here")

    def is_sound(self, evidence: Evidence) -> bool:
        try:
            return bool(self.exhibit(evidence))
        except RefusedError:
            return False

    def exhibit(self, evidence: Evidence) -> tuple[Exhibit, Citation]:
        key = self._code.tip, evidence
        if key not in self._verified:
            self._verified[key] = self._exhibit(evidence)
        return self._verified[key]

    def _exhibit(self, evidence: Evidence) -> tuple[Exhibit, Citation]:
        quote = (evidence.quote or "").strip()
        if not 0 < len(quote) <= _QUOTE_CHARACTERS:
            raise RefusedError(f"code is cited by a quote of up to {_QUOTE_CHARACTERS} characters")
        look_up = self._in_commit if evidence.kind == "commit" else self._in_file
        found = look_up(evidence.source, quote)
        return found, Citation(found.kind, id=found.source, quote=found.quote)

    def _in_file(self, path: str, quote: str) -> Exhibit:
        text, tip = self._code.read(path), self._code.commit(self._code.tip)
        if text is None or tip is None:
            raise RefusedError(f"the default branch has no code at {path}")
        text = _redacted(text)
        if (span := find_quote(text, quote)) is None:
            raise RefusedError(f"the quote does not stand in {path} on the default branch")
        source, excerpt = f"{tip.id[:_ID_CHARACTERS]}:{path}", _around(text, span)
        # With no time: what stands now is overturned by nothing that was said.
        return Exhibit("code", source, "code", excerpt, quote=text[slice(*span)])

    def _in_commit(self, source: str, quote: str) -> Exhibit:
        id, _, path = source.partition(":")
        if (commit := self._code.commit(id)) is None:
            raise RefusedError(f"{id} is no commit of the default branch")
        for patch in (p for p in self._patches(commit.id) if path in ("", p.path)):
            text = _redacted(patch.text, signed=True)
            if span := find_quote(text, quote):
                start = text.rfind("\n", 0, span[0]) + 1
                self._check_stands(patch, text, text[start : f"{text}\n".index("\n", span[1])])
                # From the sign on, which tells a reader whether the words came or went.
                span = (max(start, span[0] - _LINE_CHARACTERS), span[1])
                message = clip(redact(commit.message), _MESSAGE_CHARACTERS)
                return Exhibit(
                    "commit",
                    f"{commit.id[:_ID_CHARACTERS]}:{patch.path}",
                    "code",
                    f"{message}\n\n{_around(text, span)}",
                    ts=format_time(commit.at),
                    quote=text[slice(*span)],
                )
        raise RefusedError(f"the quote does not stand in the diff of {source}")

    def _check_stands(self, patch: Patch, text: str, quoted: str) -> None:
        present = self._code.read(patch.path)
        standing = set(map(squash, _redacted(present or "").split("\n")))
        added, removed = _signed(text, "+"), _signed(text, "-")
        is_back = removed - added and removed <= standing and not (added - removed) & standing
        if is_back or not _signed(quoted, "+") <= standing:
            raise RefusedError(f"a later commit changed the quoted lines of {patch.path} again")


def _redacted(text: str, *, signed: bool = False) -> str:
    return "\n".join(redacted_lines(text.split("\n"), signed=signed))


def _signed(diff: str, sign: str) -> set[str]:
    return {squash(line[1:]) for line in diff.split("\n") if line[:1] == sign} - {""}


def _around(text: str, span: tuple[int, int]) -> str:
    before = text[: span[0]].split("\n")[-_LINES_AROUND - 1 :]
    after = text[span[1] :].split("\n")[: _LINES_AROUND + 1]
    lead = "\n".join(line[-_LINE_CHARACTERS:] for line in before)
    return lead + text[slice(*span)] + "\n".join(line[:_LINE_CHARACTERS] for line in after)
