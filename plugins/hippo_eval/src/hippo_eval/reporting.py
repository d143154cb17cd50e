"""Takes the measurements, and prints each as it ends."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from hippo_cli.output import complain, emit, say, style
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.text import count
from hippo_eval.dreaming import measure_gate, measure_prompts
from hippo_eval.locomo import measure_locomo
from hippo_eval.results import Result
from hippo_eval.searching import measure_context, measure_recall
from hippo_eval.sets import SHIPPED, LabelledSet, load_set
from hippo_eval.with_model import measure_model
from hippo_recall.hookspecs import hippo_meaning


def report(
    app: Hippo, path: Path | None, locomo: Path | None, *, with_model: bool, as_json: bool
) -> None:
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
        about["reader"] = app.model(reading=True).describe()
    _print(about, results, as_json=as_json)


def report_replay(app: Hippo, *, show: bool, as_json: bool) -> None:
    from hippo_eval.replaying import heading_of, replay

    replayed, results = replay(app)
    for each in replayed if show else ():
        if as_json:
            emit(each._asdict())
        else:
            say(style(heading_of(each), bold=True), "\n\n", each.text, "\n")
    about = {
        "set": "this project's history",
        "rule": "a session is related if it changed one of the same files, except the commonest",
    }
    _print(about, results, as_json=as_json)


def _print(about: Mapping[str, str], results: Iterable[Result], *, as_json: bool) -> None:
    if not as_json:
        say("; ".join(f"{key}: {value}" for key, value in about.items()), "\n")
    for result in results:
        if as_json:
            counted = {"measure": result.measure, "cases": result.cases, **result.figures}
            emit({**counted, "misses": result.misses, **about})
        else:
            _show(result)


def _measure(app: Hippo, labelled: LabelledSet, *, with_model: bool) -> Iterator[Result]:
    if with_model and not labelled.claim:
        raise HippoError("the set has no claim for a model to judge; add one or drop --with-model")
    models = app.dream_models() if with_model else []
    payers = {model.account() for model in models}
    yield from measure_recall(labelled, app)
    yield from measure_context(labelled)
    results, cost = measure_prompts(labelled, app.config.context_window if with_model else None)
    yield from results
    yield from measure_gate(labelled)
    if with_model:
        reviews = len(labelled.stale_claims)
        calls = cost.readings + cost.passes + reviews
        complain(
            f"about {count(calls, 'model call')} and over {count(cost.tokens, 'token')} follow, "
            f"within your caps: {cost.readings:,} to read, {cost.passes:,} to propose and "
            f"{reviews:,} to review, and a review more for each lesson that your model adds; "
            f"paid by {' and '.join(sorted(payers))}"
        )
        # A run that is bound to stop short would be paid for and get no score.
        runs = len(labelled.projects_of([claim.note for claim in labelled.claim]))
        app.meter.check_room(calls // runs, cost.tokens)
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
