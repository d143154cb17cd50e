"""What a hook's failure means, and hooks that plugins declare themselves."""

import json

import pytest

from hippo_core.app import Hippo
from hippo_core.metering import CapReachedError
from hippo_core.models import Request

DIARY = """
    from hippo_core.workspace import Reserved

    @hookimpl
    def hippo_reserved_paths(workspace):
        return [Reserved(name) for name in (workspace.root / "diary.txt").read_text().split()]
"""
TICKETS = """
    from hippo_core.recallable import Item

    class Tickets:
        name = "tickets"
        def frequencies(self, terms): return 1, {term: 1 for term in terms if term == "kiosk"}
        def search(self, weights, *, require, limit): return [Item("ticket", "T-41", "kiosk down")]
        def foremost(self, limit): return []
        def delivered(self, items): pass

    @hookimpl
    def hippo_recallables(): return [Tickets()]
"""
ROTA = """
    import sys
    from hippo_core.providers import OnFailure, hookspec

    @hookspec(str, OnFailure.WARN)
    def rota_names(day): ...

    @hookimpl
    def hippo_hookspecs(): return [sys.modules[__name__]]

    @hookimpl
    def hippo_opening(app): return ", ".join(app.plugins.call(rota_names, "Monday"))
"""


def errors(machine):
    return {row["name"]: row["error"] for row in machine.json("plugins") if row["error"]}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("@hookimpl\ndef hippo_opening(): raise OSError('no rota')", "no rota"),
        ("@hookimpl\ndef hippo_opening(): return [3]", "must return str"),
        ("@hookimpl\ndef hippo_opening(day): return []", "'day'"),
        ("@hookimpl(wrapper=True)\ndef hippo_opening(): return (yield)[:0]", "is a wrapper"),
        ("import absent\n@hookimpl\ndef hippo_opening(): return []", "absent"),
    ],
)
def test_a_failure_is_named_and_costs_no_other_plugin_its_answer(shop, install, source, cause):
    install("faulty", source)
    install("freeze", "@hookimpl\ndef hippo_opening(): return 'Deploys are frozen.'")
    ran = shop.hippo("context")
    assert "\nDeploys are frozen.\n" in ran.stdout
    assert "the plugin faulty failed" in ran.stderr and cause in ran.stderr


def test_a_broken_plugin_is_not_mentioned_where_it_has_no_part(shop, install):
    install("faulty", "import absent\n@hookimpl\ndef hippo_models(): return []")
    assert shop.hippo("recall", "retries").stderr == ""


def test_plugins_answer_by_name_between_the_first_and_the_last(shop, install):
    for name, option in (("a", "trylast=True"), ("c", ""), ("b", ""), ("d", "tryfirst=True")):
        install(name, f"@hookimpl({option})\ndef hippo_opening(): return 'Line {name}'")
    parts = shop.json("context")[0]["parts"]
    assert [part["ref"] for part in parts if part["kind"] == "plugin"] == ["d", "b", "c", "a"]


@pytest.mark.parametrize("breaks_on_import", [False, True])
def test_no_note_is_read_while_reserved_paths_are_unknown(shop, install, hook, breaks_on_import):
    install("diary", f"    import absent{DIARY}" if breaks_on_import else DIARY)
    shop.write("notes/private/Salaries.md", "The payroll ledger says KEPT-APART.\n")
    shop.transcript("old").human("Fix the payroll ledger in [[Salaries]]").agent("It is fixed.")
    model = shop.script_model()
    shop.hippo("ingest")
    for command in (["recall", "payroll ledger"], ["context", "--task", "payroll ledger"]):
        ran = shop.hippo(*command)
        assert "KEPT-APART" not in ran.stdout and "the plugin diary failed" in ran.stderr
        assert "Fix the payroll ledger" in ran.stdout, "history needs no note"
    assert "KEPT-APART" not in hook("prompt", prompt="payroll ledger salaries")
    assert "Your hippo session" in hook("session-start")
    assert "the plugin diary failed" in shop.hippo("dream", code=2).stderr
    assert model.calls == []
    assert "the plugin diary failed" in shop.hippo("check", code=1).stderr


def test_nothing_is_ingested_past_exclude_while_checkouts_are_unknown(shop, install, worktree):
    shop.hippo("config", "set", "exclude", shop.project)
    shop.transcript("s1", cwd=worktree).human("A private matter")
    install("vcs", "@hookimpl\ndef hippo_checkout(path): raise OSError('locked')")
    assert "the plugin vcs failed" in shop.hippo("ingest", code=1).stderr
    assert shop.json("sessions") == []


def test_a_plugins_records_are_searched_under_its_own_name(shop, install):
    install("tickets", TICKETS)
    for options in ([], ["--in", "tickets"]):
        assert [hit["id"] for hit in shop.json("recall", "kiosk", *options)] == ["T-41"]
    assert shop.json("recall", "kiosk", "--in", "notes") == []
    assert "tickets" in shop.hippo("recall", "kiosk", "--in", "tikets", code=2).stderr


def test_a_plugin_declares_a_hook_that_another_implements(shop, install):
    install("night", "@hookimpl\ndef rota_names(day): return [f'night shift on {day}']")
    assert "unknown hook 'rota_names'" in errors(shop)["night"]
    install("late", "@hookimpl(optionalhook=True)\ndef rota_names(): return ['late shift']")
    assert list(errors(shop)) == ["night"]
    install("rota", ROTA)
    assert errors(shop) == {}
    assert "late shift, night shift on Monday" in shop.hippo("context").stdout
    install("wrong", "@hookimpl\ndef rota_names(month): return []")
    assert "month" in errors(shop)["wrong"]


def test_what_a_plugin_sends_to_the_model_is_redacted_and_counted(shop):
    model = shop.script_model({"reply": "ok"})
    shop.hippo("config", "set", "max_model_calls", "1")
    app, key = Hippo(), "ghp_" + "aB3dE6gH9" * 4
    assert app.model().complete(Request(key, f"Use {key}")).text.strip() == "ok"
    assert key not in json.dumps(model.calls) and "[redacted:" in model.calls[0]["prompt"]
    assert app.meter.calls == 1 and app.meter.tokens_today() == app.meter.tokens > 0
    with pytest.raises(CapReachedError):
        app.model(reviewing=True).complete(Request("Judge.", "This."))


def test_a_guard_that_is_imported_from_elsewhere_also_fails_closed(shop, install):
    install("diary", "from absent import hippo_reserved_paths")
    ran = shop.hippo("recall", "retries")
    assert "Retries" not in ran.stdout and "the plugin diary failed" in ran.stderr


def test_records_that_cannot_be_searched_cost_a_search_only_themselves(shop, install, hook):
    install("tickets", TICKETS.replace("return 1, {", "return 1 / 0, {"))
    ran = shop.hippo("recall", "retries")
    assert "Retries" in ran.stdout and "the plugin tickets failed" in ran.stderr
    assert "Retries" in hook("prompt", prompt="payments retries attempts")


def test_what_a_plugin_tells_an_agent_is_redacted(shop, install, hook):
    key = "ghp_" + "aB3dE6gH9" * 4
    install("chatty", f"@hookimpl\ndef hippo_agent_context(): return 'Use {key}'")
    told = hook("session-start")
    assert "Start here" in told and "Use [redacted:" in told and key not in told
