"""Hooks, ingest, recall, dream, the dashboard and an editor, each in a loop of its own."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Event

from faults import invariants
from hippo_core.app import Hippo
from support.dreaming import CONFIRM, PAYMENTS, append, cite, proposes, script, work
from support.sleeping import later, store

DIARY = "notes/Diary.md"
# A command may give up waiting for another, if it says so.
BUSY = ("is running", "try again")


class Crowd:
    """Each public method is one round of one of those who share the machine."""

    def __init__(self, machine, board):
        self._machine, self._board = machine, board
        self._model = script(machine)
        self._growing = machine.transcript("growing")
        self.saved, self.told, self.sessions = [], [], []

    def agent(self, number):
        payload = {"session_id": f"h{number}", "cwd": str(self._machine.project)}
        stdin = json.dumps(payload | {"prompt": "Payment retries give up too early"})
        for event in ("session-start", "prompt", "session-end"):
            result = self._machine.hippo("hook", event, stdin=stdin)
            assert result.stderr == ""
            assert not result.stdout or json.loads(result.stdout)["hookSpecificOutput"]

    def ingest(self, number):
        self._growing.human(f"Walrus sighting {number}")
        self._patiently("ingest", *(["--full"] if number % 4 == 3 else []))

    def recall(self, number):
        self.told.append(f"Locker {number} is on floor {number}")
        self._machine.hippo("remember", self.told[-1])
        hits = self._machine.json("recall", "pelican")
        assert [hit["session"] for hit in hits if hit["kind"] == "turn"] == ["early"]

    def dream(self, number):
        session, said = f"s{number}", f"Retries make 3 attempts, by rule {number}."
        work(self._machine, session, said=said, start=later(number)["HIPPO_NOW"])
        self.sessions.append(session)
        proposal = append(said, evidence=cite(session, 0, said))
        self._model.script(proposes("verify", proposal), CONFIRM)
        self._patiently("dream", env=later(number + 0.5))

    def browse(self, _):
        for path in ("/", "/review", "/notes", f"/notes/{PAYMENTS}"):
            self._board.get(path)
        time.sleep(0.2)

    def edit(self, number):
        # An edit postpones a dream's change, so every other dream has its note to itself.
        note = DIARY if len(self.sessions) % 2 else PAYMENTS
        file, line = self._machine.project / note, f"By hand, line {number}."
        with file.open("a") as editor:
            editor.write(f"\n{line}\n")
            editor.flush()
            # No program can keep what is written to a file that it has already replaced.
            if os.path.samestat(os.fstat(editor.fileno()), file.stat()):
                self.saved.append(line)
        time.sleep(0.25)

    def _patiently(self, *arguments, env=None):
        result = self._machine.hippo(*arguments, code=None, env=env)
        assert result.returncode == 0 or any(text in result.stderr for text in BUSY), result


def together(loops, seconds):
    """Each loop gets at least one round, however slow the machine."""
    over = Event()

    def repeat(loop):
        try:
            for number in count():
                loop(number)
                if over.is_set():
                    return f"{loop.__name__} {number + 1}"
        finally:
            over.set()

    with ThreadPoolExecutor(len(loops)) as pool:
        rounds = [pool.submit(repeat, loop) for loop in loops]
        over.wait(seconds)
        over.set()
    return [each.result() for each in rounds]


def test_nothing_is_lost_or_doubled(shop, dashboard, soak):
    shop.transcript("early").human("The pelican release is on Monday")
    shop.hippo("ingest")
    shop.write(DIARY, "# Diary\n")
    crowd = Crowd(shop, dashboard())
    loops = (crowd.agent, crowd.ingest, crowd.recall, crowd.dream, crowd.browse, crowd.edit)
    print("rounds:", *together(loops, soak or 3))
    crowd.dream(len(crowd.sessions))

    lines = (shop.read(PAYMENTS) + shop.read(DIARY)).splitlines()
    assert [line for line in crowd.saved if lines.count(line) != 1] == []
    dreamed = [line for line in lines if line.startswith("Retries make")]
    applied = [receipt for receipt in shop.records("receipts") if receipt["applied"]]
    assert len(dreamed) == len(set(dreamed)) == len(applied) > 0
    print(f"{len(crowd.saved)} saves, {len(applied)} changes")
    assert sorted(memory.text for memory in store().memories()) == sorted(crowd.told)
    # An ingest that a hook started may still be running.
    with Hippo().index.writer(wait=100):
        history = invariants.history(shop)
    written = sum(len(file.read_bytes().splitlines()) for file in shop.home.rglob("-shop/*.jsonl"))
    assert len(history["turns"]) == history["searchable"] == written
    assert history["index trouble"] is None
