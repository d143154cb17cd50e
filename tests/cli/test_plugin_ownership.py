"""A stranger's plugin owns its settings and its stored data, as hippo's own do."""

import json
import shutil
import zipfile

from hippo_core.app import Hippo
from hippo_core.history import erase_text

SETTINGS = """
    from hippo_core.settings import COUNT, NOTE, MachineSettings, Setting, TeamSettings

    class Mine(MachineSettings):
        pager_minutes = Setting(5, COUNT, "How long to wait.")

    class Ours(TeamSettings):
        rota_note = Setting(None, NOTE, "Who is on call.")

    @hookimpl
    def hippo_settings(): return [Mine, Ours]

    @hookimpl
    def hippo_opening(app, workspace):
        assert workspace.settings.rota_note == Ours.of(workspace).rota_note
        return f"Wait {Mine.of(app).pager_minutes} min; see {Ours.of(workspace).rota_note}."
"""
DATA = """
    from hippo_core.stored_data import StoredData, clean_file

    class Pages(StoredData):
        personal = ("pages/", "thumbnails/")
        rebuildable = ("thumbnails/",)
        rebuildable_in_home = ("pager/cache",)

        def erase_sessions(self, app, sessions):
            for session in sessions:
                (app.home / "pager" / session).unlink()

        def erase_text(self, app, clean):
            for workspace in app.all_workspaces():
                clean_file(workspace.store, ".hippo/pages/last", clean)

        def relocate(self, home, moves):
            moves.in_json_file(home / "pager/projects.json")

    @hookimpl
    def hippo_stored_data(): return [Pages()]
"""


def test_a_plugins_settings_come_and_go_with_it(shop, install):
    installed = install("pager", SETTINGS)
    assert "Wait 5 min; see None." in shop.hippo("context").stdout
    shop.hippo("config", "set", "pager_minutes", "9")
    assert "hippo.toml" in shop.hippo("config", "set", "rota_note", "./notes/On call.md").stdout
    assert "Wait 9 min; see notes/On call.md." in shop.hippo("context").stdout
    assert shop.json("config", "show")[0]["pager_minutes"] == 9
    assert "a whole number" in shop.hippo("config", "set", "pager_minutes", "x", code=1).stderr

    shutil.rmtree(installed)
    ran = shop.hippo("config", "show")
    assert "pager_minutes" not in ran.stdout and "unknown key 'pager_minutes'" in ran.stderr
    for key in ("pager_minutes", "rota_note"):
        shop.hippo("config", "unset", key)
    assert shop.hippo("config", "show").stderr == ""


def test_a_clone_cannot_give_a_plugins_machine_setting(shop, install):
    install("pager", SETTINGS)
    shop.write(".hippo/hippo.toml", shop.read(".hippo/hippo.toml") + "pager_minutes = 1\n")
    ran = shop.hippo("context")
    assert "Wait 5 min" in ran.stdout and "unknown key 'pager_minutes'" in ran.stderr


def test_a_setting_that_two_plugins_declare_names_both(shop, install):
    install("pager", SETTINGS)
    install("siren", SETTINGS)
    clash = "pager and siren both declare the setting pager_minutes"
    assert clash in shop.hippo("config", "show").stderr


def test_forgetting_reaches_a_plugins_data_or_fails_so_that_it_can_be_repeated(shop, install):
    install("pager", DATA)
    shop.transcript("s1").human("The code is k9x7-walrus")
    shop.hippo("ingest")
    failed = shop.hippo("forget", "--session", "s1", code=1)
    assert "the plugin pager failed" in failed.stderr
    kept = shop.hippo_home / "pager/s1"
    kept.parent.mkdir()
    kept.touch()
    shop.hippo("forget", "--session", "s1")
    assert not kept.exists() and shop.json("sessions") == []


def test_forgetting_waits_for_a_broken_plugin_that_stores_data(shop, install):
    shop.transcript("s1").human("Hello there")
    shop.hippo("ingest")
    install("pager", f"    import absent{DATA}")
    assert "the plugin pager failed" in shop.hippo("forget", "--session", "s1", code=1).stderr
    assert len(shop.json("sessions")) == 1


def test_an_erased_text_leaves_a_plugins_data(shop, install, monkeypatch):
    monkeypatch.syspath_prepend(install("pager", DATA).parent)
    shop.write(".hippo/pages/last", "The code is k9x7.")
    erase_text(Hippo(), lambda text: text.replace("k9x7", "[redacted]"))
    assert shop.read(".hippo/pages/last") == "The code is [redacted]."


def test_a_plugins_data_stays_out_of_git_and_follows_a_backup(shop, install):
    install("pager", DATA)
    shop.hippo("init")
    assert "pages/" in shop.read(".hippo/.gitignore").split()
    shop.write(".hippo/pages/last", "kept")
    shop.write(".hippo/thumbnails/last", "rebuilt")
    (shop.hippo_home / "pager/cache").mkdir(parents=True)
    (shop.hippo_home / "pager/cache/one").touch()
    projects = shop.hippo_home / "pager/projects.json"
    projects.write_text(json.dumps([str(shop.project)]))
    file, moved = shop.root / "backup.zip", shop.root / "moved"
    shop.hippo("backup", file)
    with zipfile.ZipFile(file) as backup:
        assert not [name for name in backup.namelist() if "thumbnails" in name or "cache" in name]

    shutil.rmtree(shop.hippo_home)
    shutil.copytree(shop.project, moved, ignore=shutil.ignore_patterns("pages"))
    shop.hippo("restore", file, "--moved", shop.project, moved)
    assert (moved / ".hippo/pages/last").read_text() == "kept"
    assert json.loads(projects.read_text()) == [str(moved)]


def test_a_plugin_whose_data_is_unknown_leaves_no_other_file_open_to_git(machine, install):
    install("pager", DATA.replace('("pages/", "thumbnails/")', '"pages/"'))
    ran = machine.hippo("init")
    assert "not one string" in ran.stderr and "is ready" not in ran.stdout
    assert {"local/", "sessions/", "reports/"} <= set(machine.read(".hippo/.gitignore").split())


def test_an_erased_text_leaves_the_schedules_log_and_spares_an_unrelated_log(shop):
    log = shop.hippo_home / "schedule/run.log"
    log.parent.mkdir()
    log.write_text("sleep: filed k9x7")
    shop.hippo("log")
    shop.write("notes/Session log.md", shop.read("notes/Session log.md") + "My own line.\n")
    erase_text(Hippo(), lambda text: text.replace("k9x7", "[redacted]"))
    assert log.read_text() == "sleep: filed [redacted]"
    assert "My own line." in shop.read("notes/Session log.md")
