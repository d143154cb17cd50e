"""A forgotten session's words are in nothing that hippo wrote, and do not come back."""

import json

from hippo_core.app import Hippo
from support import dreaming
from support.dreaming import PAYMENTS, append, cite, proposes, script, work
from support.remembering import remember
from support.traces import WORD, traces

SAID = f"Retries are 5 attempts for {WORD}."
FIRST, FORK, LATE = (f"{c * 8}-{c * 4}-{c * 4}-{c * 4}-{c * 12}" for c in "abc")


def fail(machine, session, error):
    event = {"session_id": session, "cwd": str(machine.project), "tool_name": "Bash"}
    event |= {"tool_input": {"command": "make export"}, "error": error}
    machine.hippo("hook", "tool-failure", "--agent", "claude-code", stdin=json.dumps(event))


def test_its_memories_and_their_shared_copies_go_and_no_new_one_is_made(shop):
    work(shop)
    fail(shop, "s1", f"ValueError: unknown customer {WORD} in the export")
    fail(shop, "s2", "KeyError: no tenant marigold in the export")
    mine = remember(shop, f"{WORD} exports fail on Mondays", "--session", "s1")
    shop.hippo("share", mine, "--force")
    kept = remember(shop, "Exports run at night")
    shop.hippo("forget", "--session", "s1")
    fail(shop, "s1", f"ValueError: {WORD} has no address in the export")
    assert traces(shop) == []
    assert kept in [row["id"] for row in shop.json("memories")]
    assert "marigold" in shop.hippo("memories").stdout


def test_the_log_and_what_dreams_kept_go_while_other_sessions_work_stays(shop):
    work(shop, said=SAID).agent(f"{WORD} is told.")
    work(shop, "s2")
    mine = append(f"{WORD} has five attempts.", evidence=cite(quote=SAID), reason=f"{WORD} said so")
    refused = append(f"{WORD} pays late.", evidence=cite(quote=f"{WORD} pays late"))
    script(shop, proposes("verify", mine, refused, append(evidence=cite("s2"))))
    dreaming.configure(shop, reviewers=["human"])
    dreaming.dream(shop, "--dry-run")
    dreaming.dream(shop)
    shop.hippo("log")
    kinds = {path.split("/")[2] for path in traces(shop) if path.startswith("shop/")}
    assert kinds == {"local", "proposals", "reports", "sessions", "Session log.md"}

    shop.hippo("forget", "--session", "s1")
    assert traces(shop) == []
    assert "Refunds take two days." in shop.hippo("review").stdout
    [report] = shop.project.glob(".hippo/reports/*")
    assert "+Refunds take two days." in report.read_text()
    assert "s2" in shop.read("notes/Session log.md")
    shop.hippo("check")


def test_a_change_that_stands_is_named_and_goes_once_it_is_reverted(shop):
    work(shop, said=SAID)
    change = append(f"{WORD} is special.", evidence=cite(quote=SAID), reason="Told by Thistledown")
    script(shop, proposes("verify", change))
    dreaming.configure(shop, share_evidence=True)
    dreaming.dream(shop)
    receipt = shop.records("receipts")[0]["id"]

    told = shop.hippo("forget", "--session", "s1").stderr
    assert f"{PAYMENTS} keeps a change" in told and f"hippo revert {receipt}" in told
    assert "git history" in told
    assert traces(shop, "Thistledown") == traces(shop, "5 attempts for") == []
    shop.hippo("check")

    shop.hippo("revert", receipt)
    assert "warning" not in shop.hippo("forget", "--session", "s1").stderr
    assert traces(shop) == []
    shop.hippo("check")


def forked(machine, origin, id, own):
    fork = machine.transcript(id, start="2026-03-14T10:00:00Z").raw(origin.path.read_bytes())
    return fork.human(own)


def test_a_fork_keeps_only_its_own_words_even_if_it_is_made_afterwards(shop):
    first = shop.transcript(FIRST).human(SAID).agent(f"{WORD} is told. " * 40)
    first.raw(json.dumps({"type": "custom-title", "customTitle": f"{WORD} work"}).encode() + b"\n")
    shop.hippo("ingest")
    forked(shop, first, FORK, "Now the marigold button.")
    shop.hippo("forget", "--session", FIRST[:8])
    assert traces(shop) == []
    forked(shop, first, LATE, "Now the walrus page.")
    shop.hippo("ingest")
    shop.hippo("ingest", "--full")
    assert traces(shop) == []
    assert {row["task"] for row in shop.json("sessions")} == {
        "Now the marigold button.",
        "Now the walrus page.",
    }


def test_a_fork_loses_its_copy_of_a_turn_that_was_scrubbed(shop):
    first = shop.transcript(FIRST).human(f"{SAID} The door opens with Plum-Otter.")
    forked(shop, first, FORK, "Now the marigold button.")
    shop.hippo("forget", "--text", stdin="Plum-Otter")
    shop.hippo("forget", "--session", FIRST)
    forked(shop, first, LATE, "Now the walrus page.")
    shop.hippo("ingest", "--full")
    assert traces(shop) == []


def test_forgetting_a_fork_names_the_session_that_it_continued(shop):
    forked(shop, shop.transcript(FIRST).human(SAID), FORK, "Now the marigold button.")
    assert f"the session {FIRST} has" in shop.hippo("forget", "--session", FORK).stderr
    assert traces(shop, "marigold") == []
    assert WORD in shop.hippo("recall", "retries").stdout


def test_what_hippo_showed_of_it_to_another_session_goes(shop):
    shop.transcript(FIRST).human(SAID)
    shop.hippo("ingest")
    shown = shop.hippo("recall", "retries").stdout
    assert WORD in shown
    asking = shop.transcript("s2").human("Look up the marigold retries.")
    asking.tool("Bash", {"command": "hippo recall retries"}, shown)
    shop.hippo("forget", "--session", FIRST)
    shop.hippo("ingest", "--full")
    assert traces(shop) == []
    assert "marigold" in shop.hippo("show", "session", "s2").stdout


def test_it_goes_from_a_workspace_on_a_branch_from_before_hippo(machine):
    machine.git("init", "-qb", "main")
    machine.git("commit", "--allow-empty", "-qm", "Start")
    machine.git("branch", "old")
    machine.hippo("init")
    work(machine, said=SAID)
    fail(machine, "s1", f"ValueError: unknown customer {WORD} in the export")
    machine.hippo("ingest")
    machine.hippo("log")
    machine.git("add", "-A")
    machine.git("commit", "-qm", "Add hippo")
    machine.git("checkout", "-q", "old")
    machine.hippo("forget", "--session", "s1")
    assert traces(machine) == []


def test_no_restore_brings_it_back_and_none_keeps_it_among_the_replaced(shop):
    backup = shop.root / "backup.zip"
    work(shop, said=SAID)
    work(shop, "s2", said="Rename the marigold button.")
    fail(shop, "s1", f"ValueError: unknown customer {WORD} in the export")
    shop.hippo("ingest")
    shop.hippo("backup", backup)
    work(shop, "s3")
    remember(shop, "Exports run at night")
    shop.hippo("ingest")
    shop.hippo("restore", backup, "--replace")
    assert any("/replaced/" in path for path in traces(shop))

    shop.hippo("forget", "--session", "s1")
    assert traces(shop) == []
    shop.hippo("restore", backup, "--replace")
    shop.hippo("ingest")
    assert traces(shop) == []
    assert "marigold" in shop.hippo("recall", "button").stdout


def test_what_its_agent_remembered_goes_and_is_listed(shop):
    id, other = remember(shop, f"{WORD} pays late"), remember(shop, "Exports run at night")
    session = shop.transcript("s1").human("Note that.")
    session.tool("mcp__hippo__remember", {"text": f"{WORD} pays late"}, f"Remembered [{id}]")
    session.tool("Bash", {"command": "hippo memories"}, f"{other} Exports run at night")
    assert id in shop.hippo("forget", "--session", "s1").stderr
    assert [row["id"] for row in shop.json("memories")] == [other]
    end = ("session", "end", "--session", "s1", "--no-change", WORD)
    assert "was forgotten" in shop.hippo(*end, code=1).stderr
    assert traces(shop) == []


def test_one_that_only_the_index_knows_as_forgotten_goes_from_the_rest(shop):
    fail(shop, "s1", f"ValueError: unknown customer {WORD} in the export")
    with Hippo().index.writer(wait=10) as writer:
        writer.forget("s1")
    shop.hippo("ingest")
    assert traces(shop) == []
