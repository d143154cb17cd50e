import json
import shutil
import time

from hippo_core.app import Hippo
from hippo_core.recallable import Asking
from hippo_core.storage import Scope
from hippo_local.folder_store import FolderStore
from hippo_recall.recall import recall, searchable_kinds
from support.digesting import OPEN, OUTCOME, RULE, digested
from support.stored_bytes import everything_in

HANDOFF = "The zeppelin importer is half done. Next, map its currencies."


def end(shop, session="s1", text=HANDOFF):
    shop.hippo("session", "end", "--session", session, "--handoff", "-", stdin=text)


def found(shop, *options, **where):
    return shop.json("recall", "zeppelin", "--in", "handoffs", *options, **where)


def share(shop, text, session="s1"):
    values = {"session": session, "owner": "Ana", "ended": "2026-03-10T10:00:00Z", "tool": "codex"}
    shared = json.dumps({"protocol": "HIPPO_V1", **values, "handoff": text})
    shop.write(f".hippo/handoffs/ana/{'0' * 16}.json", shared)


def test_a_handoff_is_found_and_resumed_at_once(shop):
    shop.hippo("config", "set", "share_handoffs", "true")
    shop.hippo("session", "start", "--session", "s1", "--task", "Import orders")
    assert found(shop) == []
    end(shop)
    [hit] = found(shop, cwd=shop.home)
    assert (hit["kind"], hit["session"], hit["text"]) == ("handoff", "s1", HANDOFF)
    assert "task: Import orders" in shop.hippo("recall", "zeppelin").stdout
    assert f"Its handoff: {HANDOFF}" in shop.hippo("resume", "s").stdout
    end(shop, text="It is all done.")
    assert found(shop) == []


def test_it_stands_under_its_session_and_a_derived_one_is_only_a_turn(shop):
    shop.transcript("s1").human("Import orders").agent("Bye.")
    shop.transcript("s2").human("Look around").agent("A zeppelin flew by.")
    shop.hippo("ingest")
    end(shop)
    assert sorted(hit["kind"] for hit in shop.json("recall", "zeppelin")) == ["handoff", "turn"]
    assert "task: Import orders\n" in shop.hippo("recall", "currencies").stdout
    assert "handoffs" not in searchable_kinds(Hippo(), Asking(None, Scope(), deliberate=False))


def test_resume_prints_the_handoff_and_the_digest(shop):
    digested(shop)
    end(shop)
    [resumed] = shop.json("resume", "s1")
    assert all(text in resumed["handoff"] for text in (HANDOFF, OUTCOME, OPEN, RULE))


def test_a_teammates_is_redacted_filtered_and_not_taken_for_ones_own_session(shop):
    shop.transcript("s1").human("Paint the fence")
    shop.hippo("ingest")
    share(shop, "Ask ada@corp-mail.org about the zeppelin.")
    shop.write(".hippo/handoffs/ana/stray.json", "{")
    ran = shop.hippo("recall", "zeppelin")
    assert "shared by Ana" in ran.stdout
    assert "[redacted:email]" in ran.stdout
    assert "fence" not in ran.stdout
    assert "stray.json" in ran.stderr
    assert len(found(shop, "--agent", "codex", "--since", "2026-03-09", "--project")) == 1
    assert found(shop, "--agent", "claude-code") == found(shop, "--since", "2026-03-11") == []
    share(shop, "The zeppelin has landed.", "theirs")
    assert "Ana's session" in shop.hippo("resume", "theirs").stdout
    shutil.rmtree(shop.project / ".hippo/handoffs/ana")
    assert found(shop) == []


def test_what_is_excluded_or_forgotten_is_not_found(shop):
    shop.transcript("s1", cwd=shop.project / "private").human("Import orders")
    shop.hippo("ingest")
    end(shop)
    assert found(shop)
    shop.hippo("config", "set", "exclude", shop.project / "private")
    assert found(shop) == []
    shop.hippo("config", "unset", "exclude")
    assert found(shop)
    shop.hippo("forget", "--session", "s1")
    assert "zeppelin" not in str(everything_in(shop.hippo_home / "derived"))
    assert found(shop) == []


def test_unchanged_records_are_not_looked_at_and_a_damaged_cache_is_replaced(shop, monkeypatch):
    end(shop)
    monkeypatch.setattr(time, "time_ns", lambda: int((time.time() + 60) * 1e9))
    assert recall(Hippo(), "zeppelin").hits
    with monkeypatch.context() as patched:
        patched.setattr(FolderStore, "stamps", lambda *_: {})
        assert recall(Hippo(), "zeppelin").hits
    (shop.hippo_home / "derived/handoffs-1/terms.sqlite").write_text("damaged " * 100)
    assert len(found(shop)) == 1
