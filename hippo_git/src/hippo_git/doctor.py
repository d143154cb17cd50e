"""Doctor's `git` row: would a commit share what is personal?"""

import shlex

from hippo_core.errors import HippoError
from hippo_core.providers import Check
from hippo_core.workspace import Workspace
from hippo_git.exposure import exposure
from hippo_git.local_rules import lacks_exclusions


def check_sharing(workspace: Workspace) -> Check:
    # A vault's own row speaks of its inbox.
    personal = [
        *(f".hippo/{name}" for name in workspace.personal_records),
        workspace.settings.log_path,
    ]
    try:
        found = exposure(workspace.root, personal)
    except HippoError as error:
        advice = "check with `git status` that it works and lists no personal file"
        return Check("git", "warn", f"{error}; {advice}")
    if found is None:
        return Check("git", "ok", "the workspace is not in a git repository")
    exposed, tracked = [path for path in personal if path not in found.ignored], found.tracked
    findings = []
    if exposed:
        findings.append(
            f"git does not ignore {', '.join(exposed)}; run `hippo init` in the workspace, "
            "and remove any `!` rule that undoes its lines"
        )
    elif lacks_exclusions(workspace):
        findings.append(
            "git does not ignore personal files on a branch from before the workspace; "
            "run `hippo init`."
        )
    if tracked:
        findings.append(
            f"git tracks personal files; in the workspace, run `{_untrack(tracked)}` and "
            '`git commit -m "Untrack personal hippo files"`.'
        )
    if findings:
        return Check("git", "warn", " ".join(findings))
    return Check("git", "ok", "personal files are ignored and none is tracked")


def _untrack(paths: list[str]) -> str:
    has_glob = any(mark in path for path in paths for mark in "*?[\\:")
    git = ["git", "--literal-pathspecs"] if has_glob else ["git"]
    return shlex.join([*git, "rm", "-r", "--cached", "--", *(path.rstrip("/") for path in paths)])
