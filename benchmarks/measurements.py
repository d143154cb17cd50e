"""What the speed benchmark measures. To add a row, write a function and list it in `EVERYDAY`."""

import json
import uuid
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from activity_speed import activity
from catalog_speed import catalog
from corpus import FACTS, MEGABYTE, write_notes, write_session
from dashboard_speed import dashboard
from facts_speed import facts
from harness import Machine, Timing, compare, expect, size_of
from mcp_speed import mcp_recall
from memory_speed import memories
from pack_speed import packs
from rows import Row, timed
from sleep_speed import sleep
from source_speed import sources
from why_speed import why

JSON_LOOP = """
import json, pathlib, sys
for path in (path for root in sys.argv[1:] for path in pathlib.Path(root).rglob("*.jsonl")):
    with open(path, "rb") as lines:
        for line in lines:
            try:
                json.loads(line)
            except ValueError:
                pass
"""


def first_ingest(machine: Machine, runs: int) -> Timing:
    """Leaves the machine with its history indexed."""

    def ingest(_: int) -> float:
        machine.reset()
        seconds, output = machine.hippo("ingest", "--json")
        report = json.loads(output)
        expect(report["turns"] and not report["failed"], f"ingest failed: {report}")
        expect(report["transcripts"] == files, f"ingest found {report['transcripts']} of {files}")
        return seconds

    files = sum(1 for folder in machine.folders for _ in folder.rglob("*.jsonl"))
    loop = ("-c", JSON_LOOP, *map(str, machine.folders))
    return compare(ingest, lambda: machine.python(*loop).seconds, runs)


def ingest_memory(machine: Machine, name: str) -> Row:
    machine.reset()
    mebibytes = machine.peak_memory("ingest") / 2**20
    return Row(name, "all processes", "", mebibytes, 300, " MiB")


def recall_seconds(machine: Machine, run: int) -> float:
    fact = FACTS[run % len(FACTS)]
    seconds, output = machine.hippo("recall", fact.question)
    expect(fact.answer in output, f"recall did not answer {fact.question!r}:\n{output}")
    return seconds


def stored_size(machine: Machine) -> Iterator[Row]:
    stored, source = size_of(machine.hippo_home), size_of(machine.corpus)
    against = f"transcripts, {source / MEGABYTE:.0f} MB"
    yield Row("Archive and index", f"{stored / MEGABYTE:.0f} MB", against, stored / source, 0.3)


def recall(machine: Machine) -> Iterator[Row]:
    timing = machine.against_bare_python(lambda run: recall_seconds(machine, run))
    yield timed(f"`recall`, {len(FACTS)} questions", timing, 10)


def idle_ingest(machine: Machine) -> Iterator[Row]:
    before = machine.hippo("sessions", "--json").output
    timing = machine.against_bare_python(lambda _: machine.hippo("ingest").seconds)
    expect(machine.hippo("sessions", "--json").output == before, "an idle ingest changed history")
    yield timed("Ingest, nothing new", timing, 12)


def appended_turn(machine: Machine) -> Iterator[Row]:
    def ingest(run: int) -> float:
        word = f"appended{run}word"
        session.human(f"Remember {word} for later.")
        session.save()
        seconds = machine.hippo("ingest").seconds
        found = machine.hippo("recall", word, "--json").output
        expect(session.id in found, "the appended turn cannot be found")
        return seconds

    session = write_session(machine.own_projects, 100 * MEGABYTE, "/srv/code/long", seed=1)
    machine.hippo("ingest")
    yield timed("Ingest, one turn added to a 100 MB file", machine.against_bare_python(ingest), 18)


def hooks(machine: Machine) -> Iterator[Row]:
    workspace = machine.root / "workspace"
    write_notes(workspace / "notes", 1_000)
    machine.hippo("init", cwd=workspace)
    write_session(machine.own_projects, 5 * MEGABYTE, str(workspace), seed=2)
    machine.hippo("ingest", cwd=workspace)
    sessions: dict[int, str] = {}

    def start(run: int) -> float:
        sessions[run] = str(uuid.uuid4())
        seconds, context = _hook(machine, workspace, sessions[run])
        expect(sessions[run] in context, f"the start hook printed no session id: {context!r}")
        return seconds

    def first_prompt(run: int) -> float:
        fact = FACTS[run % len(FACTS)]
        seconds, context = _hook(machine, workspace, sessions[run], fact.question)
        expect(fact.answer in context, f"the prompt hook missed {fact.question!r}: {context!r}")
        return seconds

    def later_prompt(run: int) -> float:
        return silent(workspace, sessions[run], "yes, go on")

    def tool_succeeded(_: int) -> float:
        rollout, call = machine.root / "rollout.jsonl", {"id": "call-1", "exit_code": 0}
        rollout.write_text(f"{'x' * 999}\n" * 5_000 + json.dumps(call, separators=(",", ":")))
        payload = {"session_id": "s", "cwd": str(workspace), "hook_event_name": "PostToolUse"}
        payload |= {"transcript_path": str(rollout), "tool_use_id": "call-1"}
        words = ("hook", "tool-failure", "--agent", "codex")
        seconds, output = machine.hippo(*words, stdin=json.dumps(payload), cwd=workspace)
        expect(not output, f"a hook with nothing to do printed {output!r}")
        return seconds

    def elsewhere(_: int) -> float:
        return silent(machine.home, str(uuid.uuid4()), FACTS[0].question)

    def silent(cwd: Path, session: str, prompt: str) -> float:
        seconds, context = _hook(machine, cwd, session, prompt)
        expect(not context, f"a hook with nothing to do printed {context!r}")
        return seconds

    yield timed("Start hook, 1,000 notes", machine.against_bare_python(start), 10)
    yield timed("First prompt hook, 1,000 notes", machine.against_bare_python(first_prompt), 10)
    yield timed("Later prompt that asks nothing new", machine.against_bare_python(later_prompt), 3)
    yield timed("Hook after a tool's success", machine.against_bare_python(tool_succeeded), 3)
    yield timed("Hook outside a workspace", machine.against_bare_python(elsewhere), 3)


def _hook(machine: Machine, cwd: Path, session: str, prompt: str = "") -> tuple[float, str]:
    """Run the prompt hook, or without a prompt the start hook, as Claude Code does."""
    transcript = machine.own_projects / "-workspace" / f"{session}.jsonl"
    payload = {"session_id": session, "transcript_path": str(transcript), "cwd": str(cwd)}
    if prompt:
        payload |= {"hook_event_name": "UserPromptSubmit", "prompt": prompt}
    else:
        payload |= {"hook_event_name": "SessionStart", "source": "startup"}
    event = "prompt" if prompt else "session-start"
    seconds, output = machine.hippo("hook", event, stdin=json.dumps(payload), cwd=cwd)
    return seconds, output and json.loads(output)["hookSpecificOutput"]["additionalContext"]


# These run in order on one machine whose history is indexed. Later ones add to it.
EVERYDAY: tuple[Callable[[Machine], Iterator[Row]], ...] = (
    stored_size,
    recall,
    mcp_recall,
    idle_ingest,
    appended_turn,
    hooks,
    activity,
    packs,
    sources,
    catalog,
    dashboard,
    memories,
    facts,
    sleep,
    why,
)


def everyday(machine: Machine, only: Collection[str]) -> Iterator[Row]:
    if "first_ingest" in only:
        # Memory comes first so that the timed runs, and their baseline, find the files cached.
        yield ingest_memory(machine, "First ingest, peak memory")
        timing = first_ingest(machine, runs=3)
        yield timed("First ingest", timing, 2, "`json.loads` on every line")
    elif only:
        machine.hippo("ingest")
    for measure in EVERYDAY:
        if measure.__name__ in only:
            yield from measure(machine)


def growth(small: Machine, large: Machine) -> Iterator[Row]:
    """`large` has ten times the history of `small`."""
    yield ingest_memory(large, "Tenfold history: peak memory")
    base, grown = first_ingest(small, runs=3), first_ingest(large, runs=1)
    name, against = "Tenfold history: first ingest", "the smaller history"
    yield timed(name, grown, 2, "`json.loads` on every line")
    yield timed(name, Timing(grown.seconds, base.seconds), 11, against)
    runs = iter(range(25))
    timing = compare(
        lambda run: recall_seconds(large, run), lambda: recall_seconds(small, next(runs)), runs=25
    )
    yield timed("Tenfold history: `recall`", timing, 1.3, against)
