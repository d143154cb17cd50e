"""Secrets that a session repeats, and those that earlier rules let into what is stored."""

import json
import shutil
from pathlib import Path

import pytest

import hippo_core
from support.failing import fail
from support.stored_bytes import everything_in
from support.teaming import hand_off

VALUE = "Wd81pRk5Hs2qN"
NAMED = f"DB_PASSWORD={VALUE}"


def texts(machine, session="s1"):
    return [turn["text"] for turn in machine.json("show", "session", session)]


def is_kept(machine, value=VALUE):
    stored = everything_in(machine.hippo_home) + everything_in(machine.project)
    return value.lower().encode() in stored.lower()


def sub_agent(machine):
    log = machine.transcript("s1")
    log.path = log.path.with_suffix("") / "subagents/agent-a1.jsonl"
    log.path.parent.mkdir(parents=True)
    log.count = 100
    return log


@pytest.fixture
def earlier_rules(machine):
    """The environment of a hippo that knows no secret in a command."""
    copy = machine.root / "earlier/hippo_core"
    shutil.copytree(Path(hippo_core.__file__).parent, copy)
    with (copy / "redaction/rules.py").open("a") as rules:
        rules.write("RULES = (*TOKENS, *ASSIGNMENTS)\n")
    with (copy / "redaction/neighbours.py").open("a") as neighbours:
        neighbours.write("Neighbours.answers = lambda *turn: {}\n")
    return {"PYTHONPATH": str(copy.parent)}


def test_a_value_goes_from_all_of_its_session(shop):
    log = shop.transcript("s1").human(f"Try {VALUE} first")
    log.raw(json.dumps({"type": "custom-title", "customTitle": f"On {VALUE}"}).encode() + b"\n")
    log.read(".env", NAMED).tool("Bash", {"command": f"./login {VALUE}"}, f"bad: x{VALUE}y")
    log.edit(f"{VALUE}.txt").agent(f"{VALUE} works.")
    shop.hippo("ingest")
    assert texts(shop)[0] == "Try [redacted:password] first"
    assert shop.json("sessions")[0]["title"] == "On [redacted:password]"
    assert not is_kept(shop)


@pytest.mark.parametrize("value", [VALUE, "swordfish"])
@pytest.mark.parametrize("named_first", [True, False])
def test_it_goes_across_separate_ingests(shop, value, named_first):
    said = [f"DB_PASSWORD={value}", "Go on", f"Try {value} again"]
    log = shop.transcript("s1")
    for text in said if named_first else reversed(said):
        log.human(text).agent(text)
        shop.hippo("ingest")
    assert "Try [redacted:password] again" in texts(shop)
    assert not is_kept(shop, value)
    shop.hippo("ingest", "--full")
    assert len(texts(shop)) == 6
    assert not is_kept(shop, value)


def test_it_goes_across_the_chunks_of_a_long_transcript(machine):
    log = machine.transcript("s1").human(f"Before {VALUE}")
    for text in (NAMED, f"After {VALUE}"):
        log.agent("filler " * 700_000).human(text)
    machine.hippo("ingest")
    assert not is_kept(machine)


@pytest.mark.parametrize("parent_first", [True, False])
def test_it_goes_from_a_sub_agent(machine, parent_first):
    steps = [
        lambda: machine.transcript("s1").human(NAMED),
        lambda: sub_agent(machine).human(f"Log in, {VALUE}", isSidechain=True, agentId="a1"),
    ]
    for step in steps if parent_first else reversed(steps):
        step()
        machine.hippo("ingest")
    assert len(machine.json("recall", "log", "--in", "turns")) == 1
    assert not is_kept(machine)


def test_it_goes_from_memories_and_handoffs(shop):
    shop.hippo("remember", f"The depot opens to {VALUE} only")
    hand_off(shop, "s1", f"Go on, {VALUE} works")
    fail(shop, error=f"fatal: the depot rejected {VALUE} as invalid")
    assert is_kept(shop)
    shop.transcript("s1").human(NAMED)
    shop.hippo("ingest")
    assert "The depot opens to [redacted:password] only" in shop.hippo("memories").stdout
    assert not is_kept(shop)


@pytest.mark.parametrize(
    "word", ["password", "test", "postgres", "changeme", "production", "abc123", "test-secret"]
)
def test_an_ordinary_word_is_not_followed(machine, word):
    machine.transcript("s1").human(f'password = "{word}"').agent(f"The {word} run passed")
    machine.hippo("ingest")
    assert texts(machine)[1] == f"The {word} run passed"


def test_nor_is_the_name_of_the_database_or_a_word_in_another_session(machine):
    machine.transcript("s2").human("We grilled swordfish")
    log = machine.transcript("s1").human("Is swordfish right for ledgerbook?")
    machine.hippo("ingest")
    log.human("PG_DB=ledgerbook\nPG_PASSWORD=ledgerbook\nROOT_PASSWORD=swordfish")
    machine.hippo("ingest")
    assert texts(machine)[0] == "Is [redacted:password] right for ledgerbook?"
    assert texts(machine, "s2") == ["We grilled swordfish"]


def stored_by(earlier_rules, shop):
    log = shop.transcript("s1").human(f"Run sqlcmd -P {VALUE}").agent(f"{VALUE} opened the depot")
    shop.hippo("remember", "Back up with zip -P Zm40cTe7Lb1 nightly", env=earlier_rules)
    shop.hippo("ingest", env=earlier_rules)
    shop.hippo("log", env=earlier_rules)
    log.path.unlink()
    assert is_kept(shop) and is_kept(shop, "Zm40cTe7Lb1")


def test_new_rules_clean_what_is_stored_once(shop, earlier_rules):
    stored_by(earlier_rules, shop)
    shop.hippo("ingest")
    assert texts(shop) == [
        "Run sqlcmd -P [redacted:password]",
        "[redacted:password] opened the depot",
    ]
    assert not is_kept(shop) and not is_kept(shop, "Zm40cTe7Lb1")
    assert shop.json("recall", "depot", "--in", "turns")
    shop.hippo("ingest")
    imports = shop.hippo("ingest", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "history.cleaning" in imports and "history.leftovers" not in imports


def test_they_also_clean_an_answer_whose_transcript_is_gone(shop, earlier_rules):
    log = shop.transcript("s1").tool("Bash", {"command": "printenv DB_PASSWORD"}, VALUE)
    log.tool("Bash", {"command": "git branch"}, "hotfix2024")
    log.agent("What is the admin password?").human("swordfish")
    shop.hippo("ingest", env=earlier_rules)
    log.path.unlink()
    assert is_kept(shop)
    shop.hippo("ingest")
    assert texts(shop)[1::2] == ["[redacted:password]", "hotfix2024", "[redacted:password]"]
    assert not is_kept(shop)


def test_a_cleaning_that_fails_is_finished_by_the_next_ingest(shop, earlier_rules, install):
    stored_by(earlier_rules, shop)
    broken = install(
        "broken",
        """
        from hippo_core.stored_data import StoredData

        class Broken(StoredData):
            def erase_derived(self, app, sessions):
                raise OSError("disk full")

        @hookimpl
        def hippo_stored_data():
            return [Broken()]
        """,
    )
    assert "secrets may remain" in shop.hippo("ingest").stderr
    shutil.rmtree(broken)
    assert shop.hippo("ingest").stderr == ""
    assert not is_kept(shop)


def test_a_restored_archive_is_cleaned_again(shop, earlier_rules):
    stored_by(earlier_rules, shop)
    shop.hippo("backup", shop.root / "old.zip", env=earlier_rules)
    for _ in range(2):
        shop.hippo("ingest")
    shop.hippo("restore", shop.root / "old.zip", "--replace")
    shop.hippo("ingest")
    assert VALUE not in str(texts(shop)) and "Zm40" not in shop.hippo("memories").stdout


def test_memories_are_cleaned_where_there_is_no_history(shop, earlier_rules):
    shop.hippo("remember", f"Back up with zip -P {VALUE} nightly", env=earlier_rules)
    shop.hippo("ingest")
    assert not is_kept(shop)
