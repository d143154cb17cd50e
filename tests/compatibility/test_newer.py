"""A store from a newer hippo is refused in words that say so, and keeps its bytes."""

import re
import sqlite3
from contextlib import closing

import pytest

from support.dreaming import work
from support.frozen import thaw
from support.schedulers import stand_in

HOME, SHOP = "home/.hippo", "shop/.hippo"
END = "session end --session s1 --no-change none"
STORES = {
    f"{HOME}/config.toml": "config set owner someone",
    f"{HOME}/usage.toml": "dream",
    f"{HOME}/history/archive.sqlite": "ingest",
    f"{HOME}/memories.db": "remember --global Something",
    f"{HOME}/erased/*": "ingest",
    f"{HOME}/workspaces/*/workspace.json": "remember Something",
    f"{HOME}/workspaces/*/memories.db": "remember Something",
    f"{HOME}/keys.json": "keys add other --scope read",
    f"{HOME}/recipients.json": "secrets set passport code",
    f"{HOME}/schedule/job.json": "schedule install --scheduler cron",
    f"{HOME}/schedule/runs.json": "schedule run",
    f"{HOME}/postgres/machine.json": "postgres share --name other",
    "home/.openclaw/extensions/hippo-memory/hippo.json": "hooks install --agent openclaw",
    f"{SHOP}/hippo.toml": "config set notes_dir other",
    f"{SHOP}/proposals/*": "show proposal {first}",
    f"{SHOP}/receipts/*": "revert {first}",
    f"{SHOP}/reviews/*": "review --ok {first}",
    f"{SHOP}/handoffs/*/*": END,
    f"{SHOP}/folded/*": "dream",
    f"{SHOP}/sessions/s1.json": END,
    f"{SHOP}/dream-state.json": "dream",
    f"{SHOP}/local/held/*": "review --approve {first}",
    f"{SHOP}/local/journal.json": "dream",
    f"{SHOP}/local/filing/*": "sleep",
    f"{SHOP}/local/memories.db": "remember Something",
    f"{SHOP}/catalog.json": "catalog build",
    f"{SHOP}/packs/core/passes/verify.toml": "dream",
    f"{SHOP}/packs/core/.shipped.json": "init",
    f"{SHOP}/packs/decision-log/origin.json": "packs update decision-log",
    "shop/packs/decision-log/pack.toml": "packs check packs/decision-log",
    "shop/packs/index.json": "packs search --registry packs/index.json",
    "shop/notes/_hippo/config.yaml": "sleep",
    "shop/notes/inbox/one/*": "sleep",
    "shop/notes/secrets/passport/number.json": "secrets set passport number",
    "files/memories.jsonl": "import ../files/memories.jsonl",
}


def mark_newer(file):
    if file.suffix in (".db", ".sqlite"):
        with closing(sqlite3.connect(file)) as database:
            database.execute("PRAGMA user_version = 99")
        return
    text = file.read_text()
    newer = text.replace("HIPPO_V1", "HIPPO_V99")
    if newer == text:
        newer = re.sub(r'(\bversion"?: ?)1\b', r"\g<1>99", text)
    assert newer != text, f"{file.name} has no version"
    file.write_text(newer)


@pytest.mark.parametrize(("pattern", "command"), STORES.items(), ids=list(STORES))
def test_a_newer_store_is_refused_untouched(machine, pattern, command):
    stand_in(thaw(machine), "crontab")
    if command in ("dream", "ingest"):
        machine.script_model()
        work(machine, "s4", start="2026-03-14T14:00:00Z")
    if "/erased/" in pattern or "/workspaces/" in pattern:
        machine.hippo("forget", "--text", stdin="Never said")
        work(machine, "s5")
    if pattern.endswith("journal.json"):
        (machine.root / "files/journal.json").rename(machine.root / pattern)
    files = sorted(machine.root.glob(pattern))
    for file in files:
        mark_newer(file)
    before = {file: file.read_bytes() for file in files}
    arguments = command.format(first=files[0].stem).split()
    later = {"HIPPO_NOW": "2026-03-15T12:00:00Z"}
    result = machine.hippo(*arguments, code=None, stdin="Z9981245", env=later)
    assert "upgrade" in result.stdout + result.stderr
    assert {file: file.read_bytes() for file in files} == before
