"""A scratch machine that holds the bundled sample project."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from hippo_cli.output import say, style
from hippo_cli.sample_repository import make_repository
from hippo_core.errors import HippoError

_SAMPLE = Path(__file__).with_name("sample")
_SAMPLE_PROJECT = "/sample/shop"
_INTERRUPTED = 130
_SAMPLE_NOW = "2026-03-14T08:00:00Z"
_KEPT_VARIABLES = ("PATH", "PYTHONPATH", "LANG", "TERM", "NO_COLOR", "SYSTEMROOT")


class SampleShop:
    def __init__(self, folder: Path) -> None:
        if folder.exists() and any(folder.iterdir()):
            raise HippoError(f"{folder} is not empty; name a new folder")
        self._project, home = folder / "shop", folder / "home"
        self._history = home / ".claude/projects/shop"
        shutil.copytree(_SAMPLE / "notes", self._project / "notes", copy_function=shutil.copyfile)
        self._history.mkdir(parents=True)
        self._add_sessions("history")
        self._environment = {
            name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ
        }
        self._environment |= {"HOME": str(home), "HIPPO_HOME": str(home / ".hippo")}
        self._environment |= {"HIPPO_NOW": _SAMPLE_NOW, "TZ": "UTC", "USER": "demo"}
        self.has_code = bool(shutil.which("git"))
        if self.has_code:
            make_repository(self._project, self._environment)

    def run(self, purpose: str, *arguments: str, quiet: bool = False, code: int = 0) -> None:
        say("\n", style(f"# {purpose}", dim=True))
        say(style(f"$ {shlex.join(['hippo', *arguments])}", bold=True))
        self._hippo(*arguments, quiet=quiet, code=code)

    def leave_changes(self) -> None:
        """Dream on two further sessions, so that there is something to review."""
        self._add_sessions("later")
        self._hippo("dream", "--offline", "--since", "1d", quiet=True)

    def open_dashboard(self) -> None:
        """Until Ctrl-C. It prints its link, since a browser must not start in the sample's home."""
        with suppress(KeyboardInterrupt):
            self._hippo("dashboard", "--no-open", quiet=False, code=_INTERRUPTED)

    def shell_line(self, *command: str) -> str:
        """What runs `command` on the sample, from a person's own shell."""
        kept = [f"{name}={self._environment[name]}" for name in ("HOME", "HIPPO_HOME", "HIPPO_NOW")]
        words = ["env", "-u", "HIPPO_WORKSPACE", *kept, *command]
        return f"cd {shlex.quote(str(self._project))} && {shlex.join(words)}"

    def _add_sessions(self, folder: str) -> None:
        project = json.dumps(self._project.as_posix())[1:-1]
        for transcript in (_SAMPLE / folder).iterdir():
            text = transcript.read_text(encoding="utf-8").replace(_SAMPLE_PROJECT, project)
            (self._history / transcript.name).write_text(text, encoding="utf-8")

    def last_receipt(self) -> str:
        receipts = sorted(self._project.glob(".hippo/receipts/*.json"))
        if not receipts:
            raise HippoError(
                "the demo's dream changed nothing; see `hippo plugins` for what is missing"
            )
        return receipts[-1].stem

    def notes_are_original(self) -> bool:
        return all(
            (self._project / "notes" / note.name).read_bytes() == note.read_bytes()
            for note in (_SAMPLE / "notes").iterdir()
        )

    def _hippo(self, *arguments: str, quiet: bool, code: int = 0) -> None:
        finished = subprocess.run(
            [sys.executable, "-P", "-m", "hippo_cli", *arguments],
            cwd=self._project,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL if quiet else None,
        )
        if finished.returncode not in (0, code):
            step = shlex.join(["hippo", *arguments[:1]])
            raise HippoError(f"the demo stopped at `{step}`, for the reason above")
