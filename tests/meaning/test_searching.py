"""Recall with the real embedding model."""

import re
from math import prod

import pytest

from hippo_core.app import Hippo
from hippo_core.providers import hookimpl
from hippo_core.recallable import Item
from hippo_core.storage import Scope
from hippo_mcp.toolbox import Toolbox
from hippo_meaning.encoder import encoder
from hippo_recall.recall import asking_here, recall
from support.read_only import read_only

DOG = "dog destroyed furniture"


def found(query, **scope):
    app = Hippo(warn=pytest.fail)
    hits = recall(app, query, asking_here(app, Scope(**scope))).hits
    return [hit.turn.session if hit.turn else hit.heading for hit in hits]


def test_a_paraphrase_is_found_and_nonsense_is_not(embedded):
    embedded.write(
        "notes/Office.md",
        "# Office\n\n## Plants\n\nWater the ferns.\n\n## Leave\n\nStaff get 25 days of holiday.\n",
    )
    assert found(DOG) == ["pets"]
    assert found("login failure") == ["auth"]
    assert found("employee vacation allowance") == ["Leave"]
    for nonsense in ("", "?!", "qwzx plorf", "asdfgh", "zzzz", "medieval falconry"):
        assert found(nonsense) == []


def test_a_read_only_home_is_searched_by_meaning(embedded):
    with read_only(embedded) as hippo:
        ran = hippo("recall", DOG)
    assert ("puppy" in ran.stdout, ran.stderr) == (True, "")


def test_filters_and_phrases_hold(embedded):
    since = Hippo().index.session("slow").started
    assert found(DOG, project=str(embedded.project), agent="claude-code") == ["pets"]
    assert found(DOG, until=since) == ["pets"]
    assert found("login failure", project=str(embedded.project)) == []
    assert found(DOG, since=since) == found(DOG, agent="codex") == []
    assert found(DOG, not_session="pets") == found(f'"{DOG}"') == []
    assert found(f'{DOG} "the sofa"') == ["pets"]


def test_the_end_of_a_long_turn_counts_and_repeats_collapse(configured):
    filler = "The compiler inlines small functions. " * 22
    configured.transcript("long").agent(f"{filler}The kitten scratched the curtains.")
    configured.transcript("again").human("My puppy chewed the sofa")
    configured.hippo("ingest")
    assert "long" in found("cat clawed drapes")
    assert [hit.repeats for hit in recall(Hippo(), DOG).hits if "puppy" in hit.text] == [1]


def test_why_adds_up(embedded):
    [hit] = embedded.json("recall", "dog destroyed sofa", "--why")
    why = hit["why"]
    words = sum(why["terms"].values()) * prod(why["factors"].values())
    assert words > 0
    assert hit["score"] == pytest.approx(words + why["meaning"]["adds"], abs=0.01)
    shown = embedded.hippo("recall", DOG, "--why").stdout
    assert re.search(r"score (\S+) = \1 for meaning \(likeness 0\.\d\d\)", shown)


class Memories:
    name = "memories"

    @hookimpl
    def hippo_recallables(self):
        return [self]

    def frequencies(self, terms):
        return 2, {}

    def foremost(self, limit):
        return [
            Item("memory", "faded", "Never deploy on a Friday", factors={"strength": 0.3}),
            Item("memory", "strong", "Never deploy on Fridays"),
        ]


def test_a_plugins_items_are_found_and_keep_their_standing(embedded):
    app = Hippo()
    app.plugins._manager.register(Memories())
    hits = recall(app, "avoid releasing software before the weekend").hits
    assert [hit.item.id for hit in hits] == ["strong", "faded"]


def test_a_server_loads_the_model_once(embedded):
    encoder.cache_clear()
    tools = Toolbox(Hippo())
    for _ in range(2):
        assert "puppy" in tools.call("recall", {"query": DOG}, cwd=embedded.project, agent="test")
    assert encoder.cache_info().misses == 1
