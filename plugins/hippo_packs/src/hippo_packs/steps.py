"""Steps that several commands take and print."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress

import click

from hippo_cli.output import say, style
from hippo_core.app import Hippo
from hippo_core.errors import ReadOnlyError
from hippo_packs.checking import Pack, RefusalError, check
from hippo_packs.contents import Contents
from hippo_packs.installed import InstalledPacks
from hippo_packs.review import Review, review

_COLOURS = {"skipped": None, "ignored": None, "error": "red", "warning": "yellow"}


@contextmanager
def locked_packs(app: Hippo, *, reading: bool = False) -> Iterator[InstalledPacks]:
    """The current workspace's packs, for this process alone. A refusal ends the command."""
    app.stay_in_worktree()
    installed = InstalledPacks(app.require_workspace())
    with ExitStack() as held:
        with suppress(ReadOnlyError) if reading else nullcontext():
            held.enter_context(app.lock("packs", installed.workspace))
            installed.recover()
        try:
            yield installed
        except RefusalError as refusal:
            click.echo(style(f"refused: {' '.join(str(refusal).splitlines())}"), err=True)
            raise click.exceptions.Exit(1) from None


def check_and_print(contents: Contents) -> Pack:
    pack = check(contents)
    for finding in pack.findings:
        say(style(" ".join(str(finding).splitlines()), fg=_COLOURS[finding.level]))
    return pack


def require_review(app: Hippo, pack: Pack) -> Review:
    """Raises `RefusalError` unless the review confirms the pack."""
    result = review(app, pack)
    say(f"review {result.id} {result.verdict}: {result.notes}")
    for finding in result.findings:
        say(f"finding {finding}")
    if result.verdict != "confirm":
        raise RefusalError("the review rejected the pack; nothing was written")
    return result
