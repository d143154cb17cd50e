"""Doctor's `git` row: would a commit share what is personal, and do notes merge safely?"""

import shlex
from collections.abc import Iterator

from hippo_core.errors import HippoError
from hippo_core.providers import Check
from hippo_core.workspace import Workspace
from hippo_git.clone import Clone, find_clone
from hippo_git.exposure import Exposure, exposure, tracked_files
from hippo_git.local_rules import EXCLUDE, exclusions, read_local
from hippo_git.merge_checks import merge_warnings
from hippo_git.rule_files import missing


def check_git(workspace: Workspace) -> list[Check]:
    clone = find_clone(workspace.root)
    if clone is None:
        return [Check("git", "ok", "the workspace is not in a git repository")]
    try:
        found = list(_sharing_warnings(clone, workspace))
        # Until the workspace is added, nothing merges and no other branch lacks it.
        if tracked_files(workspace.root):
            found += (*_branch_warnings(clone, workspace), *merge_warnings(clone, workspace))
    except HippoError as error:
        found = [f"{error}; check with `git status` that it works and lists no personal file"]
    fine = Check("git", "ok", "personal files are ignored and none is tracked")
    return [Check("git", "warn", warning) for warning in found] or [fine]


def _sharing_warnings(clone: Clone, workspace: Workspace) -> Iterator[str]:
    # A vault's own row speaks of its inbox.
    records = (f".hippo/{name}" for name in workspace.personal_records)
    personal = [*records, workspace.settings.log_path]
    here, elsewhere = (
        exposure(workspace.root, personal, without) or Exposure([], [])
        for without in ((), exclusions(clone, workspace))
    )
    advice = "run `hippo init` in the workspace"
    if exposed := [path for path in personal if path not in here.ignored]:
        undoing = "and remove any `!` rule that undoes its lines"
        yield f"git does not ignore {', '.join(exposed)}; {advice}, {undoing}"
    elif exposed := [path for path in personal if path not in elsewhere.ignored]:
        yield f"only this clone ignores {', '.join(exposed)}; {advice}"
    if here.tracked:
        yield (
            f"git tracks personal files; in the workspace, run `{_untrack(here.tracked)}` and "
            '`git commit -m "Untrack personal hippo files"`'
        )


def _branch_warnings(clone: Clone, workspace: Workspace) -> Iterator[str]:
    if missing(read_local(clone.common / EXCLUDE), exclusions(clone, workspace)):
        yield "a branch from before the workspace would not ignore personal files; run `hippo init`"


def _untrack(paths: list[str]) -> str:
    has_glob = any(mark in path for path in paths for mark in "*?[\\:")
    git = ["git", "--literal-pathspecs"] if has_glob else ["git"]
    return shlex.join([*git, "rm", "-r", "--cached", "--", *(path.rstrip("/") for path in paths)])
