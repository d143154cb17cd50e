"""Whole-process recall on PostgreSQL and on the local index, over the same made-up turns.

Usage: python benchmarks/postgres_speed.py [TURNS]. It starts and removes its own cluster.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import accumulate, product
from pathlib import Path

from hippo_core.app import Hippo
from hippo_core.storage import NewTurn, Session
from hippo_core.terms import index_terms

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.postgres import VARIABLE, running_cluster

WRITERS, TURNS_A_SESSION, WORDS_A_TURN, RUNS = 4, 1000, 12, 5
WORDS = ["".join(letters) + "k" for letters in product("bdfgklmnprtvz", "aiou", repeat=3)][:50_000]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
QUERIES = {
    "rare words": (4000, 9000, 20_000),
    "mixed words": (2, 40, 300, 5000),
    "common words": (0, 1, 2, 3),
    "the commonest word": (0,),
    "twelve words": (1, 4, 9, 20, 35, 60, 90, 150, 400, 900, 2500, 7000),
}


def turns_of(number):
    chance = random.Random(number)
    start = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(hours=number)
    kinds = [("user", "human"), ("assistant", "agent"), ("tool_result", "tool")]
    for at in range(TURNS_A_SESSION):
        text = " ".join(chance.choices(WORDS, cum_weights=ZIPF, k=WORDS_A_TURN))
        terms, key = index_terms(text, prose=at % 3 < 2), chance.getrandbits(63)
        yield NewTurn(key, key, *kinds[at % 3], start + timedelta(seconds=at), text, terms)


def load(home, index, numbers):
    os.environ["HIPPO_HOME"] = str(home)
    with Hippo().open_index(index).writer(wait=0) as writer:
        for number in numbers:
            session = Session(f"s{number}", "claude-code", project=f"/p{number % 10}")
            writer.append(None, session, list(turns_of(number)))


def recall_seconds(home, ranks):
    command = [Path(sys.executable).with_name("hippo"), "recall", *(WORDS[r] for r in ranks)]
    started = time.perf_counter()
    done = subprocess.run(
        command, env={**os.environ, "HIPPO_HOME": str(home)}, cwd=home, capture_output=True
    )
    assert done.stdout.count(b"turn ") >= 10, done.stderr
    return time.perf_counter() - started


def measure(root, database, sessions):
    local, team = root / "local", root / "writer0"
    with ProcessPoolExecutor(WRITERS + 1) as pool:
        started = time.perf_counter()
        jobs = [
            pool.submit(load, root / f"writer{n}", "postgres", range(n, sessions, WRITERS))
            for n in range(WRITERS)
        ]
        for job in [*jobs, pool.submit(load, local, "local", range(sessions))]:
            job.result()
    [(stored,)] = database.sql("SELECT count(*) FROM hippo.searchable")
    assert stored == sessions * TURNS_A_SESSION
    print(f"{WRITERS} writers stored all {stored:,} turns in {time.perf_counter() - started:.0f} s")
    database.sql("VACUUM ANALYZE")  # as autovacuum would within minutes
    (team / "config.toml").write_text('index = "postgres"\n')
    for name, ranks in QUERIES.items():
        runs = [[recall_seconds(home, ranks) for home in (local, team)] for _ in range(RUNS)]
        ours, theirs = map(statistics.median, zip(*runs, strict=True))
        print(f"{name}: local {ours:.2f} s, PostgreSQL {theirs:.2f} s, {theirs / ours:.1f} times")


if __name__ == "__main__":
    wanted = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    with tempfile.TemporaryDirectory() as folder, running_cluster("") as cluster:
        os.environ.clear()
        database = cluster.sibling()
        os.environ.update({"HOME": folder, VARIABLE: database.dsn("dev")})
        measure(Path(folder), database, wanted // TURNS_A_SESSION)
