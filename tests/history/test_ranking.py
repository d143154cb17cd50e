import random

import pytest

from hippo_core.app import Hippo
from hippo_core.history import ingest
from hippo_recall.recall import recall


def test_a_limit_only_cuts_the_list_short(shop):
    chance, words = random.Random(1), ["otter", "dam", "reed", "mud", "fish", "bank", "tide"]

    def text():
        return " ".join(chance.choices(words, k=chance.randint(2, 40)))

    for number in range(30):
        log = shop.transcript(f"s{number}")
        for _ in range(3):
            log.human(text()).tool("Bash", {}, text()).agent(text())
        shop.write(f"notes/{number}.md", f"# {number}\n\n{text()}\n\n## More\n\n{text()}\n")
    ingest(Hippo())
    for kinds in ((), ["notes"], ["turns"]):
        every = recall(Hippo(), "otter dam", kinds=kinds, limit=1000).hits
        scores = [round(hit.score, 5) for hit in every]
        assert len(every) >= 30 and scores == sorted(scores, reverse=True)
        for limit in (1, 10, 11, 40):
            assert recall(Hippo(), "otter dam", kinds=kinds, limit=limit).hits == every[:limit]


def test_a_long_note_about_the_word_outranks_many_short_mentions(shop):
    rest = "".join(f"\n## Part {number}\n\nNothing else changes here.\n" for number in range(80))
    shop.write("notes/Guide.md", f"# Backups\n\nBackups run nightly. Test backups often.\n{rest}")
    for number in range(40):
        shop.write(f"notes/Day {number}.md", "Lunch, a standup, and a word on backups.")
    assert recall(Hippo(), "backups", limit=1).hits[0].note.name == "Guide"


@pytest.mark.parametrize("query", ["heron", '"heron contract"', "heron supplier"])
def test_a_match_in_front_matter_is_shown(shop, query):
    body = "Our supplier is in Leeds. " * 30
    shop.write("notes/A.md", f"---\naliases: [The heron contract]\n---\n# Paper\n\n{body}")
    assert "heron contract" in shop.json("recall", query)[0]["snippet"]


def sessions(query):
    return list(dict.fromkeys(hit.turn.session for hit in recall(Hippo(), query).hits))


@pytest.mark.parametrize(
    "address",
    [
        "https://github.com/oak/till/pull/41",
        "https://github.com/Oak/till/pull/41/files#diff-77",
        "github.com/oak/till/pull/41/",
        "https://git.example.test/shops/oak/till/-/merge_requests/41/diffs?view=inline",
        "https://bitbucket.org/oak/till/pull-requests/41/overview",
        "https://git.example.test:3000/oak/till/pulls/41",
        "oak/till#41",
    ],
)
def test_an_address_finds_the_session_of_that_pull_request_alone(machine, address):
    for name in ("till", "blog"):
        pushed = f"To git@example.test:oak/{name}.git"
        machine.transcript(name).tool("Bash", {"command": "git push"}, pushed).agent("See PR #41.")
    machine.transcript("linked").human("Review https://github.com/oak/blog/pull/41, PR 41 I mean")
    machine.transcript("near").human("Review https://github.com/oak/till/pull/410")
    counting = machine.transcript("counting")
    for number in range(150):
        counting.agent(f"41 of {number}")
    ingest(Hippo())
    assert sessions(address) == ["till"]


def test_the_session_that_opened_a_pull_request_comes_first(machine):
    address = "https://github.com/oak/till/pull/41"
    machine.transcript("opened").tool("Bash", {"command": "gh pr create"}, address)
    machine.transcript("read").human(f"Review {address}")
    machine.transcript("counting").agent("41")
    ingest(Hippo())
    assert sessions(address) == ["opened", "read"]
    for query in ("PR #41", "#41", "pull request 41"):
        assert sessions(query) == ["opened", "read", "counting"]
