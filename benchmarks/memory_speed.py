"""How long commands and hooks take in a workspace with 100,000 memories."""

import json
import uuid
from collections.abc import Iterator

from corpus import FACTS
from harness import Machine, expect
from rows import Row, timed

# A few words are in most memories and most words are rare, as in real text.
FILL = """
import itertools, pathlib, random, sys
from hippo_core.app import Hippo
from hippo_memory.remembering import remember
from hippo_memory.places import store_for
rng, app = random.Random(1), Hippo(pathlib.Path(sys.argv[1]))
words = "build test cache deploy fails".split() + [f"word{n}x" for n in range(20_000)]
weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
store = store_for(app, app.workspace)
with store.writing():
    for text in sys.argv[2:]:
        remember(store, text)
    for _ in range(100_000):
        remember(store, " ".join(rng.choices(words, cum_weights=weights, k=12)))
"""


def memories(machine: Machine) -> Iterator[Row]:
    workspace = machine.root / "memories"
    workspace.mkdir()
    machine.hippo("init", cwd=workspace)
    machine.python("-c", FILL, str(workspace), *(f"{f.question} {f.answer}" for f in FACTS))

    def expecting(wanted: str, *args: str, stdin: str = "") -> float:
        seconds, output = machine.hippo(*args, stdin=stdin, cwd=workspace)
        expect(wanted in output, f"hippo {args[0]} did not print {wanted!r}:\n{output}")
        return seconds

    def recall(run: int) -> float:
        return expecting("memory mem_", "recall", f"build cache {FACTS[run % len(FACTS)].question}")

    def remember(run: int) -> float:
        return expecting("Remembered [", "remember", f"The build fails on runner {run}")

    def start(_: int) -> float:
        session = str(uuid.uuid4())
        payload = {"session_id": session, "cwd": str(workspace), "source": "startup"}
        payload["transcript_path"] = str(machine.own_projects / "-memories" / f"{session}.jsonl")
        return expecting(session, "hook", "session-start", stdin=json.dumps(payload))

    yield timed("`recall`, 100,000 memories", machine.against_bare_python(recall), 12)
    yield timed("`remember`, 100,000 memories", machine.against_bare_python(remember), 12)
    yield timed("Start hook, 100,000 memories", machine.against_bare_python(start), 10)
