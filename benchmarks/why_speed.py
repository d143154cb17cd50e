"""How `hippo why` grows with the receipts of notes, and with the sessions that changed a file."""

import shutil
import subprocess
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from json import dumps
from pathlib import Path

from harness import Machine, compare, expect
from rows import Row, timed

RECEIPTS, SESSIONS, RUNS = 250, 50, 3
START = datetime(2026, 1, 5, tzinfo=UTC)
# The gate takes minutes for thousands of changes, so this writes their records itself.
DREAM = """
import pathlib, sys
from hippo_core import clock, records
from hippo_core.gate.ledger import Anchor, Citation, Proposal, Receipt

root, total, notes = pathlib.Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
texts = {}
for number in range(total):
    note, job = f"notes/Jobs {number // 5 % notes}.md", number - (number % 5 > 2)
    text = texts.get(note, "# Jobs\\n\\n")
    old, new = "", f"- The job export-{job} waits for {job % 97} workers."
    if number % 5 == 3:
        old, new = new, new[:-1] + ", since its queue is shared."
    elif number % 5 == 4:
        old, new = f"export-{job - 2} waits for", f"export-{job - 2} never needs"
    at = text.rindex(old)
    anchor = Anchor(at, "", text[max(at - 40, 0) : at], text[at + len(old) :][:40])
    texts[note] = text[:at] + new + (text[at + len(old) :] if old else "\\n")
    id, now, cited = f"{number:026}", clock.now(), (Citation("turn", "gone", number),)
    kind = "replace" if old else "append"
    for folder, record in (
        ("proposals", Proposal(id, "extract", note, kind, old, new, "", "a", "b", cited)),
        ("receipts", Receipt(id, id, "", "a", "b", "model", "confirm", "", now, applied=now,
                             anchor=anchor)),
    ):
        (root / ".hippo" / folder).mkdir(exist_ok=True)
        (root / ".hippo" / folder / f"{id}.json").write_bytes(records.dump(record))
for note, text in texts.items():
    (root / note).write_text(text)
"""


def why(machine: Machine) -> Iterator[Row]:
    git = shutil.which("git") or ""
    expect(git, "git is not on the PATH")
    for name, a_note in (("on one note", 10 * RECEIPTS), ("over many notes", 10)):
        sizes = (_dreamed(machine, name, total, a_note) for total in (RECEIPTS, 10 * RECEIPTS))
        yield _growth(f"`why`, {10 * RECEIPTS:,} receipts {name}", *sizes)
    small, large = (_worked_on(machine, git, total) for total in (SESSIONS, 10 * SESSIONS))
    for name, option in (("a file", "--json"), ("a line", "--line=1")):
        runs = (partial(_seconds, *place, "-s0", "jobs.py", option) for place in (small, large))
        yield _growth(f"`why` on {name}, {10 * SESSIONS} sessions", *runs)


def _growth(name: str, small: Callable[[], float], large: Callable[[], float]) -> Row:
    return timed(name, compare(lambda _: large(), small, RUNS), 10, "a tenth of them")


def _seconds(machine: Machine, folder: Path, wanted: str, *arguments: str) -> float:
    seconds, output = machine.hippo("why", *arguments, cwd=folder)
    expect(wanted in output, f"why {' '.join(arguments)} lacks {wanted!r}:\n{output[:1000]}")
    return seconds


def _dreamed(machine: Machine, name: str, total: int, a_note: int) -> Callable[[], float]:
    """Three changes in five add a lesson, one gives a lesson its reason, and one corrects one."""
    folder = machine.root / f"{total} receipts {name}"
    folder.mkdir()
    machine.hippo("init", cwd=folder)
    machine.python("-c", DREAM, str(folder), str(total), str(max(total // a_note, 1)))
    return partial(_seconds, machine, folder, "its queue is shared", "Jobs 0")


def _worked_on(host: Machine, git: str, total: int) -> tuple[Machine, Path]:
    """A machine of its own, on which each session added a line to one file, with a commit."""
    root = host.root / f"{total} sessions"
    folder, history = root / "repo", root / "history"
    (history / "jobs").mkdir(parents=True)
    machine = Machine(root, host.programs, history)
    machine.env["PATH"] += f":{Path(git).parent}"
    text, commits = "", ""
    for number in range(total):
        line, at = (
            f"EXPORT_{number}_WORKERS = workers_for({number})\n",
            START + timedelta(number / 9),
        )
        (history / "jobs" / f"jobs-s{number}.jsonl").write_text(_session(folder, number, line, at))
        text += line
        commits += (
            f"commit refs/heads/main\ncommitter A <a@a.test> {at.timestamp() + 60:.0f} +0000\n"
            f"data 9\nAdd a job\nM 644 inline jobs.py\ndata {len(text)}\n{text}\n"
        )
    run = partial(subprocess.run, env=machine.env, check=True, text=True)
    run([git, "init", "-q", "-b", "main", folder])
    run([git, "fast-import", "--quiet"], input=commits, cwd=folder)
    run([git, "reset", "-q", "--hard"], cwd=folder)
    machine.hippo("ingest")
    machine.hippo("why", "jobs.py", cwd=folder)
    return machine, folder


def _session(folder: Path, number: int, line: str, at: datetime) -> str:
    edit = {"file_path": str(folder / "jobs.py"), "old_string": "", "new_string": line}
    call = f"call-{number}"
    turns = (
        ("user", f"Give the job export-{number} its own workers"),
        ("assistant", [{"type": "tool_use", "id": call, "name": "Edit", "input": edit}]),
        ("user", [{"type": "tool_result", "tool_use_id": call, "content": "done"}]),
        ("assistant", [{"type": "text", "text": "It has its own now, so that it never waits."}]),
    )
    session = {"sessionId": f"jobs-s{number}", "cwd": str(folder), "timestamp": at.isoformat()}
    records = (
        session
        | {"type": role, "uuid": f"{number}-{n}", "message": {"role": role, "content": said}}
        for n, (role, said) in enumerate(turns)
    )
    return "".join(f"{dumps(record)}\n" for record in records)
