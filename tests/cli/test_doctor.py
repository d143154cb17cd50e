import json
import shutil


def not_ok(rows):
    return {check: row for check, row in rows.items() if not row.startswith("ok")}


def test_a_new_machine_has_nothing_to_mend_and_is_not_written_to(machine, doctor):
    assert not_ok(doctor()) == {}
    assert not list(machine.home.iterdir())


def test_a_new_workspace_lacks_only_hooks_and_a_model(shop, doctor):
    rows = doctor()
    assert {"settings", "plugins", "notes", "index", "transcripts"} < rows.keys()
    assert {"dream", "receipts", "git"} < rows.keys()
    assert not_ok(rows).keys() == {"hooks", "model"}
    shop.hippo("hooks", "install")
    model = shop.script_model()
    assert not_ok(doctor()) == {}
    assert model.calls == []


def test_model_makes_one_call_and_judges_the_reply(shop, doctor):
    model = shop.script_model({"reply": '{"ok": true}'})
    assert doctor("--model")["model"].endswith("it answers")
    assert len(model.calls) == 1
    model.script({"reply": "Not logged in"})
    assert "Not logged in" in doctor("--model", code=1)["model"]


def test_a_chosen_model_that_cannot_run_is_a_problem(shop, doctor):
    shop.hippo("config", "set", "model_command", "absent-program")
    assert "absent-program" in doctor(code=1)["model"]


def test_unread_transcripts_warn_until_they_are_ingested(machine, doctor):
    machine.transcript("s1").human("Hello")
    assert doctor()["transcripts"] == "warn: 1 of 1 have unread turns; run `hippo ingest`"
    machine.hippo("ingest")
    rows = doctor()
    assert not_ok(rows) == {}
    assert "the newest from 2026-03-14 09:00" in rows["index"]


def test_broken_settings_are_one_problem_and_blame_no_plugin(shop, doctor):
    for file in (shop.project / ".hippo/hippo.toml", shop.hippo_home / "config.toml"):
        file.write_text("= nonsense")
        rows = doctor(code=1)
        assert [check for check, row in rows.items() if row.startswith("problem")] == ["settings"]
        assert str(file) in rows["settings"]


def test_a_bad_provider_setting_is_a_problem(shop, doctor):
    shop.write(shop.hippo_home / "config.toml", '[models.claude]\ntimeout = "soon"')
    assert "models.claude.timeout" in doctor(code=1)["settings"]


def test_an_unregistered_workspace_and_an_open_home_warn(shop, doctor):
    clone = shutil.copytree(shop.project, shop.root / "clone")
    shop.hippo_home.chmod(0o755)
    row = doctor(cwd=clone)["settings"]
    assert "not registered" in row
    assert "chmod 700" in row


def test_the_notes_row_names_what_keeps_notes_from_sessions(shop, doctor):
    shop.write("README.md", "# Shop")
    shop.write("notes/Payments.md", "See [[Refunds]].")
    settings = 'entry_note = "README.md"\nrequired_notes = ["Gone.md"]\ncontext_tokens = 5'
    shop.write(".hippo/hippo.toml", settings)
    row = doctor()["notes"]
    for finding in ("README.md, which is no note", "Gone.md", "budget is 5", "[[Refunds]]"):
        assert finding in row


def test_a_failed_dream_is_a_problem_and_an_overdue_one_a_warning(shop, doctor):
    shop.script_model({"reply": "Not logged in"})
    shop.transcript("s1").human("Retries are five now").edit("notes/Payments.md").agent("Done.")
    shop.hippo("dream", code=2)
    assert doctor(code=1)["dream"].startswith("problem: the last dream failed")
    shop.write(".hippo/dream-state.json", json.dumps({"last_success": "2026-03-01T00:00:00Z"}))
    assert doctor()["dream"].startswith("warn: dreaming is overdue")


def test_a_rewritten_proposal_is_a_problem(shop, doctor):
    shop.transcript("s1").human("Fix it").agent("Refunds in [[Payments]] take a week to arrive.")
    shop.hippo("dream", "--offline")
    assert doctor()["receipts"] == "ok: 1 receipt, all sound"
    [proposal] = (shop.project / ".hippo/proposals").iterdir()
    proposal.write_text(proposal.read_text().replace("a week", "a day"))
    assert "restore it from git" in doctor(code=1)["receipts"]


def test_hooks_that_claude_code_switches_off_are_not_ok(shop, doctor):
    shop.hippo("hooks", "install", "--agent", "claude-code")
    own = shop.home / ".claude/settings.json"
    own.write_text(json.dumps(json.loads(own.read_text()) | {"disableAllHooks": True}))
    assert f"{own} sets disableAllHooks" in not_ok(doctor())["hooks"]
    shop.write(".claude/settings.json", '{"disableAllHooks": false}')
    assert "hooks" not in not_ok(doctor())
    shop.write(".claude/settings.local.json", '\ufeff{"disableAllHooks": true}')
    assert "settings.local.json sets disableAllHooks" in not_ok(doctor())["hooks"]
