"""Installs hooks for Cline, which runs each program in its folder that is named after an event.

hippo's programs only hand over to one script beside that folder, which holds the commands.
"""

import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from hippo_agent_kit.hook_settings import shell_command
from hippo_agent_kit.hooks import Hooks
from hippo_agent_kit.settings_file import read_file
from hippo_core.errors import HippoError
from hippo_core.files import write_atomic
from hippo_core.sources import HookEvent

_HEAD = "#!/bin/sh\n# Written by hippo. `hippo setup --undo` removes it.\n"
_PROGRAM = re.compile(re.escape(_HEAD) + r"sh .+ [a-z-]+\nexit 0\n")
_ENDINGS = (".sh", ".bash", ".zsh")
"""Cline runs all of them, each with the shell that its first line names."""


class HookPrograms(Hooks):
    advice = ""

    def install(self, commands: Mapping[HookEvent, Sequence[str]]) -> bool:
        wanted = {event: commands[event] for event in self.events if event in commands}
        if wanted and self.location.exists() and not self._script():
            raise HippoError(f"{self.location} is not hippo's; move it away and try again")
        files: dict[Path, str] = {}
        if wanted or self._script():
            cases = "".join(
                f"{event}) {shell_command(argv)} ;;\n" for event, argv in wanted.items()
            )
            files[self.location] = cases and f"{_HEAD}case $1 in\n{cases}esac\n"
        for event in self.events:
            own = self._programs(event)
            files |= dict.fromkeys(own, "")
            if event in wanted:
                handover = f"sh {shlex.quote(self.location.as_posix())} {event}"
                files[own[0] if own else self._free_name(event)] = f"{_HEAD}{handover}\nexit 0\n"
        changes = {path: text for path, text in files.items() if _text(path) != text}
        for path, text in changes.items():
            _put(path, text)
        if changes and not wanted:
            with suppress(OSError):  # It stays if it holds anything else.
                self._folder.rmdir()
        return bool(changes)

    def uninstall(self) -> bool:
        return self.install({})

    def installed(self) -> Mapping[HookEvent, str]:
        cases = dict(re.findall(r"(?m)^([a-z-]+)\) (.*) ;;$", self._script()))
        return {e: cases[e] for e in self.events if e in cases and self._programs(e)}

    @property
    def _folder(self) -> Path:
        return self.location.with_name("hooks")

    def _script(self) -> str:
        text = _text(self.location)
        return text if text.startswith(_HEAD) else ""

    def _names(self, event: HookEvent) -> list[Path]:
        return [self._folder / (self.events[event] + ending) for ending in _ENDINGS]

    def _programs(self, event: HookEvent) -> list[Path]:
        """One that a person has added to is theirs."""
        return [path for path in self._names(event) if _PROGRAM.fullmatch(_text(path))]

    def _free_name(self, event: HookEvent) -> Path:
        for path in self._names(event):
            if not (path.exists() or path.is_symlink()):
                return path
        taken = f"{self.events[event]} with each of {', '.join(_ENDINGS)}"
        raise HippoError(f"{self._folder} already has {taken}; join two of them to free a name")


def _text(path: Path) -> str:
    return read_file(path).decode(errors="replace") if path.is_file() else ""


def _put(path: Path, text: str) -> None:
    """An empty text removes the file."""
    try:
        if text:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomic(path, text.encode(), mode=0o777)
        else:
            path.unlink()
    except OSError as error:
        raise HippoError(f"cannot write {path} ({error.strerror}); make it writable") from None
