"""Real history: a first ingest of each corpus and of all together, what landed, and hooks."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from corpus import MEGABYTE
from harness import Machine, Timing, size_of
from hook_speed import real_hooks
from measurements import first_ingest, ingest_memory
from rows import Row, timed
from work_speed import landing

_AGENTS = (".claude/projects", ".codex/sessions")


def real_history(scratch: Path, programs: Path, corpora: Sequence[Path]) -> Iterator[Row]:
    """A corpus is a folder of transcripts, a copy of a home, or a folder with one in `home`."""
    groups = [(corpus.name, _folders(corpus)) for corpus in corpora]
    if len(groups) > 1:
        groups.append(("all", [folder for _, folders in groups for folder in folders]))
    times = []
    for number, (name, folders) in enumerate(groups):
        machine = Machine(scratch / f"real-{number}", programs, *folders)
        size = sum(map(size_of, folders))
        name = f"{name}, {size / MEGABYTE:.0f} MB"
        yield ingest_memory(machine, f"{name}: peak memory")
        timing = first_ingest(machine, runs=3)
        yield timed(f"{name}: first ingest", timing, 2, "`json.loads` on every line")
        times.append(timing.seconds)
    if len(groups) > 1:
        timing = Timing(times[-1], sum(times[:-1]))
        yield timed("Growth: all at once", timing, 1, "one after another")
    for number, corpus in enumerate(corpora):
        if (corpus / "home").is_dir() and (corpus / "repo").is_dir():
            yield from landing(corpus, scratch / f"work-{number}", programs)
            yield from real_hooks(corpus, scratch / f"hooks-{number}", programs)


def _folders(corpus: Path) -> list[Path]:
    places = (home / agent for home in (corpus, corpus / "home") for agent in _AGENTS)
    return list(filter(Path.is_dir, places)) or [corpus]
