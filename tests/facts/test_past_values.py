"""A value that lost is not given to agents as true."""

import pytest

from hippo_core.app import Hippo
from hippo_memory.hookspecs import Report
from hippo_memory.remembering import keep_report
from support.curating import CONFIRM, claims, mentions, sent, slept, summary

FLAT, DISPUTE = "notes/locations/flat.md", "dispute-flat-rent"
BYSTANDERS = [
    "The garage rent is 900",
    "Bus 900 stops at the flat",
    "The flat's rent was never 1,900",
]


@pytest.fixture
def home(shop):
    shop.hippo("facts", "init")
    shop.hippo("remember", "-a", "ann", "--pin", "The flat costs nine hundred a month")
    shop.script_model(
        CONFIRM,
        mentions("", {"name": "Flat", "type": "location"}),
        claims("", ("flat", "rent", "900", False)),
        summary("A flat by the harbour. Its rent is 900."),
    )
    slept(shop)
    return shop


def state(machine, agent, value):
    machine.hippo("remember", "-a", agent, "--about", "Flat", "--fact", f"rent={value}")


def told(machine):
    asked = "what does the flat cost a month in rent"
    commands = [("get", "flat"), ("recall", asked), ("ask-canon", asked), ("memories",)]
    commands += [("context",), ("context", "--task", "flat rent")]
    return "".join(machine.hippo(*command).stdout for command in commands)


def by_command(home, dashboard):
    home.hippo("resolve", DISPUTE, "--keep", "bob")


def in_the_note(home, dashboard):
    note = f"notes/disputes/{DISPUTE}.md"
    home.write(note, home.read(note).replace('ruling: ""', "ruling: 950"))
    slept(home, "--offline")


def on_the_dashboard(home, dashboard):
    board = dashboard()
    board.confirm(board.post("/conflicts/disputes", id=DISPUTE, keep=2, seen="950"))


@pytest.mark.parametrize("rule", [by_command, in_the_note, on_the_dashboard])
def test_after_a_ruling_the_losing_value_is_only_history(home, dashboard, rule):
    state(home, "ann", 900), state(home, "bob", 950)
    slept(home, "--offline")
    state(home, "cy", 900)
    rule(home, dashboard)
    slept(home, "--offline")
    said = told(home)
    assert "900" not in said and "nine hundred" not in said
    assert "Flat: rent = 950" in said and "A flat by the harbour." in said
    assert home.json("conflicts") == []


def test_a_newer_fact_retires_its_own_memories_and_no_others(home):
    for text in (*BYSTANDERS, "The rent of the flat is 900."):
        home.hippo("remember", "--global", text)
    state(home, "ann", 950)
    slept(home, "--offline")
    active = [memory["text"] for memory in home.json("memories", "--global")]
    assert sorted(active) == sorted(BYSTANDERS)
    for _ in range(2):
        assert "No longer true: The flat costs" in home.hippo("recall", "hundred", "--all").stdout
    assert "nine hundred" not in told(home)


def test_the_next_sleep_with_a_model_sums_up_anew_and_not_with_the_old_value(home):
    state(home, "ann", 950)
    slept(home, "--offline")
    model = home.script_model(CONFIRM, summary("Its rent is 900. The rent rose from 900 to 950."))
    slept(home), slept(home)
    assert home.json("get", "flat")[0]["summary"] == "The rent rose from 900 to 950."
    assert len(sent(model, "Task: summary")) == 2, "one of them was the first summary"


def test_a_summary_that_could_not_be_asked_for_is_made_up_for(home):
    home.hippo("remember", "The flat has a lift")
    read = [mentions("", {"name": "Flat"}), claims("", ("flat", "lift", "yes", False))]
    home.script_model(CONFIRM, *read, {"when": "Task: summary", "exit": 1})
    assert "waits for the next sleep" in home.hippo("sleep").stderr
    model = home.script_model(CONFIRM, summary("A flat with a lift."))
    slept(home)
    assert home.json("get", "flat")[0]["summary"] == "A flat with a lift."
    assert "The flat has a lift" in sent(model, "Task: summary")[-1]


def test_a_value_changed_by_hand_leaves_the_table_the_summary_and_the_memories(home):
    state(home, "ann", 900), slept(home, "--offline")
    home.write(FLAT, home.read(FLAT).replace("| 900 |", "|   900   |"))
    slept(home, "--offline")
    assert "Its rent is 900" in told(home)
    home.write(FLAT, home.read(FLAT).replace('value: "900"', "value: 975"))
    slept(home, "--offline")
    assert "900" not in told(home) and "| rent | 975 |" in home.read(FLAT)


def test_comments_in_a_list_that_is_shortened_stay(home):
    was = "".join(f"      # lease {n}\n      - {{value: '#{n}'}}  # mine\n" for n in range(5))
    fact = f"  rent:\n    value: 900\n    by: ann\n    was:\n{was}    status: rumor\n"
    home.write(FLAT, f"---\nfacts:\n{fact}---\n")
    state(home, "ann", 950), slept(home, "--offline")
    assert (home.read(FLAT).count("# lease"), home.read(FLAT).count("# mine")) == (5, 5)
    [rent] = home.json("get", "flat")[0]["facts"]
    assert [each["value"] for each in rent["was"]] == ["#1", "#2", "#3", "#4", "900"]


def test_a_value_that_comes_back_is_true_again(home):
    state(home, "ann", 900), state(home, "bob", 950), slept(home, "--offline")
    by_command(home, None)
    app, stated = Hippo(), Report("", "human", about=["Flat"], facts=[("rent", "900")])
    keep_report(app, app.require_workspace(), stated)
    slept(home, "--offline")
    assert texts(home) == {"Flat: rent = 900", "The flat costs nine hundred a month"}


def texts(machine, *, pinned=False):
    return {each["text"] for each in machine.json("memories") if each["pinned"] or not pinned}


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Bleed the boiler", "Bleed the boiler"),
        ("It costs 900. Bleed the boiler.", "Bleed the boiler."),
        ("The rent is 900, and the boiler must be bled", "the boiler must be bled"),
        ("Bleed the boiler and mind that the rent is 900", "Bleed the boiler"),
    ],
)
def test_only_the_lost_value_leaves_a_memory(home, text, rest):
    facts = ("--about", "Flat", "--fact", "rent=900", "--fact", "deposit=900")
    home.hippo("remember", "-a", "ann", "--pin", text, *facts)
    home.hippo("remember", "--pin", other := "The flat's fee is 900, apart from the rent")
    slept(home, "--offline"), state(home, "ann", 950), slept(home, "--offline")
    assert texts(home, pinned=True) == {f"{rest}\nFlat: deposit = 900", other}


def test_a_reverted_ruling_gives_the_memories_back_with_their_pins(home):
    state(home, "bob", 950), slept(home, "--offline")
    before = texts(home), texts(home, pinned=True)
    by_command(home, None)
    assert texts(home, pinned=True) == set()
    home.hippo("revert", home.records("receipts")[-1]["id"]), slept(home, "--offline")
    assert (texts(home), texts(home, pinned=True)) == before
    home.hippo("resolve", DISPUTE, "--keep", "ann")
    assert texts(home) == texts(home, pinned=True) == before[1]


def test_a_ruling_that_was_made_elsewhere_reaches_the_summary_and_the_memories(home):
    state(home, "bob", 950), slept(home, "--offline")
    note = f"notes/disputes/{DISPUTE}.md"
    home.write(note, home.read(note).replace("status: open", "status: resolved"))
    ruled = home.read(FLAT).replace('"900"', '"950"').replace("| 900 |", "| 950 |")
    home.write(FLAT, ruled.replace("disputed", "canon"))
    slept(home, "--offline")
    assert "900" not in told(home) and "nine hundred" not in told(home)


def test_a_waiting_episode_is_shown_without_the_value_that_lost(home):
    state(home, "bob", 950), slept(home, "--offline")
    home.hippo("remember", "The flat's rent is 900. The flat has a lift.")
    by_command(home, None)
    said = home.hippo("ask-canon", "flat rent").stdout
    assert "900" not in said and "has a lift" in said
