"""A library or a protocol may have a name that the code had too. The documents' past tells."""

from contextlib import suppress
from functools import lru_cache
from zlib import crc32

from hippo_drift.code.owning import Ownership
from hippo_drift.repository.past import Past
from hippo_drift.repository.reading import Reader
from hippo_drift.verdict import Gone
from hippo_git.landing.program import GitError
from hippo_git.landing.repository import log

_DAY = 86400
_AROUND, _LONG_AFTER = 60 * _DAY, 180 * _DAY
_EDITS = 3
_PROSE = ("*.md", "*.md[xc]", "*.markdown", "*.rst", "*.adoc")


class Namesakes:
    def __init__(self, reader: Reader, past: Past) -> None:
        self._reader, self._past, self._tip = reader, past, past.tip or ""
        self._data = lru_cache(maxsize=1)(reader.data)

    def is_meant(self, document: str, name: str, gone: Gone) -> bool:
        """Whether a committed mention means something else than what is gone."""
        if not (commit := gone.commit) or gone.ownership is None:
            return False
        age = self._time(self._tip) - self._time(commit)
        if age < _AROUND or name.encode(errors="replace") not in self._data(
            f"{self._tip}:{document}"
        ):
            return False
        if age > _LONG_AFTER and self._is_tended(document, commit):
            # Tests that still pass with it, so long after, have it from elsewhere.
            others = [f":(exclude){pattern}" for pattern in _PROSE]
            if gone.ownership is Ownership.HELD or self._is_in(name, [self._tip], others):
                return True
        is_weak = gone.ownership is not Ownership.DEFINED and not gone.now
        return is_weak and not self._was_documented(document, name, commit)

    def _time(self, commit: str) -> int:
        def read() -> int:
            return sum(each.time for each in log(self._reader.git, "--no-walk", given=[commit]))

        return int(self._past.proved(commit, "time", read))

    def _is_tended(self, document: str, commit: str) -> bool:
        def count() -> int:
            edits = ("rev-list", f"-{_EDITS}", f"--max-age={self._time(commit) + _LONG_AFTER}")
            return len(
                list(self._reader.git.lines(*edits, self._tip, "--", f":(literal){document}"))
            )

        claim = f"edits {document} {crc32(self._data(f'{self._tip}:{document}'))}"
        return bool(self._past.proved(commit, claim, count) == _EDITS)

    def _was_documented(self, document: str, name: str, commit: str) -> bool:
        """In any Markdown, when it went or soon after."""

        def prove() -> bool:
            if name.encode(errors="replace") in self._reader.data(f"{commit}^:{document}"):
                return True
            until = f"--min-age={self._time(commit) + _AROUND}"
            later = self._reader.git.lines("rev-list", "-1", "--first-parent", until, self._tip)
            return self._is_in(name, [f"{commit}^", *later], list(_PROSE))

        return bool(self._past.proved(commit, f"documented {document} {name}", prove))

    def _is_in(self, name: str, commits: list[str], patterns: list[str]) -> bool:
        def search() -> bool:
            with suppress(GitError):  # Its status is 1 if no file has it.
                list(self._reader.git.lines("grep", "-qIwF", "-e", name, *commits, "--", *patterns))
                return True
            return False

        return bool(self._past.proved(commits[0], f"in {name} {commits} {patterns}", search))
