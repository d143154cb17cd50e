"""A workspace with a home of its own, in which the real pipeline runs."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from attrs import evolve, frozen

from hippo_core.app import Hippo
from hippo_core.clock import format_time
from hippo_core.context.matches import briefing_for, matching_parts
from hippo_core.context.opening import opening_parts
from hippo_core.context.parts import fit
from hippo_core.dream.run import dream
from hippo_core.history.ingest import ingest
from hippo_core.home import REQUEST_MARK
from hippo_core.init import init_workspace
from hippo_core.metering import CapReachedError, Meter
from hippo_core.models import ModelBackend, ModelQuotaError, Reply, Request
from hippo_core.sessions.declaring import end_session, start_session
from hippo_core.settings_editing import edit_toml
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
        app = self.app
        edit_toml(app, app.config_file, lambda document: document.update(settings))

    def ingest(self) -> int:
        """Returns how many turns were new."""
        return ingest(self.app).turns

    def declare(
        self,
        session: str,
        *,
        agent: str | None = None,
        notes: Sequence[str] = (),
        handoff: str | None = None,
    ) -> None:
        """As `hippo session start` and then `hippo session end`."""
        start_session(self.app, self.workspace, session, agent=agent, task=None)
        end_session(self.app, self.workspace, session, notes=notes, handoff=handoff)

    def context(self, task: str) -> list[str]:
        """The paths and ids of what `hippo context --task` adds for the task."""
        app, workspace, session = self.app, self.workspace, "asking"
        matches = matching_parts(app, briefing_for(app, workspace, self.root, session), task)
        opening = opening_parts(app, workspace, session)
        fitted = fit(opening, matches, workspace.settings.context_tokens)
        return [part.ref for part in fitted.parts if part in matches]

    def borrow_models(self, meter: Meter) -> None:
        """Dream with the models of the real machine, in its environment and under its caps."""
        self.model = _Borrowed(meter.proposer, self._outside)
        self.reviewer_model = _Borrowed(meter.reviewer, self._outside)

    def dream(self, only: str | None = None, *, dry_run: bool = False) -> Dreamed:
        report = dream(self.app, self.workspace, only=only, dry_run=dry_run)
        outcomes = [result.outcome for result in report.results]
        return Dreamed(
            Counter(outcome.status for outcome in outcomes),
            [outcome.detail for outcome in outcomes],
            report.failures,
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
        with patch.dict(os.environ, self._environment, clear=True):
            try:
                return self._backend.complete(evolve(request, system=system, prompt=prompt))
            except CapReachedError as cap:
                raise ModelQuotaError(str(cap)) from None

    def describe(self) -> str:
        with patch.dict(os.environ, self._environment, clear=True):
            return self._backend.describe()

    def account(self) -> str:
        with patch.dict(os.environ, self._environment, clear=True):
            return self._backend.account()


class _ScriptedHippo(Hippo):
    def __init__(self, scratch: Scratch) -> None:
        super().__init__(scratch.root, scratch.warnings.append)
        self._scratch = scratch

    def model(self, *, reviewing: bool = False) -> ModelBackend:
        chosen = self._scratch.reviewer_model if reviewing else self._scratch.model
        return chosen or super().model(reviewing=reviewing)


@contextmanager
def scratch_machine(
    files: Mapping[str, str] | None = None, *, now: datetime | None = None
) -> Iterator[Scratch]:
    """A new workspace that starts with `files`, by path. `now` fixes the clock.

    Inside the block the process has a scratch `HOME` and no other variable but `PATH`.
    """
    with TemporaryDirectory(prefix="hippo-scratch-") as name:
        folder = Path(name).resolve()
        environment = {"HOME": str(folder), "PATH": os.environ.get("PATH", os.defpath)}
        environment |= {"HIPPO_HOME": str(folder / ".hippo"), "USER": "scratch"}
        environment |= {"HIPPO_NOW": format_time(now)} if now else {}
        scratch = Scratch(folder)
        with patch.dict(os.environ, environment, clear=True):
            scratch.root.mkdir()
            scratch.transcripts.mkdir()
            store = scratch.app.open_workspace(scratch.root).store
            for path, text in (files or {}).items():
                store.write(path, text.encode())
            init_workspace(scratch.app, scratch.root)
            scratch.configure(transcript_roots=[str(scratch.transcripts)])
            yield scratch
