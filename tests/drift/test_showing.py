"""Drift in `doctor`, on the dashboard and in what agents are handed."""

import json

import pytest

from support.billing import drop_invoices, rename, start

BILLS = """\
# Bills

## Billing a customer

Call `charge_card` to bill a customer.

## Gateway timeouts

The gateway has a `charge_card` of its own, with timeouts. <!-- hippo:ignore -->
"""


@pytest.fixture
def mark(shop):
    """The shop's notes name a function that was renamed. This is what an agent should be told."""
    entry = "# Shop\n\nMoney moves through `charge_card` alone.\n"
    start(shop, {"notes/Bills.md": BILLS, "notes/START HERE.md": entry})
    renaming = rename(shop, subject="Name <b>payments</b> plainly")
    return f"[Stale: `charge_card` became `take_payment` in {renaming[:7]}]"


def hook(machine, event, **fields):
    payload = json.dumps({"session_id": "s1", "cwd": str(machine.project), **fields})
    answer = json.loads(machine.hippo("hook", event, stdin=payload).stdout)
    return answer["hookSpecificOutput"]["additionalContext"]


def tool(machine, name, **arguments):
    client = {"name": "some-agent", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": name, "arguments": arguments}},
    ]
    sent = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
    reply = machine.hippo("mcp", stdin=sent).stdout.splitlines()[-1]
    return json.loads(reply)["result"]["content"][0]["text"]


def test_hooks_mark_the_entry_note_and_a_matching_passage(shop, mark):
    assert f"{mark}\n# Shop" in hook(shop, "session-start")
    assert f"{mark}\nCall `charge_card`" in hook(shop, "prompt", prompt="billing a customer")


def test_a_kept_mark_follows_each_change_of_the_code_or_the_note(shop, mark):
    def shown():
        return shop.hippo("recall", "billing", "customer").stdout

    shop.hippo("ingest")
    assert mark in shown() and mark in shown()
    revived = shop.project / "revived.py"
    revived.write_text("def charge_card():\n    pass\n")
    assert "Stale" not in shown()
    revived.unlink()
    assert mark in shown()
    (shop.project / "notes/Bills.md").write_text(BILLS.replace("charge_card", "take_payment"))
    assert "Stale" not in shown()


def test_commands_and_tools_mark_it_too(shop, mark):
    assert shop.hippo("context", "--task", "billing a customer").stdout.count(mark) == 2
    assert mark in shop.hippo("recall", "billing", "customer").stdout
    assert shop.json("recall", "billing", "customer")[0]["stale"] == mark
    assert shop.hippo("catalog", "show", "Bills").stdout.startswith(mark)
    assert mark in tool(shop, "recall", query="billing customer")
    assert mark in tool(shop, "context")
    assert mark in tool(shop, "read_note", note="Bills")


def test_another_passage_of_that_note_is_not_marked(shop, mark):
    shown = shop.hippo("recall", "gateway", "timeouts").stdout
    assert "charge_card" in shown and "Stale" not in shown


def test_the_mark_counts_towards_the_budget_and_tells_only_of_what_is_shown(shop, mark):
    filler = "The shop sells tea and cups to people who like them.\n\n" * 60
    text = f"# Shop\n\nUse `charge_card`.\n\n{filler}Paper comes from `print_invoice`.\n"
    shop.write("notes/START HERE.md", text)
    drop_invoices(shop)
    [context] = shop.json("context", "--budget", "300")
    assert mark in context["text"] and "print_invoice" not in context["text"]
    assert len(context["text"]) <= 300 * 4
    page = tool(shop, "read_note", note="START HERE", budget=100)
    body = page.partition("START HERE.md\n")[2].rpartition("\n(It goes on")[0]
    assert body.startswith(mark) and len(body) <= 100 * 4


def test_with_no_passage_nobody_is_asked(shop, install):
    source = "@hookimpl\ndef hippo_drift():\n    raise ValueError('was asked')"
    install("nosy", source)
    assert "was asked" not in shop.hippo("recall", "pelican").stderr
    assert "was asked" in shop.hippo("recall", "cents").stderr


def drift_row(machine):
    return next(row for row in machine.json("doctor") if row["check"] == "drift")


def test_doctor_warns_of_drift_and_still_passes(shop, mark):
    row = drift_row(shop)
    assert row["status"] == "warn"
    assert "1 stale name on 2 lines" in row["detail"] and "`hippo drift`" in row["detail"]
    shop.hippo("drift", "--fix")
    assert drift_row(shop)["status"] == "ok"


def test_doctor_keeps_no_cache(shop, mark):
    assert drift_row(shop)["status"] == "warn"
    assert not list(shop.hippo_home.glob("derived/drift-*"))


def test_ingest_reads_the_past_for_hooks(shop, mark):
    assert not shop.hippo("ingest", cwd=shop.home).stderr
    assert list(shop.hippo_home.glob("derived/drift-*/*"))


def test_the_dashboard_lists_it_as_text(shop, mark, dashboard):
    board = dashboard()
    assert 'href="/drift"' in board.get("/")
    page = board.get("/drift")
    assert "<code>take_payment</code>" in page and 'href="/notes/notes/Bills.md"' in page
    assert "&lt;b&gt;payments" in page
    shop.hippo("drift", "--fix")
    assert "No drift" in board.get("/drift")


def test_the_page_links_a_document(shop, mark, dashboard):
    shop.write("CLAUDE.md", BILLS)
    shop.hippo("config", "set", "documents", '["CLAUDE.md"]')
    assert 'href="/notes/CLAUDE.md"' in dashboard().get("/drift")


def test_the_page_says_when_there_is_no_repository(shop, dashboard):
    assert "no git repository" in dashboard().get("/drift")
