"""Doctor's `git` row: would a commit share what is personal?"""

import codecs
import io
import os
import shlex
from pathlib import Path, PurePosixPath

from dulwich.ignore import IgnoreFilter, default_user_ignore_filter_path, read_ignore_patterns
from dulwich.repo import Repo

from hippo_core.providers import Check
from hippo_core.workspace import PERSONAL, Workspace
from hippo_git.checkout import find_checkout
from hippo_git.unreadable import UNREADABLE


def check_sharing(workspace: Workspace) -> Check:
    checkout = find_checkout(workspace.root)
    if checkout is None:
        return Check("git", "ok", "The workspace is not in a git repository.")
    inside = workspace.root.resolve().relative_to(checkout.root)
    personal = [*(f".hippo/{name}" for name in PERSONAL), workspace.settings.log_path]
    prefix = "".join(f"{part}/" for part in inside.parts)
    try:
        with Repo(str(checkout.root)) as repo:
            index = [os.fsdecode(path) for path in repo.open_index()]
            exposed = [path for path in personal if not _is_ignored(repo, prefix + path)]
    except UNREADABLE as error:
        cause = " ".join(str(error).split()) or type(error).__name__
        advice = "Check with `git status` that it works and lists no personal file."
        return Check("git", "warn", f"hippo cannot read the repository ({cause}). {advice}")
    tracked = [path for path in personal if _is_tracked(index, prefix + path)]
    findings = []
    if exposed:
        findings.append(
            f"Git does not ignore {', '.join(exposed)}: run `hippo init` in the workspace, "
            "and remove any `!` rule that undoes its lines."
        )
    if tracked:
        findings.append(
            f"Git tracks personal files: in the workspace, run `{_untrack(tracked)}` and "
            '`git commit -m "Untrack personal hippo files"`.'
        )
    if findings:
        return Check("git", "warn", " ".join(findings))
    return Check("git", "ok", "Personal files are ignored and none is tracked.")


def _is_tracked(index: list[str], path: str) -> bool:
    return any(entry.startswith(path) for entry in index) if path.endswith("/") else path in index


def _untrack(paths: list[str]) -> str:
    has_glob = any(mark in path for path in paths for mark in "*?[\\:")
    git = ["git", "--literal-pathspecs"] if has_glob else ["git"]
    return shlex.join([*git, "rm", "-r", "--cached", "--", *(path.rstrip("/") for path in paths)])


def _is_ignored(repo: Repo, path: str) -> bool:
    """Whether git ignores this file or, if the path ends in a slash, a new file in this folder.

    dulwich's own manager misreads a first line after a BOM, and a worktree's `info/exclude`.
    """
    config = repo.get_config_stack()
    fold_case = config.get_boolean((b"core",), b"ignorecase", False)
    user_rules = Path(default_user_ignore_filter_path(config)).expanduser()
    filters = [  # the strongest first, each with the folder that its patterns start from
        ("", _rules(Path(repo.commondir(), "info/exclude"), fold_case)),
        ("", _rules(user_rules, fold_case)),
    ]
    folder = ""
    parts = PurePosixPath(f"{path}new.json" if path.endswith("/") else path).parts
    for depth, part in enumerate(parts, start=1):
        filters.insert(0, (folder, _rules(Path(repo.path, folder, ".gitignore"), fold_case)))
        entry = folder = folder + part + ("/" if depth < len(parts) else "")
        matches = (list(rules.find_matching(entry.removeprefix(base))) for base, rules in filters)
        deciding = next(filter(None, matches), None)
        if deciding and deciding[-1].is_exclude:
            return True
    return False


def _rules(file: Path, fold_case: bool) -> IgnoreFilter:
    data = file.read_bytes().removeprefix(codecs.BOM_UTF8) if file.is_file() else b""
    return IgnoreFilter(read_ignore_patterns(io.BytesIO(data)), fold_case)
