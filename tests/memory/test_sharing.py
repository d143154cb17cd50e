"""Moving memories: to the global store, to a file, and through an agent's tools."""

import re

import pytest

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_mcp.toolbox import Toolbox
from hippo_memory.places import store_for
from hippo_memory.remembering import remember as add
from hippo_memory.term_index import TermIndex
from support.remembering import TOKEN, inspect, remember


def test_sharing_follows_the_transfer_score_and_never_takes_a_secret(shop):
    portable = remember(shop, "Open CSV files with newline=''", "--error", "--tag", "python")
    local = remember(shop, "Cron reads deploy.toml", "--tag", "cron,deploy")
    secret = remember(shop, f"Push with {TOKEN}", "--error", "--pin")
    remember(shop, "Lunch is at noon")
    assert inspect(shop, portable)["transfer_score"] == 0.75
    assert "0.20" in shop.hippo("share", local, code=1).stderr
    assert "never shared" in shop.hippo("share", secret, "--force", code=1).stderr
    assert "Kept back 1" in shop.hippo("share", "--auto").stdout
    assert "global already" in shop.hippo("share", portable).stdout
    shop.hippo("share", local, "--force")
    assert [each["text"][:4] for each in shop.json("memories", "--global")] == ["Open", "Cron"]
    assert [(p["project"], p["memories"]) for p in shop.json("peers")] == [(str(shop.project), 2)]
    assert [hit["id"] for hit in shop.json("recall", "CSV")] == [portable]
    (other := shop.root / "other").mkdir()
    shop.hippo("init", cwd=other)
    assert [hit["store"] for hit in shop.json("recall", "CSV lunch", cwd=other)] == ["global"]


def test_an_export_comes_back_whole_however_it_was_saved(shop):
    remember(shop, "Café\u2028menus\nare UTF-8", "--error", "--inferred", "--session", "s")
    shop.hippo("recall", "menus"), shop.hippo("outcome", "--good")
    shop.hippo("export", "out.jsonl")
    text = shop.read("out.jsonl")
    for encoding, said in ("utf-16", "Imported 1"), ("utf-8-sig", "1 already there"):
        file = shop.write("in.jsonl", f"{text}\n".replace("\n", "\r\n").encode(encoding))
        assert said in shop.hippo("import", file, "--global").stdout
    assert shop.hippo("export", "--global").stdout == text
    assert "not an export" in shop.hippo("export", "notes/Payments.md", code=1).stderr


def test_a_faulty_export_is_refused_whole_and_a_secret_in_one_is_redacted(shop):
    remember(shop, "First"), remember(shop, "Second")
    text = shop.hippo("export").stdout
    faults = {
        "upgrade hippo": text.replace('"version": 1', '"version": 2'),
        "line 3 is damaged (Unterminated string": text[:-20],
        "line 2 is damaged (`half_life_days`": text.replace("7.0", "NaN"),
        "line 2 is damaged (`pinned`": text.replace("false", '"false"'),
        "line 2 is damaged (`tags`": text.replace("[]", '"python"'),
        "line 2: there is nothing to remember": text.replace("First", " "),
    }
    for cause, faulty in faults.items():
        assert cause in shop.hippo("import", shop.write("in", faulty), "--global", code=1).stderr
    assert shop.json("memories", "--global") == []
    shop.hippo("import", shop.write("in", text.replace("Second", TOKEN)), "--global")
    assert shop.json("memories", "--global")[1]["text"].startswith("[redacted:")


def test_an_agent_remembers_judges_and_shares_through_tools(shop):
    toolbox = Toolbox(Hippo())

    def call(name, **arguments):
        return toolbox.call(name, arguments, cwd=shop.project, agent="codex")

    id = re.search(r"mem_\w+", call("remember", text="Quote globs", error=True, tag="shell"))[0]
    with pytest.raises(HippoError, match="given no memory"):
        call("outcome", good=True)
    assert id in call("recall", query="globs")
    assert id in call("outcome", good=True)
    assert "Shared" in call("share", id="auto")
    assert "shop: 1 shared" in call("peers")
    assert "active: 1" in call("status")
    found = inspect(shop, id)
    assert (found["reporter"], found["tags"], found["good"]) == ("codex", ["error", "shell"], 1)


def test_an_old_memory_is_found_among_thousands_that_share_its_words():
    store = store_for(Hippo(), None)
    with store.writing():
        both, rare = add(store, "red green"), add(store, "red zebra")
        for _ in range(2001):
            add(store, "red"), add(store, "green")
    index = TermIndex(store, archived=False)
    assert index.frequencies(["red", "blue"]) == {"red": 2003, "blue": 0}
    assert index.search({"red": 1, "green": 1, "zebra": 5}, (), 5)[:2] == [rare, both]
    assert index.search({"red": 1, "green": 1}, ("red", "green"), 5) == [both]
