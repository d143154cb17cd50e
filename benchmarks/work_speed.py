"""Times `hippo sessions --json`, which decides what landed, against `git log -p`.

    python benchmarks/work_speed.py CORPUS ...

CORPUS holds `home/`, with the agents' transcripts, and `repo/`. It is copied, not changed.
"""

import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from laid_out import Copy, git

TARGET = 3
RUNS = 5
NEW_COMMITS = 10
WORK = ("hippo", "sessions", "--json")


def medians(*timers: Callable[[], float]) -> list[float]:
    """They take turns, so that a busy moment slows all."""
    rounds = [[timer() for timer in timers] for _ in range(RUNS)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def first_time(copy: Copy) -> float:
    shutil.rmtree(copy.derived, ignore_errors=True)
    return copy.seconds(*WORK)


def git_log(copy: Copy) -> float:
    """Where the clone lacks a file, git would stop at it, so the log leaves that file out."""
    objects = git(copy.repo, "rev-list", "--objects", "--missing=print", "HEAD").split("\n")
    missing = {line[1:] for line in objects if line.startswith("?")}
    raw = git(copy.repo, "log", "--raw", "--no-abbrev", "--no-renames") if missing else ""
    changes = (line.partition("\t") for line in raw.splitlines())
    paths = {path for facts, _, path in changes if missing.intersection(facts.split())}
    return copy.seconds("git", "log", "-p", "--", *(f":(exclude){path}" for path in paths))


def after_new_commits(copy: Copy, earlier: str) -> float:
    copy.move_to(earlier)
    first_time(copy)
    copy.move_to(copy.tip)
    return copy.seconds(*WORK)


def bytes_of_patches(copy: Copy) -> int:
    """Since the first session, as hippo reads no earlier commit."""
    first = min(session["started"] for session in copy.sessions() if session["started"])
    return len(copy.run("git", "log", "-p", f"--since={first}", check=False)) or 1


def measure(corpus: Path, scratch: Path) -> bool:
    whole, half = Copy(corpus, scratch / "whole"), Copy(corpus, scratch / "half")
    whole.ingest(whole.transcripts)
    half.ingest(half.transcripts[::2])
    mainline = git(whole.repo, "rev-list", "--first-parent", "HEAD").split()
    half.move_to(mainline[len(mainline) // 2])
    earlier = mainline[min(NEW_COMMITS, len(mainline) - 1)]
    log, listing, first, halved, later, unchanged = medians(
        lambda: git_log(whole),
        lambda: whole.seconds("hippo", "sessions"),
        lambda: first_time(whole),
        lambda: first_time(half),
        lambda: after_new_commits(whole, earlier),
        lambda: whole.seconds(*WORK),
    )
    turns = [sum(session["turns"] for session in copy.sessions()) for copy in (whole, half)]
    patches = [bytes_of_patches(copy) for copy in (whole, half)]
    print(
        f"| {corpus.name} | {log:.2f} s | {listing:.2f} s "
        f"| {first:.2f} s, {first / log:.1f}x | {(first - listing) / log:.1f}x "
        f"| {later:.2f} s | {unchanged:.2f} s | {(first - listing) / (halved - listing):.1f}x "
        f"for {turns[0] / turns[1]:.1f}x turns, {patches[0] / patches[1]:.1f}x patches |",
        flush=True,
    )
    return first - listing <= TARGET * log


def main() -> None:
    corpora = [Path(argument).resolve() for argument in sys.argv[1:]]
    if not corpora or not all((corpus / "repo").is_dir() for corpus in corpora):
        sys.exit(__doc__)
    print(
        "| Corpus | `git log -p` | Plain listing | First time | Less the listing "
        f"| After {NEW_COMMITS} commits | Unchanged | Growth from half |\n{'|---' * 8}|"
    )
    met = []
    for corpus in corpora:
        with tempfile.TemporaryDirectory() as scratch:
            met.append(measure(corpus, Path(scratch).resolve()))
    sys.exit(None if all(met) else f"Deciding took over {TARGET} times `git log -p`.")


if __name__ == "__main__":
    main()
