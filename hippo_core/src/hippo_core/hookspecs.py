"""The hooks that core declares. `app.plugins.call(hippo_opening, app, workspace)` calls one."""

# mypy: disable-error-code="empty-body"
from __future__ import annotations

from types import ModuleType
from typing import TYPE_CHECKING

from hippo_core.providers import Check, Checkout, Finding, OnFailure, Provider, hookspec
from hippo_core.workspace import Reserved

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Sequence
    from pathlib import Path

    from hippo_core.app import Hippo
    from hippo_core.code import Codebase, Drift
    from hippo_core.file_history import FileLog
    from hippo_core.history import Progress
    from hippo_core.models import ModelBackend
    from hippo_core.notes import Note
    from hippo_core.providers import Settings
    from hippo_core.recallable import Asking, Recallable
    from hippo_core.remarks import Occasion, Project, Remark
    from hippo_core.repositories import Branch, Repository
    from hippo_core.review import Exhibit, Passage, Reviewer, Subject
    from hippo_core.sessions import ShownDigest
    from hippo_core.settings import SettingsGroup
    from hippo_core.setup_steps import SetupStep
    from hippo_core.sources import HookCall, HookEvent, SessionSource
    from hippo_core.storage import Index, Session, Store
    from hippo_core.stored_data import StoredData
    from hippo_core.tools import Tool
    from hippo_core.work import Family, Work
    from hippo_core.workspace import Workspace


@hookspec(Provider, OnFailure.WARN)
def hippo_sources() -> Iterable[Provider[Callable[[Settings], SessionSource]]]:
    """Announce session sources. Ingest reads all of them; the name is the sessions' `agent`."""


@hookspec(Provider, OnFailure.WARN)
def hippo_models() -> Iterable[Provider[Callable[[Settings], ModelBackend]]]:
    """Announce model backends. `model`, `reviewer_model` and `reader_model` select by name."""


@hookspec(Provider, OnFailure.WARN)
def hippo_stores() -> Iterable[Provider[Callable[[Settings, Path], Store]]]:
    """Announce stores. The factory also gets the workspace's folder."""


@hookspec(Provider, OnFailure.WARN)
def hippo_indexes() -> Iterable[Provider[Callable[[Settings, Path], Index]]]:
    """Announce indexes. The factory also gets `$HIPPO_HOME`, which may not exist yet."""


@hookspec(Provider, OnFailure.WARN)
def hippo_reviewers() -> Iterable[Provider[Callable[[Settings], Reviewer]]]:
    """Announce reviewers. The settings `reviewers` and `extra_reviewers` select by name."""


@hookspec(object, OnFailure.STOP)
def hippo_related(
    app: Hippo, workspace: Workspace, subject: Subject
) -> Iterable[Exhibit | Passage]:
    """Find for a reviewer the few later turns and passages of notes that bear on a change.

    Redact them. A failure stops the review, which might otherwise miss a reversal.
    """


@hookspec(type, OnFailure.WARN)
def hippo_settings() -> Iterable[type[SettingsGroup]]:
    """Declare your settings, as subclasses of `MachineSettings` or `TeamSettings`.

    hippo then checks their values, and `hippo config` shows and sets them. Agents' hooks wait.
    """


@hookspec("hippo_core.stored_data.StoredData", OnFailure.STOP)
def hippo_stored_data() -> Iterable[StoredData]:
    """Declare what you store, so that it is erased, backed up and moved with everything else."""


@hookspec(ModuleType, OnFailure.WARN)
def hippo_hookspecs() -> Iterable[ModuleType]:
    """Name the modules that declare hooks of your own with `hookspec`.

    `hippo plugins` and `hippo doctor` check other plugins' implementations against them.
    """


@hookspec(Reserved, OnFailure.STOP)
def hippo_reserved_paths(workspace: Workspace) -> Iterable[Reserved]:
    """Name your files among the notes that are never searched, handed over or sent to a model.

    Without every plugin's answer, no note is read. Agents' hooks wait for this.
    """


@hookspec(Checkout, OnFailure.WARN)
def hippo_checkout(path: Path) -> Checkout | None:
    """Name the working copy that holds `path`, which may be gone. Agents' hooks wait for this.

    A failure does stop a command if `exclude` is set, since a worktree could slip past it.
    """


@hookspec(object, OnFailure.WARN)
def hippo_repository(folder: Path) -> Repository | None:
    """Describe the repository whose `Checkout.project` is `folder`, if one is there.

    Ingest asks, to keep it one project across moves, clones and worktrees that are gone.
    """


@hookspec("hippo_core.repositories.Branch", OnFailure.WARN)
def hippo_branch(folder: Path) -> Branch | None:
    """Name the branch of the working copy that holds `folder`. Agents' hooks wait for this."""


@hookspec(list, OnFailure.WARN)
def hippo_project_files(folder: Path) -> list[str] | None:
    """List the files below `folder` that its repository does not ignore, as paths from there."""


@hookspec(str, OnFailure.WARN)
def hippo_current_work(folder: Path) -> Iterable[str]:
    """Describe what is being worked on in `folder`, in a few phrases, for `context --auto`."""


@hookspec("hippo_core.work.Work", OnFailure.WARN)
def hippo_work(app: Hippo, project: Path, families: Sequence[Family]) -> Iterable[Work]:
    """Say what became of these sessions' work, if `project` is a repository that you can read.

    Start from `hippo_core.work.trace`. A session that nobody answers for gets that trace's `work`.
    """


@hookspec(frozenset, OnFailure.WARN)
def hippo_on_default_branch(
    app: Hippo, project: Path, texts: Collection[str]
) -> frozenset[str] | None:
    """Say which of these texts stand within a line of some file on the default branch now."""


@hookspec(object, OnFailure.WARN)
def hippo_codebase(app: Hippo, workspace: Workspace) -> Codebase | None:
    """Open the default branch of the repository that holds the workspace, if you can read it."""


@hookspec(object, OnFailure.WARN)
def hippo_file_log(app: Hippo, root: Path, path: str) -> FileLog | None:
    """Open the past of the file at `path` in the working copy `root`. The file may be gone."""


@hookspec("hippo_core.code.Drift", OnFailure.WARN)
def hippo_drift(
    app: Hippo, workspace: Workspace, notes: Sequence[Note], landed: bool
) -> Iterable[Drift]:
    """Find the names in these texts that the code once had and has no longer.

    With `landed` the code is the default branch's. Otherwise it is the working copy's, and an
    agent's hook waits: answer from what you know already.
    """


@hookspec(str, OnFailure.WARN)
def hippo_owner(folder: Path) -> Iterable[str]:
    """Give the name that this person goes by in `folder`, unless `owner` is set.

    The first that is no email address is used. Agents' hooks wait for this.
    """


@hookspec(object, OnFailure.WARN)
def hippo_ingested(app: Hippo, full: bool, progress: Progress) -> None:
    """Catch up with history at the end of `hippo ingest`; with `full`, start afresh."""


@hookspec(object, OnFailure.WARN)
def hippo_digested(app: Hippo, sessions: Collection[str]) -> None:
    """Catch up with these sessions, for which `hippo_digests` now has another answer."""


@hookspec(str, OnFailure.WARN)
def hippo_agent_context(
    app: Hippo, workspace: Workspace, event: HookEvent, call: HookCall, fits: Callable[[str], bool]
) -> Iterable[str]:
    """Give a running agent a text at `session-start`, or at its first `prompt`. The agent waits.

    The texts are joined, and one for which `fits` is false is cut. If a hook ran out of time, its
    event comes again with the next prompt, so record a delivery through `call.on_delivery`. To add
    a line to hippo's own text and within its budget, use `hippo_opening`.
    """


@hookspec(str, OnFailure.WARN)
def hippo_agent_follow_up(
    app: Hippo, workspace: Workspace, event: HookEvent, call: HookCall, fits: Callable[[str], bool]
) -> Iterable[str]:
    """Like `hippo_agent_context`, at each later `prompt` and at `file-touch`. Mostly give nothing.

    A touch is reported once for each file, and only for those in `hippo_core.watching.watch`.
    """


@hookspec(str, OnFailure.WARN)
def hippo_opening(app: Hippo, workspace: Workspace) -> Iterable[str]:
    """Add a line to what every session is handed. Agents' hooks wait for this."""


@hookspec(str, OnFailure.WARN)
def hippo_warnings(app: Hippo, workspace: Workspace) -> Iterable[str]:
    """Say what needs a person's attention, in a sentence that names the next step.

    It opens every session's context, whatever the budget, and the dashboard's home page.
    """


@hookspec(object, OnFailure.WARN)
def hippo_recallables(app: Hippo, asking: Asking) -> Iterable[Recallable]:
    """Offer records of your own to `recall`, `context` and `forget`. Agents' hooks wait."""


@hookspec("hippo_core.sessions.ShownDigest", OnFailure.WARN)
def hippo_digests(app: Hippo, session: Session) -> Iterable[ShownDigest]:
    """Give what a model wrote down on reading the session, for `show session` and the dashboard."""


@hookspec(str, OnFailure.WARN)
def hippo_standings(app: Hippo, session: Session) -> Iterable[str]:
    """Say how far a past session's work still holds, in remarks such as `landed`. Hooks wait."""


@hookspec(str, OnFailure.WARN)
def hippo_tool_failed(
    app: Hippo, workspace: Workspace, call: HookCall, agent: str
) -> Iterable[str]:
    """Act on `call.failure`, and give any text that the agent should read. The agent waits.

    It is not called for hippo's own tools.
    """


@hookspec("hippo_core.tools.Tool", OnFailure.WARN)
def hippo_tools() -> Iterable[Tool]:
    """Offer tools to agents. Only a server asks, so this may import what they need."""


@hookspec(str, OnFailure.WARN)
def hippo_init(app: Hippo, workspace: Workspace, blank: bool) -> Iterable[str]:
    """Add what is missing to a workspace during `hippo init`, and say what changed, a line each.

    `blank` says that the workspace is new, and that its notes folder was empty.
    """


@hookspec(object, OnFailure.WARN)
def hippo_workspace_opened(app: Hippo, workspace: Workspace) -> None:
    """Keep your machine-local setup for a workspace current. Change no file that a team shares.

    Agents' hooks wait for this. `hippo check`, `doctor` and `init` do not call it.
    """


@hookspec(str, OnFailure.WARN)
def hippo_init_global(app: Hippo) -> Iterable[str]:
    """Add what is missing to `$HIPPO_HOME` during `hippo init --global`, and say what changed."""


@hookspec("hippo_core.remarks.Remark", OnFailure.WARN)
def hippo_remarks(app: Hippo, project: Project, occasion: Occasion) -> Iterable[Remark]:
    """Tell a person something about a project, and offer a next step. Call no model.

    The `occasion` is `introduction` at the end of `hippo setup` and `hippo init`, `overview` for
    what bare `hippo` lists as needing attention, and `dashboard` for a panel of the home page.
    """


@hookspec("hippo_core.setup_steps.SetupStep", OnFailure.WARN)
def hippo_setup(app: Hippo, program: Sequence[str]) -> Iterable[SetupStep]:
    """Offer `hippo setup` the steps that apply to this machine. `program` runs this hippo.

    After a failure the other steps run, and the command exits 1.
    """


@hookspec(Check, OnFailure.WARN)
def hippo_doctor(app: Hippo) -> Iterable[Check]:
    """Add rows to `hippo doctor`, or findings to a row. Change nothing and call no model.

    A failure is a problem in the row `plugins`.
    """


@hookspec(Finding, OnFailure.WARN)
def hippo_check(workspace: Workspace) -> Iterable[Finding]:
    """Add findings to `hippo check`, which runs in a fresh clone with no home. Change nothing.

    A failure is itself a finding, so the check does not pass.
    """
