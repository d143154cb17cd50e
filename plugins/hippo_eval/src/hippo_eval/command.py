"""`hippo eval`."""

from pathlib import Path

import click

from hippo_cli.commanding import command, json_option
from hippo_core.app import Hippo


@command("Set up", name="eval")
@click.argument("path", metavar="[SET]", required=False, type=click.Path(True, path_type=Path))
@click.option("--with-model", is_flag=True, help="Also dream with your models, at your cost.")
@click.option(
    "--locomo",
    type=click.Path(True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Score recall on a file in LoCoMo's format.",
)
@json_option
@click.pass_obj
def evaluate(
    app: Hippo, path: Path | None, with_model: bool, locomo: Path | None, as_json: bool
) -> None:
    """Measure recall, context and dreaming on a labelled set.

    SET is a TOML file or a folder of them; without it, the set that hippo ships is used. Your own
    history and notes are neither read nor changed.

    \b
    hippo eval my-set.toml --with-model
    """
    from hippo_eval.reporting import report

    if locomo and (path or with_model):
        raise click.UsageError("--locomo takes neither a SET nor --with-model")
    report(app, path, locomo, with_model=with_model, as_json=as_json)
