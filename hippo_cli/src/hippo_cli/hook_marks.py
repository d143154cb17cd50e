"""Which context a session has had, and which it is owed. Every hook imports this: keep it light.

Each mark is an empty file. A hook marks its event as owed before it works, so that however it is
ended, the session's next prompt makes up for it.
"""

import os
import sys
import time

from hippo_core.home import home_folder

_EVENTS = ("session-start", "prompt")
_KEPT_SECONDS = 90 * 24 * 3600


class Marks:
    def __init__(self, session: str) -> None:
        self._file = os.path.join(_folder(), session.encode(errors="replace")[:120].hex())
        self.had_prompt = os.path.isfile(self._file)
        self.missed = [event for event in _EVENTS if os.path.isfile(f"{self._file}.{event}")]
        """The events whose hook began earlier and wrote no answer."""

    def owe(self, event: str) -> None:
        if event == "session-start" or (event == "prompt" and not self.had_prompt):
            _touch(f"{self._file}.{event}")

    def settle(self, event: str, *, answered: bool) -> None:
        """An event that asked for no answer leaves an earlier debt as it was."""
        if answered and event == "prompt":
            _touch(self._file)
        if event in _EVENTS and (answered or event not in self.missed):
            _remove(f"{self._file}.{event}")


def remove_old_marks() -> None:
    for mark in os.scandir(_folder()) if os.path.isdir(_folder()) else ():
        _remove(mark.path, unless_newer_than=time.time() - _KEPT_SECONDS)


def _folder() -> str:
    return os.path.join(home_folder(), "prompted")


def _touch(file: str) -> None:
    try:
        os.makedirs(_folder(), mode=0o700, exist_ok=True)
        os.close(os.open(file, os.O_CREAT | os.O_WRONLY, 0o600))
    except OSError as error:
        print(f"hippo hook: cannot write in {_folder()}: {error.strerror}", file=sys.stderr)


def _remove(file: str, unless_newer_than: float = float("inf")) -> None:
    try:
        if os.path.getmtime(file) <= unless_newer_than:
            os.remove(file)
    except OSError:
        return
