"""Digests are personal, outlive the work tree, and are erased with what they were read from."""

import shutil

import pytest

from hippo_core.records import NewerFormatError
from support.digesting import OPEN, OUTCOME, RULE, SAID, digested, found, lesson, save
from support.stored_bytes import everything_in


def is_stored(machine, text):
    return any(text.encode() in everything_in(f) for f in (machine.hippo_home, machine.project))


def test_git_and_other_accounts_do_not_see_them_and_cleaning_loses_none(machine):
    machine.git("init")
    machine.hippo("init")
    file = digested(machine)
    machine.git("add", "-A")
    machine.git("commit", "-m", "Add hippo")
    machine.hippo("log")
    assert "digests" not in machine.git("ls-files").stdout
    machine.git("clean", "-fdx")
    assert not file.exists()
    assert found(machine, "duplicate") == [RULE]
    machine.git("worktree", "add", machine.root / "side")
    assert found(machine, "duplicate", cwd=machine.root / "side") == [RULE]
    holders = [f for f in machine.root.rglob("*") if f.is_file() and b"Chargeb" in f.read_bytes()]
    assert [f.stat().st_mode & 0o77 for f in holders] == [0, 0, 0]  # With the keep and the cache.


def test_a_backup_has_them_but_not_what_was_forgotten_since(shop):
    digested(shop, "s2", start="2026-03-13T09:00:00Z")
    digested(shop)
    shop.hippo("backup", backup := shop.root / "backup.zip")
    for folder in (shop.hippo_home, shop.project / ".hippo/local"):
        shutil.rmtree(folder)
    shop.hippo("restore", backup, "--replace")
    assert found(shop, "duplicate") == [RULE, RULE]
    shop.hippo("forget", "--session", "s2")
    shop.hippo("forget", shop.json("recall", "chargeback")[0]["id"])
    shop.hippo("restore", backup, "--replace")
    assert found(shop, "duplicate chargeback") == [RULE]
    assert not is_stored(shop, OPEN)


def test_a_digest_goes_with_its_session_and_is_not_written_back(shop):
    file = digested(shop)
    assert found(shop, "duplicate") == [RULE]
    shop.hippo("forget", "--session", "s1", cwd=shop.home)
    save(shop, "s1", lesson())
    assert not file.exists()
    assert not any(is_stored(shop, text) for text in (RULE, OUTCOME, "chargeback"))


def test_a_forgotten_text_leaves_every_field_and_is_not_written_back(shop):
    shop.transcript("s1").human("Bill Quillfeather yearly from now on.")
    shop.hippo("ingest")
    rule = lesson("Quillfeather pays yearly.", "Bill Quillfeather yearly", files=("quillfeather",))
    parts = {"outcome": "Quillfeather moved.", "open": ("Tell Quillfeather.",)}
    save(shop, "s1", rule, **parts)
    assert len(found(shop, "quillfeather")) == 3
    shop.hippo("forget", "--text", stdin="Quillfeather")
    assert not is_stored(shop, "uillfeath")
    assert found(shop, "pays") == ["[redacted] pays yearly."]
    save(shop, "s1", rule, **parts)
    assert not is_stored(shop, "uillfeath")


def test_a_lesson_goes_if_its_quote_cut_through_the_text(shop):
    shop.transcript("s1").human(SAID).human("The client is Quillfeather Holdings.")
    shop.hippo("ingest")
    save(shop, "s1", lesson(), lesson("We work for Quillfeather.", "client is Quillfeather", 1))
    shop.hippo("forget", "--text", stdin="Quillfeather Holdings")
    assert not is_stored(shop, "Quillfeather")
    assert found(shop, "duplicate") == [RULE]


def test_new_redaction_rules_clean_them(shop):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    digested(shop)
    save(shop, "s1", lesson(), outcome=f"Deployed with {token}.")
    assert found(shop, "deployed")
    (shop.hippo_home / "cache/cleaned-1.json").unlink()
    shop.hippo("ingest")
    assert not is_stored(shop, token)
    assert found(shop, "duplicate") == [RULE]


@pytest.mark.parametrize("value", ["tangerine", "x7Kq92mZp4Lw"])
def test_a_value_that_is_later_named_as_a_secret_leaves_them(shop, value):
    session = shop.transcript("s1").human(f"Sign in with {value} for now.")
    shop.hippo("ingest")
    save(shop, "s1", lesson(f"Staging takes {value}.", f"with {value}"), outcome=f"Used {value}.")
    session.human(f"export DB_PASSWORD={value}")
    shop.hippo("ingest")
    assert not is_stored(shop, value)
    assert found(shop, "staging")


def test_one_item_can_be_forgotten(shop):
    digested(shop)
    id = shop.json("recall", "duplicate")[0]["id"]
    assert "give more of the id" in shop.hippo("forget", "dig_", code=1).stderr
    result = shop.hippo("forget", id[:9], cwd=shop.home)
    assert result.stdout == f"Forgot {id}.\n"
    assert "hippo forget --session s1" in result.stderr
    save(shop, "s1", lesson(), outcome=OUTCOME)
    assert not is_stored(shop, RULE)
    shown = shop.hippo("show", "session", "s1").stdout
    assert OUTCOME in shown
    assert SAID in shown
    assert shop.hippo("forget", id).stdout == result.stdout


def test_a_damaged_one_is_still_erased_from(shop):
    file = digested(shop)
    file.write_text(file.read_text()[:-10])
    assert "delete it" in shop.hippo("forget", "--text", stdin="Chargebacks").stderr
    assert not is_stored(shop, "Chargebacks")
    shop.hippo("forget", "--session", "s1")
    assert not is_stored(shop, OUTCOME)


def test_a_newer_one_is_not_rewritten(shop):
    file = digested(shop)
    file.write_text(newer := file.read_text().replace("HIPPO_V1", "HIPPO_V9"))
    assert "upgrade hippo" in shop.hippo("forget", "--text", stdin="Chargebacks").stderr
    with pytest.raises(NewerFormatError):
        save(shop, "s1")
    assert file.read_text() == newer
