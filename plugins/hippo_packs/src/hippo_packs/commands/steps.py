"""Steps that several commands take and print."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click

from hippo_cli.output import say, style
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_packs.cases import Case
from hippo_packs.checking import Pack, RefusalError
from hippo_packs.review import Review, review

_COLOURS = {"skipped": None, "error": "red", "warning": "yellow"}


@contextmanager
def refusals() -> Iterator[None]:
    try:
        yield
    except RefusalError as refusal:
        click.echo(style(f"refused: {' '.join(str(refusal).splitlines())}"), err=True)
        raise click.exceptions.Exit(1) from None


def print_findings(pack: Pack) -> None:
    for finding in pack.findings:
        say(style(" ".join(str(finding).splitlines()), fg=_COLOURS[finding.level]))


def pass_review(app: Hippo, pack: Pack) -> Review:
    """Raises `RefusalError` unless the review confirms the pack."""
    result = review(app, pack)
    say(f"review {result.id} {result.verdict}: {result.notes}")
    for finding in result.findings:
        say(f"finding {finding}")
    if result.verdict != "confirm":
        raise RefusalError("the review rejected the pack; nothing was written")
    return result


def run_cases(pack: Pack, cases: Sequence[Case]) -> None:
    from hippo_packs.fixtures import run_case

    failed = 0
    for case in cases:
        faults = run_case(pack, case)
        failed += bool(faults)
        for fault in faults:
            say(style(f"fail {case.name}: {fault}", fg="red"))
        if not faults:
            say(f"ok {case.name}")
    if failed:
        raise HippoError(f"{failed} of the {len(cases)} cases of {pack.name} failed")
