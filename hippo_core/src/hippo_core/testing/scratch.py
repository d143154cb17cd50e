"""A workspace with a home of its own, in which the real pipeline runs."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from datetime import datetime
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from attrs import evolve, frozen

from hippo_core.app import Hippo, Role
from hippo_core.clock import format_time
from hippo_core.environment import only_variables
from hippo_core.errors import HippoError
from hippo_core.home import REQUEST_MARK
from hippo_core.metering import CapReachedError
from hippo_core.models import ModelBackend, ModelQuotaError, Reply, Request
from hippo_core.workspace import Workspace


@frozen
class Dreamed:
    outcomes: Counter[str]
    """How many proposals were `applied`, `held`, `rejected`, `refused` by code or `stale`."""
    details: Sequence[str]
    """The reviewer's or the code's words on each proposal."""
    failures: Sequence[str]


class Scratch:
    """Made by `scratch_machine`. A model that is left as None comes from the settings."""

    def __init__(self, folder: Path) -> None:
        self.root = folder / "project"
        self.transcripts = folder / "transcripts"
        """Every installed source looks here."""
        self.model: ModelBackend | None = None
        self.reviewer_model: ModelBackend | None = None
        self.reader_model: ModelBackend | None = None
        """Where neither this nor the setting names a reader, `model` reads too."""
        self.warnings: list[str] = []
        self._outside = dict(os.environ)

    @property
    def app(self) -> Hippo:
        """A new run, which reads the settings afresh."""
        return _ScriptedHippo(self)

    @property
    def workspace(self) -> Workspace:
        return self.app.require_workspace()

    def configure(self, **settings: Any) -> None:
        """Set keys of `config.toml`."""
        self.app.edit_settings(lambda document: document.update(settings))

    def ingest(self) -> int:
        """Returns how many turns were new."""
        turns: int = self._report("ingest")["turns"]
        return turns

    def declare(
        self,
        session: str,
        *,
        agent: str | None = None,
        notes: Sequence[str] = (),
        handoff: str | None = None,
    ) -> None:
        """As `hippo session start` and then `hippo session end`."""
        self.run("session", "start", f"--session={session}", f"--agent={agent or ''}")
        options = [f"--note={note}" for note in notes]
        if handoff is not None:
            file = self.root.with_name("handoff.md")
            file.write_bytes(handoff.encode(errors="replace"))
            options.append(f"--handoff={file}")
        self.run("session", "end", f"--session={session}", *options)

    def run(self, command: str, *arguments: str) -> str:
        """Run an installed command in this process, and return what it printed."""
        app, printed = self.app, StringIO()
        points = [p for p in app.entry_points if (p.group, p.name) == ("hippo.commands", command)]
        if not points:
            raise HippoError(f"no installed plugin has the command {command}; install one")
        with redirect_stdout(printed), redirect_stderr(StringIO()):
            points[0].load().main(arguments, command, standalone_mode=False, obj=app)
        return printed.getvalue()

    def _report(self, command: str, *arguments: str) -> Any:
        return json.loads(self.run(command, *arguments, "--json"))

    def context(self, task: str) -> list[str]:
        """The paths and ids of what `hippo context --task` adds for the task."""
        context = self._report("context", f"--task={task}", "--session=asking")
        return [part["ref"] for part in context["parts"] if part["match"]]

    def borrow_models(self, real: Hippo) -> None:
        """Dream with the models of the real machine, in its environment and under its caps."""
        self.model = _Borrowed(real.model(), self._outside)
        self.reviewer_model = _Borrowed(real.model(reviewing=True), self._outside)
        self.reader_model = _Borrowed(real.model(reading=True), self._outside)
        if real.config.context_window:
            self.configure(context_window=real.config.context_window)

    def dream(self, only: str | None = None, *, dry_run: bool = False) -> Dreamed:
        options = [f"--pass={only}"] if only else []
        if dry_run:
            options.append("--dry-run")
        report = self._report("dream", *options)
        return Dreamed(
            Counter(result["status"] for result in report["results"]),
            [result["detail"] for result in report["results"]],
            report["failures"],
        )


@frozen
class _Borrowed:
    _backend: ModelBackend
    _environment: Mapping[str, str]

    def complete(self, request: Request) -> Reply:
        # The real machine's meter marks the request again.
        system, prompt = (
            text.removeprefix(f"{REQUEST_MARK}\n\n") for text in (request.system, request.prompt)
        )
        with only_variables(self._environment):
            try:
                return self._backend.complete(evolve(request, system=system, prompt=prompt))
            except CapReachedError as cap:
                raise ModelQuotaError(str(cap)) from None

    def describe(self) -> str:
        with only_variables(self._environment):
            return self._backend.describe()

    def account(self) -> str:
        with only_variables(self._environment):
            return self._backend.account()


class _ScriptedHippo(Hippo):
    def __init__(self, scratch: Scratch) -> None:
        super().__init__(scratch.root, scratch.warnings.append)
        self._scratch = scratch

    def _backend(self, role: Role) -> ModelBackend:
        scratch = self._scratch
        chosen = {
            "proposer": scratch.model,
            "reviewer": scratch.reviewer_model,
            "reader": scratch.reader_model or (None if self.config.reader_model else scratch.model),
        }
        return chosen[role] or super()._backend(role)


@contextmanager
def scratch_machine(
    files: Mapping[str, str] | None = None, *, now: datetime | None = None
) -> Iterator[Scratch]:
    """A new workspace that starts with `files`, by path. `now` fixes the clock.

    Inside the block the process has a scratch `HOME` and no other variable but `PATH`.
    """
    with TemporaryDirectory(prefix="hippo-scratch-") as name:
        folder = Path(name).resolve()
        variables = {"HOME": str(folder), "PATH": os.environ.get("PATH", os.defpath)}
        variables |= {"HIPPO_HOME": str(folder / ".hippo"), "USER": "scratch"}
        variables |= {"HIPPO_NOW": format_time(now)} if now else {}
        scratch = Scratch(folder)
        with only_variables(variables):
            scratch.root.mkdir()
            scratch.transcripts.mkdir()
            store = scratch.app.open_workspace(scratch.root).store
            for path, text in (files or {}).items():
                store.write(path, text.encode())
            scratch.run("init", "--no-schedule")
            scratch.configure(transcript_roots=[str(scratch.transcripts)])
            yield scratch
