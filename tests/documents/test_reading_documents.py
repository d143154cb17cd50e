"""Documents in searches, in an agent's context, on the dashboard and in dreams."""

import json

import pytest

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.tools import ToolCall
from hippo_recall.tools import TOOLS
from support.documenting import change, documented, held
from support.dreaming import append, dream, proposes, reviews, script, share, work

LEDGER = "# Ledger\n\nThe nightly ledger export locks the invoice table, so pause webhooks first.\n"
TASK = "why does the nightly ledger export lock the invoice table"


@pytest.fixture
def docs(shop):
    return documented(shop)


def handed(machine, agent="claude-code", event="prompt"):
    payload = {"session_id": f"{agent}-{event}", "cwd": str(machine.project), "prompt": TASK}
    return machine.hippo("hook", event, "--agent", agent, stdin=json.dumps(payload)).stdout


def test_recall_finds_documents_and_keeps_them_from_crowding_out_the_rest(docs):
    for number in range(30):
        docs.write(f"docs/page{number}.md", LEDGER)
    docs.write("notes/Jobs.md", "# Jobs\n\nThe export of each invoice is slow.\n")
    docs.transcript("s1").human("The invoice export failed again.").agent("I see.")
    docs.hippo("ingest")
    kinds = [hit["kind"] for hit in docs.json("recall", "invoice export")]
    assert {"note", "turn", "document"} <= set(kinds[:5])
    found = docs.hippo("recall", "--in", "documents", "whole cents").stdout
    assert found.startswith("document CLAUDE.md")


def test_a_document_is_read_by_any_of_its_names_and_no_other_file_is(docs):
    (docs.project / "AGENTS.md").symlink_to("CLAUDE.md")
    docs.write("private.md", LEDGER)
    app, tool = Hippo(), next(tool for tool in TOOLS if tool.name == "read_note")

    def read(name):
        return tool.run(ToolCall(app, {"note": name}, docs.project, "codex", "s1"))

    assert "whole cents" in read("AGENTS.md")
    with pytest.raises(HippoError, match="names no single note"):
        read("private.md")
    assert "of CLAUDE.md" in docs.hippo("why", "AGENTS.md").stdout


def test_a_matching_document_is_handed_over(docs):
    docs.write("docs/ledger.md", LEDGER)
    assert "Document docs/ledger.md" in handed(docs)


@pytest.mark.parametrize("way", ["itself", "link", "import", "imported note", "rule", "copy"])
def test_what_the_agent_loads_is_not_handed_over_but_another_agent_gets_it(docs, way):
    path = {"itself": "CLAUDE.md", "imported note": "notes/Ledger.md"}.get(way, "docs/ledger.md")
    text = LEDGER + "Resume them when the export has finished.\n"
    docs.write("CLAUDE.md", f"See @{path}\n" if "import" in way else "Be brief.\n")
    docs.write(path, text)
    if way == "link":
        (docs.project / "CLAUDE.md").unlink()
        (docs.project / "CLAUDE.md").symlink_to(path)
    if way == "rule":
        (docs.project / ".claude").mkdir()
        (docs.project / ".claude/rules").symlink_to("../docs")
    if way == "copy":
        docs.write("CLAUDE.md", text)
    assert "webhooks" not in handed(docs)
    assert "webhooks" in handed(docs, "codex")


def test_an_entry_note_that_the_agent_loads_is_not_handed_over(docs):
    (docs.project / "AGENTS.md").symlink_to("notes/START HERE.md")
    assert "keeps what it has learned" not in handed(docs, "codex", "session-start")
    assert "keeps what it has learned" in handed(docs, "claude-code", "session-start")


def test_the_dashboard_shows_documents_and_one_card_for_a_fact(docs, dashboard):
    docs.write("docs/git.mdx", "# Git\n\nWe merge into trunk when <b>checks</b> pass.\n")
    paths = ("CLAUDE.md", "docs/git.mdx")
    held(docs, *(change(docs, path, "trunk", "main", everywhere=True) for path in paths))
    site = dashboard()
    assert "docs/git.mdx" in site.get("/notes")
    assert "&lt;b&gt;checks" in site.get("/notes/docs/git.mdx")
    assert "/notes/CLAUDE.md" in site.get("/search", q="whole cents")
    assert site.get("/review").count("/review/approve") == 1
    for path in paths:
        docs.write(path, "# Gone\n")
    page = site.get("/review")
    assert ("no longer fits" in page, "/review/approve" in page) == (True, False)


def test_a_reviewer_sees_what_a_document_already_says(docs):
    docs.write("CLAUDE.md", "# Rules\n\n- Refunds take two days, at the bank's pace.\n")
    work(docs)
    model = script(docs, proposes("consolidate", append()))
    dream(docs)
    assert "at the bank's pace" in reviews(model)[0]["prompt"]


def test_a_handoff_is_not_filed_in_instructions(shop):
    shop.write("notes/AGENTS.md", "# Agents\n")
    share(shop, documents=[])
    handoff = "Refunds take two whole days; see [[AGENTS]] and [[Payments]]."
    shop.hippo("session", "end", "--session", "s1", "--handoff", "-", stdin=handoff)
    dream(shop, "--offline", hours_later=1)
    assert "two whole days" in shop.read("notes/Payments.md")
    assert shop.read("notes/AGENTS.md") == "# Agents\n"
    assert [item["state"] for item in shop.json("review")] == ["unread"]


def test_forgetting_names_a_document_that_has_the_text(docs):
    told = docs.hippo("forget", "--text", stdin="on the wire\n").stderr
    assert "CLAUDE.md:6 still has the text" in told
