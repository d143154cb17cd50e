"""What a machine holds, in a form that two runs of one operation can be compared by."""

import json
import re
import sqlite3
from contextlib import closing
from fnmatch import fnmatch
from hashlib import sha256

import pyrage

from hippo_core.app import Hippo
from hippo_core.files import DRAFTS
from hippo_core.gate import audit
from hippo_facts.keys import read_identities
from hippo_local.index import LocalIndex
from support.dreaming import files

_ULID = re.compile(rb"\b[0-9A-Z]{26}\b")
# Episodes, rendered pages, the log and a pack's templates do not pass the gate.
_UNGATED = ("inbox/*", "_hippo/*", "HANDBOOK.md", "Decision log.md", "Session log.md")
RENDERED = ("HANDBOOK.md", "_hippo/review.md")
"""These tell how far a run got, so one that failed writes a version of its own."""


def notes(machine):
    """All but ciphertext, which differs each time."""
    return {
        path: data
        for path, data in files(machine.project / "notes").items()
        if not any(fnmatch(path, p) for p in ("secrets/*", f"*{DRAFTS}"))
    }


def without_receipt(machine, before):
    receipted = {receipt["after_hash"] for receipt in machine.records("receipts")}
    return [
        path
        for path, data in notes(machine).items()
        if data != before.get(path)
        and sha256(data).hexdigest() not in receipted
        and not any(fnmatch(path, pattern) for pattern in _UNGATED)
    ]


def sealed(machine):
    return {
        (file.relative_to(machine.project).as_posix(), _opened(file))
        for file in (machine.project / "notes/secrets").rglob("*.age")
    }


def _opened(file):
    return pyrage.decrypt(file.read_bytes(), read_identities()).decode()


def kept_secrets(machine):
    episodes = (file.read_text() for file in (machine.project / "notes/inbox").rglob("*.md"))
    return "\n".join([*episodes, *(value for _, value in sealed(machine))])


def history(machine):
    index = LocalIndex(machine.hippo_home / "history")
    turns = [turn for session in index.sessions() for turn in index.turns(session.id)]
    return {
        "turns": sorted((turn.session, turn.ordinal, turn.text) for turn in turns),
        "searchable": index.frequencies(())[0],
        "index trouble": index.check(),
    }


def memories(machine):
    rows = []
    for file in sorted(machine.root.glob("*/.hippo/**/memories.db")):
        if file.exists():
            with closing(sqlite3.connect(file)) as db:
                for table in ("memories", "postings", "conflicts"):
                    rows += db.execute(f"SELECT * FROM {table}")
    return rows


def personal(machine):
    """The files in the tree that git does not hold, and their copies in the keep."""
    places = (
        ".hippo/sessions/",
        ".hippo/snapshots/",
        ".hippo/reports/",
        ".hippo/local/held/",
        "notes/inbox/",
    )
    return {
        f"{side} {path}": data
        for side, folders in (
            ("tree", [machine.project]),
            ("copy", machine.hippo_home.glob("workspaces/*/copy")),
        )
        for folder in folders
        for path, data in files(folder).items()
        if path.startswith(places) and not fnmatch(path, f"*{DRAFTS}")
    }


def end_state(machine, secrets, copied):
    applied = [receipt for receipt in machine.records("receipts") if receipt["applied"]]
    packs = files(machine.project / ".hippo/packs")
    everything = files(machine.project) | files(machine.hippo_home)
    values = sealed(machine)
    return history(machine) | {
        "notes": notes(machine),
        "receipts": sorted((each["before_hash"] or "", each["after_hash"]) for each in applied),
        "journal": (machine.project / ".hippo/local/journal.json").exists(),
        "sessions": json.dumps(machine.records("sessions")),
        "packs": {path: _ULID.sub(b"ID", data) for path, data in packs.items()},
        "memories": memories(machine),
        "personal": personal(machine) if copied else {},
        "unsound records": list(audit(Hippo().open_for_reading(machine.project))),
        # Sealing a value again keeps one more copy of it among the earlier ones.
        "sealed": {each for each in values if ".previous/" not in each[0]},
        "ever sealed": {value for _, value in values},
        "plain text": [p for p, data in everything.items() for s in secrets if s.encode() in data],
    }
