"""How commands print. Text from transcripts and notes never reaches a terminal as control codes."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import click

from hippo_core.errors import HippoError

__all__ = ["complain", "emit", "for_each", "progress", "say", "show_diff", "style", "table", "warn"]

_Item = TypeVar("_Item")

_CONTROLS = dict.fromkeys({*range(32), *range(127, 160)} - {9, 10}, "\ufffd") | {13: ""}


class Styled(str):
    """Text that is safe to print, with any colour already in it."""


def style(text: object, **how: Any) -> Styled:
    """`text` made safe and, on a terminal, styled as by `click.style`."""
    if isinstance(text, Styled):
        return text
    safe = str(text).translate(_CONTROLS)
    return Styled(click.style(safe, **how) if how and not os.environ.get("NO_COLOR") else safe)


def say(*pieces: object) -> None:
    click.echo("".join(map(style, pieces)))


def complain(message: str) -> None:
    """One line on standard error."""
    click.echo(f"hippo: {style(' '.join(message.splitlines()))}", err=True)


def for_each(items: Iterable[_Item], act: Callable[[_Item], None]) -> None:
    """One item's `HippoError` is printed and does not stop the others. Then the exit code is 1."""
    failed = False
    for item in items:
        try:
            act(item)
        except HippoError as error:
            complain(str(error))
            failed = True
    if failed:
        raise click.exceptions.Exit(1)


def warn(message: str) -> None:
    complain(f"warning: {message}")


def emit(value: object) -> None:
    """One line of JSON; records and times are converted."""
    from hippo_core.records import plain

    line = json.dumps(plain(value), ensure_ascii=False)
    # JSON allows these raw, but many readers of lines break at them.
    click.echo(line.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}))


def table(rows: Iterable[Sequence[object]]) -> None:
    """Columns that line up. The last may be any length."""
    cells = [[style(cell) for cell in row] for row in rows]
    lengths = [[len(click.unstyle(cell)) for cell in row] for row in cells]
    widths = [max(column) for column in zip(*lengths, strict=True)]
    for row, sizes in zip(cells, lengths, strict=True):
        padded = (
            cell + " " * (width - size)
            for cell, size, width in zip(row, sizes, widths, strict=True)
        )
        click.echo("  ".join(padded).rstrip())


def show_diff(diff: str) -> None:
    colours = {"+": "green", "-": "red", "@": "cyan"}
    for line in diff.splitlines():
        if line.startswith(("--- ", "+++ ")) or line[:1] not in colours:
            say(style(line, dim=True))
        else:
            say(style(line, fg=colours[line[0]]))


@contextmanager
def progress() -> Iterator[Callable[[str, int, int], None]]:
    """Yields a function that takes what is being done, the work done and the work in all.

    It draws a bar on a terminal, from its first call on, and is silent in a pipe.
    """
    bar: Any = None

    def advance(doing: str, done: int, total: int) -> None:
        nonlocal bar
        if bar is None and done < total and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

            columns = (
                TextColumn("{task.description}", markup=False),
                BarColumn(),
                TimeElapsedColumn(),
            )
            bar = Progress(*columns, console=Console(stderr=True), transient=True)
            bar.add_task("")
            bar.start()
        if bar is not None:
            bar.update(bar.task_ids[0], description=style(doing), completed=done, total=total)

    try:
        yield advance
    finally:
        if bar is not None:
            bar.stop()
