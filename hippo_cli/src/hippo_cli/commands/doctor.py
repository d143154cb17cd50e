"""`hippo doctor`."""

import click

from hippo_cli.command_loading import broken_commands
from hippo_cli.commanding import command, json_option
from hippo_cli.output import emit, style, table
from hippo_core.app import Hippo

_COLOURS = {"ok": "green", "warn": "yellow", "problem": "red"}


@command("Set up", position=4)
@click.option("--model", "call_model", is_flag=True, help="Also make one small call to the model.")
@json_option
@click.pass_obj
def doctor(app: Hippo, call_model: bool, as_json: bool) -> int:
    """Check the setup, and name the fix for anything wrong.

    Exits 1 if there is a problem.
    """
    from hippo_cli.doctor import examine

    app.maintains_workspaces = False
    checks = examine(app, call_model=call_model, broken_commands=broken_commands(app))
    if as_json:
        for check in checks:
            emit(check)
    else:
        table((c.check, style(c.status, fg=_COLOURS[c.status]), c.detail) for c in checks)
    return int(any(check.status == "problem" for check in checks))
