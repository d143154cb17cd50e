"""`hippo drift`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hippo_cli.commanding import command, json_option
from hippo_cli.output import complain, progress
from hippo_core.app import Hippo
from hippo_core.errors import HippoError

if TYPE_CHECKING:
    from hippo_core.code import Drift
    from hippo_drift.finding import Found
    from hippo_drift.selection import Selection


@command("Keep notes true", position=1)
@click.argument(
    "paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path, readable=False)
)
@click.option("--fix", is_flag=True, help="Make the renames that git proves, each with a receipt.")
@click.option("--since", metavar="REF", help="Only what went stale since this branch left REF.")
@click.option("--github", is_flag=True, help="Print annotations, as it does in GitHub Actions.")
@json_option
@click.pass_obj
def drift(
    app: Hippo, paths: tuple[Path, ...], fix: bool, since: str | None, github: bool, as_json: bool
) -> int:
    """List the names in docs and notes that the code has lost.

    Works in any git repository, with no setup or model. PATH is a file or a folder; the default is
    the instruction files, docs and notes. Exits 1 on a finding, 0 on none and 2 on an error.

    \b
      hippo drift
      hippo drift CLAUDE.md --fix
      hippo drift --since origin/main
    """
    from hippo_drift.printing import Report
    from hippo_drift.selection import select
    from hippo_git.landing.program import GitError

    if github and as_json:
        raise click.UsageError("give --github or --json, not both")
    if since == "":
        raise click.UsageError("--since needs a branch, tag or commit")
    try:
        selection = select(app, paths)
        found = _find(app, selection, since)
        receipts: dict[Drift, str] = {}
        # A fix can bring another finding to light, such as a renamed program's lost command.
        while fix and (made := _fix(app, selection, found)).keys() - receipts.keys():
            receipts |= made
            selection = select(app, paths)
            found = _find(app, selection, since)
    except (HippoError, GitError, OSError) as error:
        complain(f"{error}; try `git fsck`" if isinstance(error, GitError) else str(error))
        return 2
    report = Report(selection, found, since, receipts if fix else None)
    if as_json:
        report.as_json()
    elif github or os.environ.get("GITHUB_ACTIONS") == "true":
        report.as_annotations()
    else:
        report.as_text()
    return 1 if found.drift else 2 if selection.lacks_named else 0


def _find(app: Hippo, selection: Selection, since: str | None) -> Found:
    from hippo_drift.finding import find
    from hippo_drift.stale_names import SHALLOW

    try:
        with progress() as advance:
            found = find(app, selection.folder, selection.notes, since=since, progress=advance)
    except HippoError:
        if since == "HEAD":  # A hook runs before a repository's first commit too.
            return _find(app, selection, None)
        raise
    if found is None:
        raise HippoError(f"git cannot read {selection.repository}; see `git status` there")
    if found.is_shallow:
        app.warn(SHALLOW)
    return found


def _fix(app: Hippo, selection: Selection, found: Found) -> dict[Drift, str]:
    if not any(each.now for each in found.drift):
        return {}
    if selection.workspace is None:
        complain(
            "nothing was changed: a fix leaves a receipt, which needs a workspace; "
            f"run `hippo init` in {selection.repository}"
        )
        return {}
    from hippo_drift.fixing import fix

    return fix(app, app.open_workspace(selection.folder), selection.notes, found.drift)
