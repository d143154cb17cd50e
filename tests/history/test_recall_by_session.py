import pytest

from hippo_core.app import Hippo
from hippo_core.history import ingest
from hippo_core.recallable import Asking
from hippo_core.storage import Scope
from hippo_core.text import estimate_tokens
from hippo_recall import grouping
from hippo_recall.recall import passage, recall
from hippo_recall.trail.standing import Standing

ERROR = "could not obtain lock on relation invoices"


def hits(query):
    ingest(app := Hippo())
    return recall(app, query).hits


@pytest.fixture
def refunds(shop):
    log = shop.transcript("s1").human("Make refunds\nsafe", gitBranch="safe-refunds")
    log.agent("The retry queue paid twice.").agent("So the queue is gone.")
    helper = shop.transcript("s1")
    helper.path, helper.count = helper.path.with_suffix("") / "subagents/agent-a1.jsonl", 100
    helper.path.parent.mkdir(parents=True)
    helper.agent("Only one worker reads the retry queue.", isSidechain=True)
    shop.transcript("s2").human("Tidy the mailer").agent("Its retry queue stays as it is now.")
    shop.hippo("ingest")
    return shop


def test_hits_stand_under_their_session_and_a_sub_agents_under_its_parent(refunds):
    first, second = refunds.hippo("recall", "retry queue", "--in", "turns").stdout.split("\n\n")
    assert first.startswith(
        "session s1 (claude-code, shop, branch safe-refunds, 2026-03-14)\n"
        "  task: Make refunds safe\n"
    )
    assert "  turn 2 (agent, 09:00)\n    So the queue is gone." in first
    assert "turn 0 of sub-agent " in first
    assert second.startswith("session s2 (")
    found = refunds.json("recall", "retry queue", "--in", "turns")
    assert [hit["score"] for hit in found] == sorted((hit["score"] for hit in found), reverse=True)
    [helped] = [hit for hit in found if hit["parent"]]
    assert (helped["parent"], helped["branch"]) == ("s1", "safe-refunds")


def test_the_tools_text_has_the_standing_and_keeps_to_its_budget(refunds, monkeypatch):
    undone = {"s1": Standing(True, ("landed", "undone")), "s2": Standing()}
    monkeypatch.setattr(grouping, "standings", lambda app, sessions: undone)
    app, asking = Hippo(), Asking(None, Scope())
    results = recall(app, "retry queue", asking)
    assert grouping.as_text(app, asking, results, 1000).count("standing: landed; undone\n") == 1
    narrow = grouping.as_text(app, asking, results, 50)
    assert " of s1 (" in narrow
    assert estimate_tokens(narrow.rpartition("\n\n")[0]) <= 50


def test_the_search_page_groups_them_too(refunds, dashboard):
    html = dashboard().get("/search", q="retry queue")
    assert html.count("branch safe-refunds") == 1
    assert html.index("in a sub-agent") < html.index("Tidy the mailer")


@pytest.mark.parametrize("gap", [" ", "\r\n\r\n", "\n- "])
def test_a_passage_is_whole_sentences(machine, gap):
    others = [f"Step {number} went as we had planned, e.g. with v1.2." for number in range(20)]
    wanted = "In the end it was the\nflux valve that had jammed."
    machine.transcript("s1").agent(gap.join([*others, wanted, *others]))
    ingest(app := Hippo())
    results = recall(app, "flux valve")
    shown = passage(results.hits[0], results)
    assert shown.text.removeprefix("- ").startswith("In the end it was the flux valve")
    assert shown.text.endswith("with v1.2.")
    assert [shown.text[start:end] for start, end in shown.marks] == ["flux valve"]


def test_a_long_remark_outranks_terse_tools_and_asides(machine):
    why = f"We chose a ledger for refunds. {'Other matters came up as well. ' * 30}"
    machine.transcript("s1").human("Go on").agent(why)
    log = machine.transcript("s2").agent("Let me look at refunds.")
    for number in range(12):
        log.tool("Bash", {"command": "ls"}, f"refunds ledger {number}")
    found = hits("ledger refunds")
    assert found[0].text.startswith("We chose")
    assert "an aside before a tool call" in hits("look")[0].factors


@pytest.mark.parametrize(
    ("query", "printed"),
    [
        (ERROR, ERROR),
        (f"why do I get {ERROR} in staging", ERROR),
        ("lock refused", "error: lock refused"),
        ("invoice_lock_timeout", "invoice_lock_timeout=5"),
    ],
)
def test_what_only_a_tool_printed_comes_first(machine, query, printed):
    noise = "\n".join(f"step{number} done" for number in range(300))
    log = machine.transcript("s1").tool("Bash", {}, f"{noise}\n{printed}\n{noise}")
    log = machine.transcript("s2")
    for number in range(40):
        log.agent(f"Invoices {number} refused to obtain a relation, or a lock with a timeout.")
        log.tool("Bash", {}, f"lock {number}")
    assert printed in hits(query)[0].text


def test_an_error_that_was_discussed_shows_the_discussion_first(machine):
    log = machine.transcript("s1").tool("Bash", {}, ERROR, failed=True)
    log.agent(f"The cause of '{ERROR}' is the nightly export. {'It runs for long. ' * 40}")
    assert [hit.turn.role for hit in hits(ERROR)] == ["assistant", "tool_result"]


def test_a_passage_in_chinese_is_whole_sentences(machine):
    others = "一切都按计划进行。" * 60
    machine.transcript("s1").agent(f"{others}最后发现是阀门卡住了。{others}")
    ingest(app := Hippo())
    results = recall(app, "阀门")
    shown = passage(results.hits[0], results).text
    assert (shown.startswith("最后发现是阀门卡住了。"), shown.endswith("。")) == (True, True)
