"""Freezes homes and workspaces that hold every stored format, as this hippo writes them.

    PYTHONPATH=tests .venv/bin/python tests/compatibility/freeze.py 3

Run it with the next number when a format changes. The older files stay: they are what people have.
"""

import io
import json
import pty
import shutil
import subprocess
import sys
import tarfile
from decimal import Decimal

from freeze_repository import REPOSITORY_STEPS

from support import dreaming
from support.frozen import FORGOTTEN, FROZEN, IN_GIT, LESSON, ORIGIN, SECRET, SHARED_LESSON
from support.machine import REPOSITORY, Machine
from support.packs import APPROVES, copy_source, extend
from support.schedulers import schedule

KEPT = ("home", "shop", "files", f"{IN_GIT}/home", f"{IN_GIT}/shop")
LEFT_OUT = (
    *("home/.claude", "home/.hippo/cache", "home/.hippo/locks", "home/.hippo/logs"),
    *("shop/.git/hooks", "shop/.git/config"),
)


def history_and_changes(machine):
    machine.hippo("init")
    machine.write(dreaming.PAYMENTS, "# Payments\n\nRetries: 3 attempts.\n\nAmounts are cents.\n")
    dreaming.configure(machine, share_handoffs=True)
    dreaming.work(machine).agent("The ledger reconciles nightly. " * 12)
    machine.hippo("ingest")
    end = ("session", "end", "--session", "s1", "--note", dreaming.PAYMENTS, "--handoff", "-")
    machine.hippo(*end, stdin="Next, look at chargebacks.")
    dreaming.script(machine, APPROVES, dreaming.proposes("verify", dreaming.replace()))
    assert "applied" in dreaming.statuses(dreaming.dream(machine))
    machine.hippo("review", "--ok", machine.records("receipts")[0]["id"])


def held_change(machine):
    dreaming.work(machine, "s2", start="2026-03-14T12:10:00Z")
    refunds = dreaming.append(evidence=dreaming.cite("s2", quote="Refunds take two days"))
    dreaming.script(machine, dreaming.proposes("verify", refunds))
    dreaming.configure(machine, reviewers=["human"])
    dreaming.dream(machine, hours_later=1)
    assert list(machine.project.glob(".hippo/local/held/*"))
    machine.hippo("config", "unset", "reviewers")


def packs(machine):
    source = copy_source(machine)
    machine.hippo("registry", "build", source, "--out", "packs/index.json")
    machine.hippo("add", "decision-log", "--registry", "packs/index.json")


def memories_and_vault(machine):
    machine.hippo("remember", LESSON)
    machine.hippo("remember", "--global", SHARED_LESSON)
    machine.hippo("export", machine.root / "files/memories.jsonl")
    machine.hippo("secrets", "keygen")
    machine.hippo("secrets", "set", "passport", "number", stdin=SECRET)
    for agent, city in (("one", "Leeds"), ("two", "York")):
        machine.hippo("remember", "-a", agent, "--about", "depot", "--fact", f"city={city}")
    machine.hippo("sleep")


def the_rest(machine):
    machine.write(".hippo/catalog.json", '{"version": 1}\n')
    machine.hippo("postgres", "share", "--name", "shop")
    machine.hippo("catalog", "build")
    event = {"session_id": "s3", "cwd": str(machine.project), "hook_event_name": "SessionStart"}
    machine.hippo("hook", "session-start", stdin=json.dumps(event))
    machine.hippo("incidents")
    machine.hippo("keys", "add", "reader", "--scope", "read")
    schedule(machine, "--no-dream")
    machine.hippo("schedule", "run")
    (machine.home / ".openclaw").mkdir()
    machine.hippo("hooks", "install", "--agent", "openclaw")
    shutil.copy(
        REPOSITORY / "plugins/hippo_postgres/src/hippo_postgres/schema.sql", machine.root / "files"
    )


def waiting_episodes(machine):
    """One that the model failed on, and one that the owner signed at a terminal."""
    machine.hippo("remember", "-a", "one", "--about", "depot", "The depot has a new roof.")
    machine.hippo("sleep", code=None)
    machine.hippo("config", "unset", "model_command")
    remember = [machine.program, "remember", "--about", "van", "--fact", "colour=green"]
    _, terminal = pty.openpty()
    subprocess.run(
        remember, stdin=terminal, stdout=terminal, cwd=machine.project, env=machine.env, check=True
    )


def erasures(machine):
    dreaming.work(machine, "gone", said="Something private.", start="2026-03-14T12:20:00Z")
    machine.hippo("forget", "--session", "gone")
    machine.hippo("forget", "--text", stdin=FORGOTTEN)
    machine.hippo("config", "set", "exclude", json.dumps([str(machine.root / "clients")]))


def accepted_persona(machine):
    extend(machine.project / ".hippo/packs/core/personas/reviewer.md", "Reject all gossip.")
    machine.hippo("init")


def journal(machine):
    """That of a revert that was killed. It is set aside, for the tests that want it."""
    crash = (
        "import os; from hippo_core.gate import journal; from hippo_cli.main import main; "
        "journal._finish = lambda *_: os._exit(9); main()"
    )
    machine.run(sys.executable, "-c", crash, "revert", machine.records("receipts")[0]["id"], code=9)
    shutil.move(machine.project / ".hippo/local/journal.json", machine.root / "files")


STEPS = (
    history_and_changes,
    packs,
    memories_and_vault,
    held_change,
    the_rest,
    waiting_episodes,
    erasures,
    accepted_persona,
    journal,
)


def pack(machine):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:xz") as bundle:
        for file in sorted(f for top in KEPT for f in (machine.root / top).rglob("*")):
            name = file.relative_to(machine.root).as_posix()
            if file.is_file() and not name.removeprefix(f"{IN_GIT}/").startswith(LEFT_OUT):
                data = file.read_bytes()
                assert bytes(REPOSITORY) not in data, f"{name} names a folder of this machine"
                member = tarfile.TarInfo(name)
                member.size, member.mode = len(data), file.stat().st_mode & 0o700
                # The curator knows an episode by its file's time, to the nanosecond.
                member.pax_headers = {"mtime": str(Decimal(file.stat().st_mtime_ns).scaleb(-9))}
                bundle.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def machine_at(root):
    machine = Machine(root)
    (root / "bin").mkdir()
    (root / "bin/hippo").symlink_to(machine.program)
    machine.program, machine.env["PATH"] = root / "bin/hippo", f"{root}/bin:{root}/system"
    return machine


def main(number):
    # Stores hold their project's path, so it is one that says nothing about who ran this.
    ORIGIN.mkdir()
    try:
        machine, in_git = machine_at(ORIGIN), machine_at(ORIGIN / IN_GIT)
        (ORIGIN / "files").mkdir()
        for step in REPOSITORY_STEPS:
            step(in_git)
        for step in STEPS:
            step(machine)
        machine.hippo("backup", ORIGIN / "files/backup.zip")
        (FROZEN / f"{number}.tar.xz").write_bytes(pack(machine))
    finally:
        shutil.rmtree(ORIGIN)


if __name__ == "__main__":
    main(int(sys.argv[1]))
