"""A forgotten memory takes along all that was made from it."""

import re

import pytest

from support import dreaming
from support.remembering import days_later, remember
from support.traces import WORD, traces

TEXT = f"{WORD} is leaving the company in March"
ABOUT = ("--about", "Office", "--type", "location", "--fact", "Floor Number=3")


@pytest.fixture
def vault(shop):
    shop.hippo("facts", "init")
    return shop


def test_its_episode_is_never_filed_and_the_others_are(vault):
    id = remember(vault, TEXT, *ABOUT)
    remember(vault, "--about", "Depot", "--fact", "city=Leeds")
    vault.hippo("share", id, "--force")
    vault.hippo("forget", id)
    vault.hippo("sleep", "--offline")
    assert traces(vault) == []
    assert "Leeds" in vault.hippo("get", "depot").stdout


def test_of_two_equal_memories_the_other_keeps_its_episode(vault):
    first, _ = (remember(vault, TEXT, *ABOUT) for _ in range(2))
    vault.hippo("forget", first)
    assert len(list(vault.project.glob("notes/inbox/*/*.md"))) == 1
    assert len(vault.json("memories")) == 1


def test_a_proposal_that_waits_for_review_goes(vault):
    id = remember(vault, TEXT, *ABOUT)
    for _ in range(3):
        vault.hippo("outcome", "--good", "--id", id)
    dreaming.script(vault)
    dreaming.configure(vault, reviewers=["human"])
    assert dreaming.statuses(dreaming.dream(vault)) == ["held"]
    vault.hippo("forget", id)
    assert traces(vault) == []


def test_what_a_sleep_already_filed_is_named(vault):
    id = remember(vault, TEXT, *ABOUT)
    vault.hippo("sleep", "--offline")
    told = vault.hippo("forget", id).stderr
    assert re.search(r"notes/chronicle/2026/03/2026-03-14.md:\d+ still has the text", told)


def test_an_agents_call_to_remember_goes_and_a_persons_words_are_named(shop):
    id = remember(shop, TEXT)
    shop.transcript("s1").human("Note it.").tool("Bash", {"command": f'hippo remember "{TEXT}"'})
    assert "warning" not in shop.hippo("forget", id).stderr
    assert traces(shop) == []
    id = remember(shop, TEXT)
    shop.transcript("s2").human(f"Remember that {TEXT}.")
    assert "the session s2 has" in shop.hippo("forget", id).stderr


def test_the_loser_of_a_conflict_goes_with_its_episode(vault):
    kept = remember(vault, "The marigold cache is enabled in staging")
    remember(vault, "The marigold cache is disabled in staging")
    vault.hippo("sleep", "--offline")
    vault.hippo("resolve", "1", "--keep", kept, "--forget")
    assert traces(vault, "is disabled in staging") == []


def test_a_waiting_secret_is_forgotten_by_its_id(vault):
    vault.hippo("secrets", "keygen")
    answer = vault.hippo("remember", "--secret", f"The locker opens with {WORD}").stdout
    vault.hippo("forget", re.search(r"ep-\w+", answer)[0])
    assert traces(vault) == []


def test_no_restore_brings_it_back_but_it_can_be_remembered_again(vault):
    id = remember(vault, TEXT, *ABOUT)
    vault.hippo("backup", vault.root / "backup.zip")
    vault.hippo("forget", id)
    vault.hippo("restore", vault.root / "backup.zip", "--replace")
    vault.hippo("sleep", "--offline")
    assert traces(vault) == []
    again = remember(vault, TEXT, *ABOUT)
    vault.hippo("forget", id)
    assert [row["id"] for row in vault.json("memories")] == [again]
    assert len(list(vault.project.glob("notes/inbox/*/*.md"))) == 1


def test_a_stray_digit_erases_nothing(shop):
    id = remember(shop, TEXT)
    assert id in shop.hippo("forget", id[4], code=1).stderr
    assert len(shop.json("memories")) == 1


def test_the_part_that_a_newer_fact_split_off_goes(vault):
    flat = ("--about", "Flat", "--type", "location")
    id = remember(vault, "Bleed the boiler before winter", *flat, "--fact", f"owner={WORD}")
    vault.hippo("sleep", "--offline")
    vault.env |= days_later(1)
    remember(vault, *flat, "--fact", "owner=Thistledown")
    vault.hippo("sleep", "--offline")
    assert len(vault.json("memories", "--all")) == 3
    vault.hippo("forget", id)
    assert WORD not in vault.hippo("memories", "--all").stdout
