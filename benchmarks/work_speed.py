"""The processor time of `hippo sessions --json`, which decides what landed, on a real corpus."""

import shutil
import statistics
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import Timing
from laid_out import Copy, git
from rows import Row, timed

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


def landing(corpus: Path, scratch: Path, programs: Path) -> Iterator[Row]:
    """`corpus` holds `home/` and `repo/`. It is copied, not changed."""
    whole, half = (Copy(corpus, scratch / name, programs) for name in ("whole", "half"))
    whole.ingest(whole.transcripts)
    half.ingest(half.transcripts[::2])
    mainline = git(whole.repo, "rev-list", "--first-parent", "HEAD").split()
    half.move_to(mainline[len(mainline) // 2])
    earlier = mainline[min(NEW_COMMITS, len(mainline) - 1)]
    log, listing, first, halved, later = medians(
        lambda: git_log(whole),
        lambda: whole.seconds("hippo", "sessions"),
        lambda: first_time(whole),
        lambda: first_time(half),
        lambda: after_new_commits(whole, earlier),
    )
    turns = [sum(session["turns"] for session in copy.sessions()) for copy in (whole, half)]
    patches = [bytes_of_patches(copy) for copy in (whole, half)]
    name, growth = f"{corpus.name}: landed", max(turns[0] / turns[1], patches[0] / patches[1])
    yield timed(f"{name}, first time", Timing(first, log), TARGET, "`git log -p`")
    yield timed(f"{name}, less a listing", Timing(first - listing, log), TARGET, "`git log -p`")
    yield timed(f"{name}, {NEW_COMMITS} commits later", Timing(later, first), 1, "the first time")
    grown = Timing(first - listing, halved - listing)
    yield timed(f"{name}, growth", grown, round(growth, 1), "half of the sessions and commits")
