"""Generates Claude Code history and Markdown notes to measure hippo on.

The same seed, size and Python installation give the same bytes.
"""

import argparse
import random
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from material import Material, skewed, source_files
from transcript import Transcript

MEGABYTE = 1_000_000
DEFAULT_MEGABYTES = 350
SESSION_BYTES = 1_280_000
PROJECT_BYTES = 44 * MEGABYTE
START = datetime(2025, 6, 1, tzinfo=UTC)


class Fact(NamedTuple):
    """Planted once among generated text, so that a benchmark can tell a right answer."""

    question: str
    statement: str
    answer: str


FACTS = (
    Fact(
        "why did we stop retrying the invoice webhook",
        "We stopped retrying the invoice webhook because Quillbank bills every attempt.",
        "Quillbank",
    ),
    Fact(
        "which port does the staging database listen on?",
        "The staging database listens on port 54871 since the move.",
        "54871",
    ),
    Fact(
        "reconcile_ledger timeout error",
        "The timeout error in reconcile_ledger came from a missing index on settled_at.",
        "settled_at",
    ),
    Fact(
        '"blue green rollout" health check',
        "A blue green rollout waits for the health check at /readyz before it switches.",
        "readyz",
    ),
    Fact(
        "what was the fix for the test that fails when the file cache returns an old value",
        "The fix for the test that fails when the file cache returns an old value is Frostline.",
        "Frostline",
    ),
)


def write_history(projects: Path, size: int, seed: int = 0) -> None:
    """Write about `size` bytes of sessions below `projects`, with each of `FACTS` said once."""
    rng, files = random.Random(seed), source_files()
    count = max(3, size // PROJECT_BYTES)
    materials = [
        Material(rng, files[len(files) * n // count : len(files) * (n + 1) // count])
        for n in range(count)
    ]
    cwds = [f"/srv/code/{material.coinage()}-{n}" for n, material in enumerate(materials)]
    weights = [rng.lognormvariate(0, 1.4) for _ in range(max(len(FACTS), size // SESSION_BYTES))]
    scale = size / sum(weights)
    facts = dict(zip(rng.sample(range(len(weights)), len(FACTS)), FACTS, strict=True))
    for number, weight in enumerate(weights):
        [project] = rng.choices(range(count), [(n + 1) ** -0.5 for n in range(count)])
        start = START + timedelta(days=180 * number / len(weights))
        session = Transcript(projects, materials[project], cwds[project], start)
        session.grow(int(weight * scale / 2))
        if number in facts:
            session.agent(facts[number].statement)
        if number % 55 == 1:
            session.broken_line()
        session.grow(int(weight * scale))
        session.save()


def write_session(projects: Path, size: int, cwd: str, seed: int) -> Transcript:
    """Write one session of about `size` bytes. The caller can go on adding to it."""
    session = Transcript(projects, Material(random.Random(seed), source_files()), cwd, START)
    session.grow(size)
    return session


def write_notes(folder: Path, count: int, seed: int = 0) -> None:
    """Write `count` linked notes, of which the first few each hold one of `FACTS`."""
    rng = random.Random(seed)
    material = Material(rng, source_files())
    titles: list[str] = []
    for number in range(count):
        material.file()
        title = f"{material.word()} {material.word()} {number}".replace("_", " ").capitalize()
        parts = [_front_matter(material)] if rng.random() < 0.4 else []
        parts += [f"# {title}", material.prose(400)]
        for _ in range(skewed(rng, 2) - 1):
            points = (f"- {material.sentence()}" for _ in range(rng.randint(1, 5)))
            parts += [f"## {material.word().capitalize()}", material.prose(500), "\n".join(points)]
        if titles and rng.random() < 0.5:
            parts.append(f"See [[{rng.choice(titles)}]].")
        if number < len(FACTS):
            parts = [f"# {title}", FACTS[number].statement]
        path = folder / rng.choice(("", "decisions", "runbooks", "services")) / f"{title}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n\n".join(parts) + "\n", "utf-8")
        titles.append(title)


def _front_matter(material: Material) -> str:
    kind = material.rng.choice(("decision", "reference", "runbook"))
    updated = START + timedelta(days=material.rng.randrange(180))
    description = material.sentence()
    return f'---\ntype: {kind}\ndescription: "{description}"\nupdated: {updated:%Y-%m-%d}\n---'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="receives projects/ and notes/")
    parser.add_argument("--megabytes", type=int, default=DEFAULT_MEGABYTES, help="of history")
    parser.add_argument("--notes", type=int, default=0, help="how many notes")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if (options.folder / "projects").exists():
        parser.error(f"{options.folder} already holds history; choose another folder")
    if options.megabytes:
        write_history(options.folder / "projects", options.megabytes * MEGABYTE, options.seed)
    if options.notes:
        write_notes(options.folder / "notes", options.notes, options.seed)


if __name__ == "__main__":
    main()
