"""Which context a session has had, and which it is owed. Every hook imports this: keep it light.

Each mark is a file that holds no text. A hook marks its event as owed before it
works, so that however it is ended, the session's next prompt makes up for it.
"""

from __future__ import annotations

import os
import sys
import time

from hippo_core.home import home_folder
from hippo_core.watching import checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_EVENTS = ("session-start", "prompt")
_KEPT_SECONDS = 90 * 24 * 3600
# Long enough for entries that run in turn. After it, the one that answered may have been removed.
_CLAIM_SECONDS = 30


class Marks:
    def __init__(self, session: str, sub_agent: str = "") -> None:
        self._file = os.path.join(_folder(), session.encode(errors="replace")[:120].hex())
        self._touches = f"{self._file}.t{checksum(sub_agent).hex()[:12]}"
        self._is_sub_agent = bool(sub_agent)
        self.had_prompt = os.path.isfile(self._file)
        self.missed = [event for event in _EVENTS if os.path.isfile(f"{self._file}.{event}")]
        """The events whose hook began earlier and wrote no answer."""
        self.compacted = not sub_agent and os.path.isfile(f"{self._file}.compacted")
        """There was a compaction, and no start block since."""

    def claim(self, occasion: str, entry: str, *, is_end: bool = False) -> bool:
        """Whether this entry answers. An agent may run several: its own, another's, a plugin's."""
        log = f"{self._file}.claims"
        if is_end:
            _remove(log)  # A resumed session may have other entries.
            log = f"{self._file}.end.claims"
        arrival = checksum(occasion) + checksum(entry) + time.time_ns().to_bytes(8)
        _write(log, arrival, os.O_APPEND)
        before, is_logged, _ = _read(log).partition(arrival)
        return not is_logged or _last_answers(before + arrival)

    def owe(self, event: str) -> None:
        if event in _EVENTS:
            _write(f"{self._file}.{event}")

    def settle(self, event: str, *, answered: bool) -> None:
        """An event that asked for no answer leaves an earlier debt as it was."""
        if answered and event == "prompt":
            _write(self._file)
        if answered and event == "session-start" and self.compacted:
            _remove(f"{self._file}.compacted")
        if event in _EVENTS and (answered or event not in self.missed):
            _remove(f"{self._file}.{event}")

    def note_compaction(self) -> None:
        """The agent has lost what it was told of files, and is owed a start block."""
        _remove(self._touches)
        if not self._is_sub_agent:
            _write(f"{self._file}.compacted")
            self.compacted = True

    def untouched(self, files: Iterable[str]) -> list[str]:
        touched = _read(self._touches)
        return [file for file in files if checksum(file) not in touched]

    def note_touches(self, files: Iterable[str]) -> None:
        if checksums := b"".join(map(checksum, files)):
            _write(self._touches, checksums, os.O_APPEND)

    @property
    def searched(self) -> int:
        """How many bytes of the transcript were searched for a compaction."""
        return int.from_bytes(_read(f"{self._file}.searched"))

    @searched.setter
    def searched(self, size: int) -> None:
        _write(f"{self._file}.searched", size.to_bytes(8))


def _last_answers(log: bytes) -> bool:
    """Replays the arrivals for the last one's occasion. Each has an occasion, an entry and a time.

    Occasions can look alike, so the entry answers that is the first to come for the nth time.
    """
    counts: dict[bytes, int] = {}
    occasion, answered, answers = log[-24:-16], 0, True
    for at in range(len(log) % 24, len(log), 24):
        if log.startswith(occasion, at):
            entry, moment = log[at + 8 : at + 16], int.from_bytes(log[at + 16 : at + 24])
            if abs(moment - answered) > _CLAIM_SECONDS * 10**9:
                counts = {}
            if answers := counts.get(entry, 0) == max(counts.values(), default=0):
                answered = moment
            counts[entry] = counts.get(entry, 0) + 1
    return answers


def remove_old_marks() -> None:
    for mark in os.scandir(_folder()) if os.path.isdir(_folder()) else ():
        _remove(mark.path, unless_newer_than=time.time() - _KEPT_SECONDS)


def _folder() -> str:
    return os.path.join(home_folder(), "prompted")


def _read(file: str) -> bytes:
    try:
        with open(file, "rb") as mark:
            return mark.read()
    except OSError:
        return b""


def _write(file: str, data: bytes = b"", flags: int = 0) -> None:
    try:
        os.makedirs(_folder(), mode=0o700, exist_ok=True)
        with open(os.open(file, os.O_CREAT | os.O_WRONLY | flags, 0o600), "wb") as mark:
            mark.write(data)
    except OSError as error:
        print(f"hippo hook: cannot write in {_folder()}: {error.strerror}", file=sys.stderr)


def _remove(file: str, unless_newer_than: float = float("inf")) -> None:
    try:
        if os.path.getmtime(file) <= unless_newer_than:
            os.remove(file)
    except OSError:
        return
