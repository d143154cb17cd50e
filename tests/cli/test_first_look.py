"""How `setup` and `init` end, and the one step that bare `hippo` gives."""

import re

import pytest

from support.documenting import change, documented, submit
from support.drifting import commit
from support.repositories import repository

SETUP = ("setup", "--yes", "--no-schedule")
CODE = "def charge_card(order):\n    return order.total\n"


@pytest.fixture
def team(machine):
    """A repository with a stale instruction file and three sessions, and nothing of hippo's."""
    commit(machine, {"pay.py": CODE, "CLAUDE.md": "Pay through `charge_card` only.\n"})
    commit(machine, {"pay.py": "TOTAL = 1\n"}, "Drop the card")
    old = machine.transcript("old", start="2026-03-01T09:00:00Z")
    old.human("Why is the refund ledger empty?").agent("Nothing writes to it.")
    work = machine.transcript("work", start="2026-03-14T07:00:00Z")
    work.human("Export the refund ledger as CSV").edit("ledger.py")
    work.agent("The export writes one row for each refund, but rounding is still wrong.")
    machine.transcript("chat", start="2026-03-14T08:00:00Z").human("What is 2+2?").agent("Four.")
    other = repository(machine, "other")
    machine.transcript("elsewhere", other, "2026-03-14T08:30:00Z").human("Feed the pelican")
    return machine


def flat(ran):
    return " ".join(ran.stdout.split())


def step(ran):
    """There is only one."""
    [command] = re.findall(r"^Next, to .+:\n  (.+)\n\Z", ran.stdout, re.MULTILINE)
    return command


def test_setup_and_init_end_with_the_same_facts_of_this_project_and_call_no_model(team):
    model = team.script_model()
    for command in (SETUP, ("init",)):
        ran = team.hippo(*command)
        shown = flat(ran)
        assert "Indexed 3 sessions (claude-code), 2026-03-01 to 2026-03-14." in shown
        assert "CLAUDE.md:1 `charge_card` removed in" in shown
        assert "Began: Export the refund ledger as CSV" in shown
        assert "rounding is still wrong" in shown
        assert "Try `hippo recall refund ledger`" in shown
        assert re.search(
            r"from 3 sessions would take roughly \d+ model calls and [\d,]+ tok", shown
        )
        assert "pelican" not in shown
        assert ran.stderr == ""
    assert model.calls == []
    assert "session old" in team.hippo("recall", "refund", "ledger").stdout


def test_setup_writes_nothing_in_the_project(team):
    team.hippo(*SETUP)
    assert team.git("status", "--porcelain", "--ignored").stdout == ""


def test_each_step_leads_to_the_next(team):
    team.script_model()
    assert step(team.hippo()) == "hippo setup"
    assert step(team.hippo(*SETUP)) == step(team.hippo()) == "hippo init"
    assert step(team.hippo("init")) == step(team.hippo()) == "hippo dream"
    assert "2 new sessions that no dream has read" in team.hippo().stdout
    team.hippo("dream")
    assert {"hippo drift", "hippo dream --backlog"} == set(team.json()[0]["next"][:2])
    team.write("CLAUDE.md", "Pay by invoice.\n")
    assert step(team.hippo()) == "hippo dream --backlog"
    team.hippo("dream", "--backlog")
    done = team.hippo()
    assert "Needs attention" not in done.stdout
    assert step(done) == "hippo recall WORDS"


def test_init_alone_indexes_nothing_unasked_and_leads_to_setup(team):
    ran = team.hippo("init")
    assert "`charge_card`" in ran.stdout
    assert step(ran) == "hippo setup"
    assert team.json("sessions") == []


def test_without_a_model_the_step_is_to_find_one(team):
    team.hippo(*SETUP)
    assert step(team.hippo("init")) == step(team.hippo()) == "hippo doctor"


def test_setup_outside_any_project_names_the_latest(team):
    assert step(team.hippo(*SETUP, cwd=team.home)) == f"hippo init -w {team.root / 'other'}"


def test_another_repository_is_not_told_of_the_default_workspace(team):
    team.hippo(*SETUP)
    team.hippo("init")
    ran = team.hippo(cwd=team.root / "other")
    assert "stale" not in ran.stdout
    assert step(ran) == "hippo init"


def test_what_waits_for_a_person_comes_first(shop):
    shop.transcript("s1").human("hello there")
    shop.hippo(*SETUP)
    submit(documented(shop), change(shop, "CLAUDE.md", "`trunk`", "`main`"))
    ran = shop.hippo()
    assert "1 change waiting for your approval" in ran.stdout
    assert step(ran) == "hippo review"


def test_a_plugins_remark_joins_in_and_its_failure_stops_nothing(team, install):
    source = """
        from hippo_core.remarks import Remark

        @hookimpl
        def hippo_remarks(project, occasion):
            if occasion == "overview":
                raise RuntimeError("no weather today")
            return [Remark("Weather", f"Fine in {project.root.name}.")]
    """
    install("weather", source)
    assert "Weather Fine in shop." in flat(team.hippo(*SETUP))
    assert "no weather today" in team.hippo().stderr
