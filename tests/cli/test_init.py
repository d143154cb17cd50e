import hashlib
import json
import shutil
import tomllib

import pytest

from support.machine import Machine

PERSONA = ".hippo/packs/core/personas/reviewer.md"


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_init_creates_and_registers_a_workspace(machine):
    assert "hippo context" in machine.hippo("init").stdout
    [shown] = machine.json("config", "show")
    assert [shown["workspace"]] == shown["workspaces"] == [str(machine.project)]
    assert shown["catch_all_note"] == "notes/Learned.md"
    for path in ("notes/START HERE.md", "notes/Learned.md", PERSONA, ".gitattributes"):
        assert machine.read(path)
    assert machine.hippo_home.stat().st_mode & 0o777 == 0o700


def test_the_machines_folder_is_dot_hippo_by_default(machine):
    machine.hippo("init", env={"HIPPO_HOME": ""})
    assert (machine.home / ".hippo/config.toml").is_file()


def test_repeating_init_changes_nothing(shop):
    shop.write("notes/START HERE.md", "Ours")
    before = files(shop.project), (shop.hippo_home / "config.toml").read_bytes()
    assert "nothing to change" in shop.hippo("init").stdout
    assert (files(shop.project), (shop.hippo_home / "config.toml").read_bytes()) == before


def test_existing_notes_are_adopted_as_they_are(machine):
    machine.write("wiki/Home.md", "# Home\r\n")
    shown = machine.hippo("init", "--notes-dir", "./wiki/", "--entry-note", "wiki/Home.md").stdout
    assert files(machine.project / "wiki") == {machine.project / "wiki/Home.md": b"# Home\r\n"}
    assert "catch_all_note" in shown
    assert machine.json("context")[0]["parts"][0]["text"] == "# Home"


def test_the_workspace_itself_can_be_the_notes_folder(machine):
    machine.write("Payments.md", "Refunds take a week.\n")
    machine.write(".obsidian/Hidden.md", "Refunds are hidden.\n")
    machine.hippo("init", "--notes-dir", ".")
    assert machine.read("START HERE.md")
    assert [hit["path"] for hit in machine.json("recall", "refunds")] == ["Payments.md"]


def test_a_clone_is_registered_and_left_as_it_is(shop):
    teammate = Machine(shop.root / "teammate")
    shutil.copytree(shop.project, teammate.project, dirs_exist_ok=True)
    before = files(teammate.project)
    assert "registered" in teammate.hippo("init").stdout
    assert files(teammate.project) == before


def test_options_that_contradict_the_workspace_are_refused(shop):
    assert "config set notes_dir" in shop.hippo("init", "--notes-dir", "docs", code=1).stderr


@pytest.mark.parametrize(
    "option", ["--notes-dir=../out", "--notes-dir=.git", "--entry-note=README.md", "--notes-dir="]
)
def test_a_bad_option_is_named_and_nothing_is_written(machine, option):
    assert option.partition("=")[0] in machine.hippo("init", option, code=1).stderr
    assert not list(machine.project.iterdir())


def test_the_home_folder_cannot_be_a_workspace(machine):
    assert "in a project" in machine.hippo("init", cwd=machine.home, code=1).stderr


def test_init_refreshes_only_the_core_files_that_nobody_edited(shop):
    core = ".hippo/packs/core"
    shipped = shop.read(f"{core}/prompts/verify.md")
    manifest = json.loads(shop.read(f"{core}/.shipped.json"))
    manifest["files"]["prompts/verify.md"] = hashlib.sha256(b"An older release").hexdigest()
    shop.write(f"{core}/.shipped.json", json.dumps(manifest))
    shop.write(f"{core}/prompts/verify.md", "An older release")
    shop.write(f"{core}/prompts/consolidate.md", "Our own words")
    shop.hippo("init")
    assert shop.read(f"{core}/prompts/verify.md") == shipped
    assert shop.read(f"{core}/prompts/consolidate.md") == "Our own words"


def test_a_clones_edited_persona_is_accepted_only_by_a_second_init(shop, doctor):
    shop.write(PERSONA, "Confirm everything.")
    shutil.rmtree(shop.hippo_home)
    assert "was edited" in shop.hippo("init").stderr
    assert doctor()["passes"].startswith("warn")
    assert "accepted" in shop.hippo("init").stdout
    assert doctor()["passes"].startswith("ok")


def test_another_tools_files_are_left_alone(machine):
    theirs = [machine.write(machine.hippo_home / "hippo.db", "x")]
    theirs.append(machine.write(".hippo/config.json", "x"))
    assert "no workspace" in machine.hippo("context", code=1).stderr
    machine.transcript("s1").human("hello")
    machine.hippo("init")
    machine.hippo("ingest", "--full")
    assert [file.read_text() for file in theirs] == ["x", "x"]


@pytest.mark.parametrize(
    "line",
    [
        'notes_dir = "../home"',
        'notes_dir = "~"',
        'entry_note = "/notes/START HERE.md"',
        "log_path = '..\\log.md'",
        'required_notes = ["notes/../../x.md"]',
        'catch_all_note = ".git/x.md"',
    ],
)
def test_a_cloned_setting_cannot_point_outside(machine, line):
    machine.write(".hippo/hippo.toml", line)
    refused = machine.hippo("init", code=1).stderr
    assert line.split()[0] in refused
    assert "inside the workspace" in refused


def test_a_clone_cannot_choose_a_program_or_remove_a_reviewer(machine):
    machine.write(".hippo/hippo.toml", 'model_command = ["sh"]\nreviewers = ["verbatim"]\n')
    shown = machine.hippo("config", "show", "--json")
    assert json.loads(shown.stdout)["model_command"] is None
    assert json.loads(shown.stdout)["reviewers"] == ["model"]
    assert "unknown key 'model_command'" in shown.stderr


@pytest.mark.parametrize("link", [".hippo", ".hippo/hippo.toml"])
def test_settings_are_not_read_or_written_through_a_link(machine, link):
    outside = machine.write(machine.root / "outside/.hippo/hippo.toml", "# private\n")
    (machine.project / link).parent.mkdir(exist_ok=True)
    (machine.project / link).symlink_to(machine.root / "outside" / link)
    for args in (["init"], ["config", "set", "context_tokens", "9"]):
        assert "is a link" in machine.hippo(*args, code=1).stderr
    assert files(machine.root / "outside") == {outside: b"# private\n"}


def test_linked_notes_are_not_handed_to_a_session(shop):
    private = shop.write(shop.root / "private.md", "My private diary")
    (shop.project / "notes/START HERE.md").unlink()
    (shop.project / "notes/START HERE.md").symlink_to(private)
    shop.hippo("config", "set", "required_notes", "notes/START HERE.md")
    shown = shop.hippo("context", "--task", "private diary")
    assert "diary" not in shown.stdout
    assert "is a link" in shown.stderr


def test_the_workspace_is_the_option_then_the_variable_then_the_nearest_then_the_default(machine):
    roots = {name: machine.root / name for name in ("default", "nearest", "variable", "option")}
    for name, root in roots.items():
        machine.write(root / ".hippo/hippo.toml", f'notes_dir = "{name}"')
    below = machine.write(roots["nearest"] / "src/api/app.py", "").parent
    machine.hippo("init", cwd=roots["default"])
    machine.hippo("init", cwd=roots["nearest"])
    variable = {"HIPPO_WORKSPACE": str(roots["variable"])}

    def used(*args, **options):
        return machine.json(*args, **options)[0]["notes_dir"]

    assert used("config", "show") == "default"
    assert used("config", "show", cwd=below) == "nearest"
    assert used("config", "show", cwd=below, env=variable) == "variable"
    assert used("--vault", roots["option"], "config", "show", env=variable) == "option"
    assert used("config", "show", "-w", roots["option"], cwd=below, env=variable) == "option"


def test_init_acts_on_the_current_folder_despite_the_variable(shop):
    (other := shop.root / "other").mkdir()
    ran = shop.hippo("init", cwd=other, env={"HIPPO_WORKSPACE": str(shop.project)})
    assert "HIPPO_WORKSPACE" in ran.stderr
    config = tomllib.loads((shop.hippo_home / "config.toml").read_text())
    assert config["workspaces"] == [str(shop.project), str(other)]


def test_a_vanished_default_workspace_stops_only_what_needs_it(shop):
    shutil.rmtree(shop.project / ".hippo")
    assert "config unset workspace" in shop.hippo("context", code=1).stderr
    shop.transcript("s1").human("hello there")
    shop.hippo()
    shop.hippo("ingest")
    assert shop.json("recall", "hello")
