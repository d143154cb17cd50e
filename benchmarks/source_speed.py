"""Each agent's first ingest against Claude Code's, on the same conversations."""

import json
import random
import uuid
from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from agent_formats import CWD, WRITERS, Sessions, Step
from corpus import MEGABYTE, START
from harness import Machine, compare, expect
from material import Material, source_files
from rows import Row, timed
from tool_calls import any_call

_STEPS_IN_A_SESSION = 100
_TURNS_IN_A_STEP = 4


def sources(machine: Machine, text_bytes: int = 30 * MEGABYTE, runs: int = 3) -> Iterator[Row]:
    sessions = _conversations(text_bytes)
    turns = _TURNS_IN_A_STEP * _STEPS_IN_A_SESSION * len(sessions)
    ingests = {}
    for agent, write in WRITERS.items():
        root = machine.root / "sources" / write.__name__
        write(root / "history", sessions)
        ingests[agent] = partial(_ingest, Machine(root, machine.programs, root / "history"), turns)
    baseline = ingests.pop("Claude Code")
    for agent, ingest in ingests.items():
        name = f"First ingest, {agent}, {text_bytes // MEGABYTE} MB of text"
        yield timed(name, compare(ingest, baseline, runs), 1.5, "the same from Claude Code")


def _ingest(machine: Machine, turns: int, _run: int = 0) -> float:
    machine.reset()
    seconds, output = machine.hippo("ingest", "--json")
    expect(json.loads(output)["turns"] == turns, f"{machine.corpus} has {turns} turns: {output}")
    return seconds


def _conversations(text_bytes: int) -> Sessions:
    rng = random.Random(0)
    material, sessions, size, time = Material(rng, source_files()), {}, 0, START
    while size < text_bytes:
        steps = []
        for _ in range(_STEPS_IN_A_SESSION):
            time += timedelta(seconds=30)
            output = any_call(material, CWD).output or "(no output)"
            texts = (material.prose(200), material.prose(400), f"make {material.word()}", output)
            steps.append(Step(material.digits(24), time, *texts))
            size += sum(map(len, texts))
        sessions[str(uuid.UUID(int=rng.getrandbits(128), version=4))] = tuple(steps)
    return dict(sessions)
