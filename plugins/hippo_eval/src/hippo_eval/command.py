"""`hippo eval`."""

from pathlib import Path

import click

from hippo_cli.commanding import command, json_option
from hippo_core.app import Hippo


@command("Set up", listed=False, name="eval")
@click.argument("path", metavar="[SET]", required=False, type=click.Path(True, path_type=Path))
@click.option("--with-model", is_flag=True, help="Also dream with your models, at your cost.")
@click.option(
    "--locomo",
    type=click.Path(True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Score recall on a file in LoCoMo's format.",
)
@click.option("--replay", is_flag=True, help="Score context on this project's own history.")
@click.option("--show", is_flag=True, help="With --replay, print what each session is handed.")
@json_option
@click.pass_obj
def evaluate(
    app: Hippo,
    path: Path | None,
    with_model: bool,
    locomo: Path | None,
    replay: bool,
    show: bool,
    as_json: bool,
) -> None:
    """Measure recall, context and dreaming on a labelled set.

    SET is a TOML file or a folder of them; without it, the set that hippo ships is used. Your own
    history and notes are read only by --replay, which needs no labels and no model. Nothing is
    changed.

    \b
    hippo eval my-set.toml --with-model
    hippo eval --replay --show
    """
    from hippo_eval.reporting import report, report_replay

    if show and not replay:
        raise click.UsageError("--show needs --replay")
    if replay and (path or with_model or locomo):
        raise click.UsageError("--replay takes no SET, --with-model or --locomo")
    if replay:
        report_replay(app, show=show, as_json=as_json)
        return
    if locomo and (path or with_model):
        raise click.UsageError("--locomo takes neither a SET nor --with-model")
    report(app, path, locomo, with_model=with_model, as_json=as_json)
