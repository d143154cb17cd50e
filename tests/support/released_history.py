"""Transcripts that the first release read wrongly, and the archive that it made of them.

To write that archive again, give the `bin` folder of an environment with the release:

    PYTHONPATH=tests .venv/bin/python tests/support/released_history.py BIN
"""

import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from support.frozen import FROZEN, ORIGIN
from support.machine import Machine
from support.rollouts import call, header, output, prompt, write_rollout

DUMP = FROZEN / "history-1.sql"
WRAPPED = (
    "<system_instruction>\nYou work beside other agents.\n</system_instruction>\n\nMend the till."
)
SEALED, PRIVATE = "ZK-50917-QUILL", "the surprise party is on Friday"
LONG, HIDDEN = "Count the coins first." * 15, "quince jelly"
DECLINED = (
    "The user doesn't want to proceed with this tool use. The tool use was rejected. "
    "To tell you how to proceed, the user said:\n"
)


def _typed_mid_turn(log, words):
    at = log.clock.isoformat().replace("+00:00", "Z")
    for fields in ({"operation": "enqueue", "content": words}, {"operation": "remove"}):
        record = {"type": "queue-operation", "timestamp": at, "sessionId": log.session} | fields
        log.raw(json.dumps(record).encode() + b"\n")
    return log


def write_transcripts(machine):
    till = machine.transcript("till").human(WRAPPED).agent("Looking at the till.")
    _typed_mid_turn(till, "Leave the drawer code alone.")
    till.tool("Bash", {"command": "make wipe"}, DECLINED + "Never wipe the float.", failed=True)
    till.edit("till.py").tool("Bash", {"command": "git commit -a"}, "[main 1a2b3c4] Mend it")
    till.agent("The till is mended.")

    machine.transcript("gone").human("Price the lanterns.").agent("They cost nine pounds.")

    permit = machine.transcript("permit").human(f"Our permit is {SEALED}, file it.").agent("Filed.")
    permit.tool("Bash", {"command": "make mail"}, f"{DECLINED}Do not mail {SEALED}.", failed=True)
    other = machine.transcript("other").human("Renew the permit.").agent("Renewing.")
    _typed_mid_turn(other, f"Quote {SEALED} on the form.").agent("Renewed.")

    machine.transcript("long").human(f"{LONG}\n{WRAPPED}").agent("Mending.")
    machine.transcript("agent-a1").human("List the fixtures.", isSidechain=True)
    asked = call("1", "request_user_input", questions=[{"id": "pin", "isSecret": True}])
    answer = output("1", json.dumps({"answers": {"pin": {"answers": [HIDDEN]}}}))
    write_rollout(machine.home, header(), prompt("Log in."), asked, answer)

    party = machine.transcript("week-1").human("Plan the week.").agent("Planning.")
    party.tool("Bash", {"command": "make invite"}, DECLINED + PRIVATE, failed=True)
    fork = machine.transcript("spin-off", start="2026-03-14T10:00:00Z")
    fork.raw(party.path.read_bytes().replace(b'"sessionId": "week-1"', b'"sessionId": "spin-off"'))
    fork.human("Plan the month instead.").agent("Done.")

    echo = machine.transcript("echo").human(WRAPPED)
    echo.tool("Bash", {"command": "hippo recall week"}, "week-1 #0 Plan the week.")


def thaw_history(machine):
    """Each transcript counts as read, and that of the session `gone` has been deleted since."""
    write_transcripts(machine)
    file = machine.hippo_home / "history/archive.sqlite"
    file.parent.mkdir(parents=True)
    with closing(sqlite3.connect(file)) as db, db:
        db.executescript(DUMP.read_text().replace(str(ORIGIN), str(machine.root)))
        for path in machine.home.rglob("*.jsonl"):
            stamp = f"{path.stat().st_size}:{path.stat().st_mtime_ns}"
            db.execute("UPDATE bookmarks SET stamp = ? WHERE instr(key, ?)", (stamp, str(path)))
    machine.transcript("gone").path.unlink()


def _freeze(programs):
    machine = Machine(ORIGIN, programs)
    write_transcripts(machine)
    for command in ("init", "ingest", "forget --session week-1", "secrets keygen"):
        machine.hippo(*command.split())
    machine.hippo("secrets", "set", "permit", "number", stdin=SEALED)
    with closing(sqlite3.connect(machine.hippo_home / "history/archive.sqlite")) as db:
        ending = ("PRAGMA user_version = 1;", "PRAGMA journal_mode = WAL;\n")
        DUMP.write_text("\n".join([*db.iterdump(), *ending]))


if __name__ == "__main__":
    _freeze(Path(sys.argv[1]))
