"""Remembering, recalling, judging and forgetting, through the commands."""

import os
import pty
import re
import sqlite3
import subprocess
from contextlib import closing

import pytest

from support.remembering import TOKEN, database, days_later, inspect, remember
from support.traces import traces


def recall(machine, *args, **options):
    return machine.json("recall", "--in", "memories", *args, **options)


def test_strength_halves_each_week_errors_last_twice_as_long_and_pins_stay(shop):
    plain = remember(shop, "Staging needs the VPN", "--tag", "Infra,vpn", "-a", "codex")
    error = remember(shop, "The cache key omits the locale", "--error")
    pinned = remember(shop, "Amounts are whole cents", "--pin", "-a", "human")
    later = {each["id"]: each for each in shop.json("memories", env=days_later(14))}
    assert [(id, each["strength"]) for id, each in later.items()] == [
        (pinned, 1),
        (error, 0.5),
        (plain, 0.25),
    ]
    assert (later[plain]["tags"], later[plain]["reporter"]) == (["infra", "vpn"], "codex")
    assert later[error]["reporter"] == later[pinned]["reporter"] == "cli"
    shown = shop.hippo("inspect", plain[:10], env=days_later(14)).stdout
    assert "0.25 = 0.5 ^ (14.0 days / 7.0 days)" in shown
    here, _ = shop.json("status", env=days_later(21))
    assert [here[key] for key in ("active", "pinned", "errors", "at_risk")] == [3, 1, 1, 1]


def test_the_reporter_is_the_human_at_a_terminal(shop):
    ours, theirs = pty.openpty()
    argv = [shop.program, "remember", "Tabs", "not", "spaces"]
    subprocess.run(argv, stdin=theirs, stdout=theirs, check=True)
    os.close(theirs), os.close(ours)
    (found,) = shop.json("memories")
    assert (found["text"], found["reporter"]) == ("Tabs not spaces", "human")


def test_recall_strengthens_injection_does_not_and_outcomes_follow_the_session(shop):
    vpn, cache = remember(shop, "Staging needs the VPN"), remember(shop, "Cache omits the locale")
    week = days_later(7)
    assert vpn in shop.hippo("context", "--task", "staging VPN", "--session", "a", env=week).stdout
    assert [hit["id"] for hit in recall(shop, "locale", "--session", "b", env=week)] == [cache]
    keys = ("strength", "retrievals", "half_life_days")
    assert [inspect(shop, vpn, 7)[key] for key in keys] == [0.5, 0, 7]
    assert [inspect(shop, cache, 7)[key] for key in keys] == [1, 1, 9]
    assert "no memory" in shop.hippo("outcome", "--good", "--session", "c", code=1).stderr
    shop.hippo("outcome", "--good", "--session", "a", env=week)
    shop.hippo("outcome", "--bad", "--session", "b", env=days_later(9))
    assert inspect(shop, vpn, 7 + 7 * 1.25)["strength"] == 0.5
    assert inspect(shop, cache, 7 + 9 * 0.75)["strength"] == 0.55
    assert vpn in shop.hippo("outcome", "--bad", "--id", vpn).stdout


def test_framing_and_the_two_stores(shop):
    shop.hippo("recall", "anything"), shop.hippo("context"), shop.hippo("status")
    assert not list(shop.root.rglob("memories.db*"))
    assert "created" in shop.hippo("init", "--global").stdout
    assert shop.hippo("init", "--global").stdout == "nothing to change\n"
    near = remember(shop, "Deploys stall on Fridays", "--observed")
    far = remember(shop, "Deploys stall on Mondays", cwd=shop.home)
    found = [(hit["id"], hit["store"]) for hit in recall(shop, "deploys")]
    assert found == [(near, "workspace"), (far, "global")]
    leads = {
        "observe": ["Previously observed (2026-03-14): ", ""],
        "suggest": ["Consider checking: "] * 2,
        "assert": ["", ""],
    }
    for framing, expected in leads.items():
        text = shop.hippo("context", "--framing", framing).stdout
        assert re.findall(r"(?m)^(.*)Deploys stall", text) == expected
    assert "(stale" in shop.hippo("recall", "Fridays", env=days_later(31)).stdout
    assert not list(shop.project.rglob("memories.db*"))


def test_an_archived_memory_is_found_with_all_and_revived_and_forget_erases(shop):
    id = remember(shop, "The zeppelin service is retired")
    export = shop.hippo("export").stdout.replace('"active"', '"archived"')
    shop.hippo("forget", id[:9])
    assert traces(shop, "zeppelin") == []
    shop.hippo("import", shop.write("old.jsonl", export))
    assert recall(shop, "zeppelin") == []
    assert [hit["id"] for hit in recall(shop, "zeppelin", "--all")] == [id]
    assert [hit["status"] for hit in recall(shop, "zeppelin")] == ["active"]


def test_twenty_processes_at_once_lose_nothing(shop):
    texts = {f"Lesson number {number}" for number in range(20)}
    running = [subprocess.Popen([shop.program, "remember", text]) for text in texts]
    assert [process.wait() for process in running] == [0] * 20
    assert {each["text"] for each in shop.json("memories")} == texts


def test_a_clock_that_goes_backwards_breaks_nothing(shop):
    id, past = remember(shop, "Staging needs the VPN"), days_later(-4000)
    assert recall(shop, "staging", env=past)[0]["strength"] == 1
    for command in (["outcome", "--good"], ["status"], ["context"], ["inspect", id]):
        shop.hippo(*command, env=past)
    assert inspect(shop, id)["last_used"] == "2026-03-14T12:00:00Z"


def test_bad_text_is_refused_and_secrets_are_redacted(shop):
    for arguments, cause in ([" "], "nothing"), (["x" * 4001], "4,000"):
        assert cause in shop.hippo("remember", *arguments, code=1).stderr
    assert "tags" in shop.hippo("remember", "x", "--tag", "y" * 61, code=1).stderr
    id = remember(shop, f"Push with {TOKEN}", "--tag", TOKEN, "--session", TOKEN)
    assert inspect(shop, id)["text"].startswith("Push with [redacted:")
    assert TOKEN.lower().encode() not in database(shop).read_bytes().lower()


def test_recall_answers_while_another_process_writes(shop):
    id = remember(shop, "Staging needs the VPN")
    with closing(sqlite3.connect(database(shop))) as writer:
        writer.execute("BEGIN IMMEDIATE")
        result = shop.hippo("recall", "staging")
    assert id in result.stdout
    assert "is writing" in result.stderr


def test_recall_answers_from_a_read_only_store(shop):
    id = remember(shop, "Staging needs the VPN")
    file = database(shop)
    # Permissions do not bind root, but SQLite also reads this byte of the header as read-only.
    data = bytearray(file.read_bytes())
    data[18] = 3
    file.write_bytes(data)
    file.chmod(0o400), file.parent.chmod(0o500)
    try:
        assert id in shop.hippo("recall", "staging").stdout
        assert "is read-only here" in shop.hippo("pin", id, code=1).stderr
    finally:
        file.parent.chmod(0o700)


@pytest.mark.parametrize("cause", ["upgrade hippo", "restore it", "is a link"])
def test_an_unusable_store_is_named_and_left_alone(shop, cause):
    remember(shop, "Staging needs the VPN")
    shared, file = remember(shop, "Staging is slow", "--global"), database(shop)
    if cause == "upgrade hippo":
        with closing(sqlite3.connect(file)) as connection:
            connection.execute("PRAGMA user_version = 2")
    elif cause == "restore it":
        file.write_text("Not a database. " * 100)
    else:
        local = shop.project / ".hippo/local"
        local.mkdir(exist_ok=True)
        local.symlink_to(local.rename(shop.root / "elsewhere"))
    before = file.read_bytes()
    assert cause in shop.hippo("remember", "more", code=1).stderr
    result = shop.hippo("recall", "staging")
    assert (shared in result.stdout, cause in result.stderr) == (True, True)
    assert file.read_bytes() == before
