"""Git for hippo: which repository a folder belongs to, and what a team shares."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from hippo_core.app import Hippo
from hippo_core.providers import Check, Checkout, Finding, hookimpl
from hippo_core.workspace import Workspace

if TYPE_CHECKING:
    from hippo_core.code import Codebase
    from hippo_core.file_history import FileLog
    from hippo_core.repositories import Branch, Repository
    from hippo_core.stored_data import StoredData
    from hippo_core.work import Family, Work

HIPPO_API = 1


# Last, so that a plugin for another tool on top of git has the first say.
@hookimpl(trylast=True)
def hippo_checkout(path: Path) -> Checkout | None:
    from hippo_git.checkout import find_checkout

    return find_checkout(path)


@hookimpl(trylast=True)
def hippo_repository(folder: Path) -> "Repository | None":
    from hippo_git.repository import repository_at

    return repository_at(folder)


@hookimpl(trylast=True)
def hippo_branch(folder: Path) -> "Branch | None":
    from hippo_git.head import branch_at

    return branch_at(folder)


@hookimpl(trylast=True)
def hippo_project_files(folder: Path) -> list[str] | None:
    from hippo_git.project_files import files_in

    return files_in(folder)


@hookimpl
def hippo_current_work(folder: Path) -> Iterable[str]:
    from hippo_git.current_work import describe_work

    return describe_work(folder)


@hookimpl(trylast=True)
def hippo_work(app: Hippo, project: Path, families: "Sequence[Family]") -> "Iterable[Work]":
    from hippo_git.landing.answering import work_in

    return work_in(app, project, families)


@hookimpl
def hippo_on_default_branch(
    app: Hippo, project: Path, texts: "Collection[str]"
) -> frozenset[str] | None:
    from hippo_git.landing.present import on_default_branch

    return on_default_branch(app, project, texts)


@hookimpl(trylast=True)
def hippo_codebase(app: Hippo, workspace: Workspace) -> "Codebase | None":
    from hippo_git.codebase import codebase_of

    return codebase_of(app, workspace)


@hookimpl(trylast=True)
def hippo_file_log(app: Hippo, root: Path, path: str) -> "FileLog | None":
    from hippo_git.file_log import file_log

    return file_log(app, root, path)


@hookimpl
def hippo_stored_data() -> "list[StoredData]":
    from hippo_git.landing.stored import DerivedWork

    return [DerivedWork()]


@hookimpl
def hippo_owner(folder: Path) -> Iterable[str]:
    from hippo_git.identity import user_name

    return user_name(folder)


@hookimpl
def hippo_init(app: Hippo, workspace: Workspace) -> Iterable[str]:
    from hippo_git.local_rules import keep_prepared, prepare_clone
    from hippo_git.rules import add_missing_rules

    changes = [*add_missing_rules(workspace), *prepare_clone(workspace)]
    keep_prepared(app, workspace)  # Leaves its stamp, so that the next command has nothing to do.
    return changes


@hookimpl
def hippo_workspace_opened(app: Hippo, workspace: Workspace) -> None:
    from hippo_git.local_rules import keep_prepared

    keep_prepared(app, workspace)


@hookimpl
def hippo_ingested(app: Hippo) -> None:
    from hippo_git.local_rules import keep_prepared

    if app.index.team:
        from hippo_git.landing.stored import erase_teammates_erasures

        erase_teammates_erasures(app)
    # No command opens a workspace on a branch from before `init`, where it needs the rules.
    for root in (Path(folder).expanduser().resolve() for folder in app.config.workspaces):
        if root not in app.registered_roots and (root / ".hippo").is_dir():
            with app.as_warning():
                keep_prepared(app, app.open_workspace(root))


@hookimpl
def hippo_doctor(app: Hippo) -> Iterable[Check]:
    if app.workspace_at_hand is None:
        return []
    from hippo_git.doctor import check_git

    return check_git(app.workspace_at_hand)


@hookimpl
def hippo_check(workspace: Workspace) -> Iterable[Finding]:
    from hippo_git.tracked import check_tracked

    return check_tracked(workspace)
