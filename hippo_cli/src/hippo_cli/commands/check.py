"""`hippo check`."""

import click

from hippo_cli.commanding import command, json_option
from hippo_cli.output import emit, say
from hippo_core.app import Hippo
from hippo_core.errors import HippoError


@command("Keep notes true", listed=False)
@json_option
@click.pass_obj
def check(app: Hippo, as_json: bool) -> int:
    """Check the notes and records that a team shares, as in CI.

    Needs no setup, model or index, and writes nothing. Exits 1 if there is a problem.
    """
    from hippo_cli import checking
    from hippo_core.text import count

    app.stay_in_worktree()
    if app.copy_at_hand(root := app.require_workspace_root()) != root:
        raise HippoError(f"this worktree has no workspace; run this in {root}")
    found = checking.check(app, app.open_for_reading(root))
    for finding in found:
        if as_json:
            emit(finding)
        else:
            say(f"{finding.path}:{finding.line}: {finding.status}: {finding.detail}")
    problems = sum(finding.status == "problem" for finding in found)
    if not as_json:
        say(f"{count(problems, 'problem')}, {count(len(found) - problems, 'warning')}.")
    return int(problems > 0)
