"""Measures hippo's speed and prints a Markdown table.

Times are medians of whole processes, each against a baseline measured in the same run. A missed
target is reported; only a command that fails to do its job ends the run with an error.
"""

import argparse
import os
import platform
import sys
import tempfile
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from corpus import DEFAULT_MEGABYTES, MEGABYTE, write_history
from harness import BenchmarkError, Machine, install_bundle, size_of
from measurements import EVERYDAY, everyday, growth
from real_speed import real_history
from rows import Row

_MACHINE = (
    f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, "
    f"Python {platform.python_version()}"
)


def main() -> None:
    options = _parse_options()
    with tempfile.TemporaryDirectory(prefix="hippo-bench-") as folder:
        scratch = Path(folder).resolve()
        programs = options.hippo.absolute() if options.hippo else install_bundle(scratch)
        if options.real:
            print(f"Real history; {_MACHINE}\n")
            _print_table(real_history(scratch, programs, [each.resolve() for each in options.real]))
            return
        corpora = options.corpus.resolve() if options.corpus else scratch
        history = _history(corpora / "projects", options.megabytes * MEGABYTE)
        size = size_of(history)
        rows: Iterable[Row] = everyday(
            Machine(scratch / "everyday", programs, history), options.only
        )
        if options.scale:
            small = Machine(scratch / "small", programs, history)
            large = Machine(scratch / "large", programs, _history(corpora / "tenfold", 10 * size))
            rows = chain(rows, growth(small, large))
        print(f"{size / MEGABYTE:.0f} MB of generated history; {_MACHINE}\n")
        _print_table(rows)


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("real", type=Path, nargs="*", metavar="CORPUS", help="real history, in place of generated")
    add("--hippo", type=Path, metavar="BIN", help="an environment's bin folder, to skip the build")
    add("--corpus", type=Path, metavar="DIR", help="reuse the history here, or keep it here")
    add("--megabytes", type=int, default=DEFAULT_MEGABYTES, help="of history, if it is generated")
    add("--scale", action="store_true", help="also measure at ten times the history")
    names = ["first_ingest", *(measure.__name__ for measure in EVERYDAY)]
    add("--only", nargs="*", choices=names, default=names, help="just these measurements")
    options = parser.parse_args()
    if options.hippo and not all((options.hippo / name).exists() for name in ("hippo", "python")):
        parser.error(f"{options.hippo} must hold both hippo and its python")
    if missing := [folder for folder in options.real if not folder.is_dir()]:
        parser.error(f"{missing[0]} is not a folder")
    return options


def _history(projects: Path, size: int) -> Path:
    if not projects.exists():
        print(f"Generating {size / MEGABYTE:.0f} MB of history", file=sys.stderr)
        # An interrupted run must not leave half a corpus for the next one to reuse.
        projects.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=projects.parent) as folder:
            write_history(Path(folder, "projects"), size)
            Path(folder, "projects").rename(projects)
    return projects


def _print_table(rows: Iterable[Row]) -> None:
    print("| What | Measured | Against | Figure | Target | |\n|---|---|---|---|---|---|")
    for row in rows:
        figure = f"{row.figure:.{2 if row.figure < 100 else 0}f}{row.unit}"
        verdict = "met" if row.figure <= row.target else "missed"
        cells = (row.name, row.measured, row.against, figure, f"{row.target:g}{row.unit}", verdict)
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(f"Benchmark stopped: {error}")
