"""`hippo eval`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from hippo_cli.commanding import command, json_option
from hippo_cli.output import complain, emit, say, style
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.text import count

if TYPE_CHECKING:
    from collections.abc import Iterator

    from hippo_eval.results import Result
    from hippo_eval.sets import LabelledSet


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
    from hippo_eval.locomo import measure_locomo
    from hippo_eval.sets import SHIPPED, load_set
    from hippo_recall.hookspecs import hippo_meaning

    if locomo and (path or with_model):
        raise click.UsageError("--locomo takes neither a SET nor --with-model")
    meaning = app.plugins.first(hippo_meaning, app)
    about = {
        "set": str(locomo or path or "shipped"),
        "search": f"words and meaning ({meaning.name})" if meaning else "words only",
    }
    if locomo:
        results = iter([measure_locomo(locomo, app)])
    else:
        labelled = load_set(path or SHIPPED)
        about["labels"] = labelled.labels
        results = _measure(app, labelled, with_model=with_model)
    if with_model:
        about["proposer"] = app.model().describe()
        about["reviewer"] = app.model(reviewing=True).describe()
    if not as_json:
        say("; ".join(f"{key}: {value}" for key, value in about.items()), "\n")
    for result in results:
        if as_json:
            counted = {"measure": result.measure, "cases": result.cases, **result.figures}
            emit({**counted, "misses": result.misses, **about})
        else:
            _show(result)


def _measure(app: Hippo, labelled: LabelledSet, *, with_model: bool) -> Iterator[Result]:
    from hippo_eval.dreaming import Rehearsal
    from hippo_eval.finding import measure_context, measure_recall
    from hippo_eval.with_model import measure_model

    if with_model and not labelled.claim:
        raise HippoError("the set has no claim for a model to judge; add one or drop --with-model")
    models = (app.model(), app.model(reviewing=True)) if with_model else ()
    payers = {model.account() for model in models}
    yield from measure_recall(labelled, app)
    yield from measure_context(labelled)
    rehearsal = Rehearsal(labelled)
    yield from rehearsal.results()
    if with_model:
        calls = rehearsal.calls + sum(bool(claim.decided_by) for claim in labelled.claim)
        complain(
            f"about {count(calls, 'model call')} and over {count(rehearsal.tokens, 'token')} "
            f"follow, within your caps; paid by {' and '.join(sorted(payers))}"
        )
        # A run that is bound to stop short would be paid for and get no score.
        app.meter.check_room(calls, rehearsal.tokens)
        yield measure_model(labelled, app)


def _show(result: Result) -> None:
    figures = (
        f"{name} {'-' if value is None else format(value, '.3f' if type(value) is float else ',')}"
        for name, value in result.figures.items()
    )
    heading = f"{result.measure} ({result.cases:,})"
    say(style(f"{heading:<31}", bold=True), " ", "  ".join(figures))
    for miss in result.misses:
        say(style(f"  {miss}", dim=True))
