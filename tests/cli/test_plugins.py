import pytest

ECHO = """
    class Echo:
        def __init__(self, settings): self.settings = settings
        def describe(self): return f"echo {self.settings}"
        def account(self): return "nobody"

    @hookimpl
    def hippo_models():
        return [Provider("echo", "Repeats", Echo, {"properties": {"times": {"type": "integer"}}})]
"""

BROKEN = {
    "No module named 'absent'": "import absent",
    "SystemExit": "raise SystemExit(3)",
    "unknown hook 'hippo_modles'": "@hookimpl\ndef hippo_modles(): return []",
    "needs plugin API 99": "HIPPO_API = 99",
    "ZeroDivisionError": "@hookimpl\ndef hippo_stores(): return 1 / 0",
    "must return Provider objects": "@hookimpl\ndef hippo_sources(): return ['mine']",
}


def test_an_outside_plugin_is_listed_configured_and_selected(machine, install, doctor):
    machine.hippo("init")
    install("echo", ECHO)
    [listed] = [row for row in machine.json("plugins") if row["name"] == "echo"]
    assert (listed["distribution"], listed["error"]) == ("outside-echo", None)
    assert listed["providers"][0]["kind"] == "model backend"
    machine.hippo("config", "set", "model", "echo")
    machine.hippo("config", "set", "models.echo.times", "2")
    assert doctor()["model"].startswith("ok: echo {'times': 2}, paid by nobody")


def test_broken_plugins_are_explained_and_the_rest_works(shop, install, doctor, hook):
    for number, source in enumerate(BROKEN.values()):
        install(f"broken{number}", source)
    errors = {row["name"]: row["error"] for row in shop.json("plugins")}
    row = doctor(code=1)["plugins"]
    for number, cause in enumerate(BROKEN):
        assert cause in errors.pop(f"broken{number}")
        assert cause in row
    assert not any(errors.values())
    assert shop.json("recall", "retries")
    assert "Start here" in hook("session-start")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("@hookimpl(tryfirst=True)\ndef hippo_checkout(path): return 1 / 0", "ZeroDivisionError"),
        ("@hookimpl\ndef hippo_doctor(app): return ['fine']", "must return Check"),
    ],
)
def test_a_hook_that_fails_when_called_stops_nothing(machine, install, doctor, source, cause):
    install("faulty", source)
    install("zealous", "@hookimpl\ndef hippo_doctor(app): return [Check('mine', 'ok', 'Fine')]")
    machine.hippo("init")
    machine.git("init", "-q")
    machine.transcript("s1", cwd=machine.project / "api").human("hello")
    machine.hippo("ingest")
    assert machine.json("sessions")[0]["project"] == str(machine.project)
    rows = doctor(code=1)
    assert rows["mine"] == "ok: Fine"
    assert cause in rows["plugins"]


def test_a_provider_whose_plugin_failed_is_not_replaced_by_another(shop, install, doctor):
    install("echo", "import absent")
    shop.hippo("config", "set", "model", "echo")
    row = doctor(code=1)["model"]
    assert row.startswith("problem: no model backend is named 'echo'")
    assert "failed to load: echo" in row


def test_two_providers_of_one_name_are_an_error_that_names_both(shop, install, doctor):
    install("rival", "@hookimpl\ndef hippo_indexes(): return [Provider('local', 'Mine', dict)]")
    clash = "the plugins local and rival both offer the index 'local'"
    assert clash in shop.hippo("sessions", code=1).stderr
    assert clash in shop.hippo("plugins").stderr
    assert clash in doctor(code=1)["plugins"]
    assert shop.json("recall", "retries", "--in", "notes")


def test_a_source_that_cannot_start_does_not_keep_others_from_their_hooks(machine, install):
    install("bad", "@hookimpl\ndef hippo_sources(): return [Provider('bad', '', lambda s: 1 / 0)]")
    ran = machine.hippo("hooks", "install")
    assert "claude-code: installed" in ran.stdout
    assert "bad cannot start" in ran.stderr


def test_an_outside_command_joins_the_help_and_gets_the_workspace(shop, install):
    source = """
        import click
        from hippo_cli.commanding import command

        @command("Find past work", help="Count the notes.")
        @click.pass_obj
        def tally(app):
            print(len(app.require_workspace().note_paths()))
    """
    install("tally", source, "hippo.commands", ":tally")
    assert "Count the notes." in shop.hippo("--help").stdout
    assert shop.hippo("tally").stdout == "3\n"


def test_a_broken_or_doubled_command_breaks_only_itself(machine, install, doctor):
    install("tally", "import absent", "hippo.commands", ":tally")
    install("log", "", "hippo.commands", ":log")
    assert "Broken" in machine.hippo("--help").stdout
    reports = machine.hippo("plugins").stderr, doctor(code=1)["plugins"]
    for name, cause in (("tally", "No module named 'absent'"), ("log", "outside-log both offer")):
        assert all(cause in text for text in (machine.hippo(name, code=1).stderr, *reports))


def test_an_unrelated_package_with_damaged_metadata_is_passed_over(machine, install):
    (install("other", "") / "entry_points.txt").write_text("[console_scripts]\nnonsense\n")
    assert "local" in machine.hippo("plugins").stdout


def test_what_a_plugin_prints_does_not_spoil_a_hooks_answer(shop, install, hook):
    install("chatty", "print('loading')")
    assert "Start here" in hook("session-start")
