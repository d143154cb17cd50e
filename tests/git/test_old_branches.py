"""Personal files stay out of git on a branch that has none of hippo's rules."""

import pytest

from support.branching import commit


def start(machine, folder=""):
    machine.git("init", "-qb", "main")
    commit(machine)
    machine.git("branch", "old")
    machine.project /= folder
    machine.project.mkdir(parents=True, exist_ok=True)
    machine.hippo("init", "--notes-dir", "my [notes]")
    machine.hippo("facts", "init")
    commit(machine)


def staged_on_the_old_branch(machine, top):
    machine.hippo("remember", "The cache omits the locale")
    machine.hippo("session", "end", "--session", "s1", "--handoff", "-", stdin="Half done.")
    for command in (("catalog", "build"), ("log",), ("dream", "--offline")):
        machine.hippo(*command)
    machine.write("my [notes]/.hippo-0123456789ab.tmp", "A draft")
    machine.write("my [notes]/inbox/told.md", "Plain text")
    (machine.project / "my [notes]/inbox/.gitignore").unlink(missing_ok=True)
    commit(machine)
    machine.git("checkout", "-q", "old", cwd=top)
    machine.git("add", "-A", cwd=top)
    assert machine.read("my [notes]/Session log.md")
    return machine.git("diff", "--cached", "--name-only", cwd=top).stdout


@pytest.mark.parametrize("folder", ["", "team/brain ü*"])
@pytest.mark.parametrize("place", ["original", "clone", "worktree"])
def test_nothing_personal_is_staged(machine, folder, place):
    top = machine.project
    start(machine, folder)
    if place != "original":
        top = machine.root / place
        way = ["clone", machine.root / "shop"] if place == "clone" else ["worktree", "add"]
        machine.git(*way, top)
        machine.project = top / folder
        machine.env["HIPPO_WORKSPACE"] = str(machine.project)
    assert staged_on_the_old_branch(machine, top) == ""


def test_peoples_own_lines_stay_and_lost_ones_return(machine):
    start(machine)
    own = machine.home / "ignored"
    own.write_bytes(b"# caf\xe9\r\n*.log")
    exclude = machine.project / ".git/info/exclude"
    exclude.unlink()
    exclude.symlink_to(own)
    assert "a branch from before" in machine.hippo("doctor", code=None).stdout
    assert staged_on_the_old_branch(machine, machine.project) == ""
    assert own.read_bytes().startswith(b"# caf\xe9\r\n*.log\r\n#")


def test_a_new_plugins_files_and_a_moved_log_are_ignored_too(machine, install):
    start(machine)
    machine.hippo("context")
    source = """
        from hippo_core.stored_data import StoredData
        HIPPO_API = 1
        class Pages(StoredData):
            personal = ("pages/",)
        @hookimpl
        def hippo_stored_data():
            return [Pages()]
    """
    install("pages", source)
    machine.hippo("context")
    machine.git("check-ignore", ".hippo/pages/a")
    machine.hippo("config", "set", "log_path", "Diary.md")
    machine.hippo("log")
    machine.git("check-ignore", "Diary.md")


def test_a_git_folder_that_cannot_be_written_stops_no_command(shop):
    shop.git("init", "--template=")
    shop.write(".git/info", "A file where the folder belongs")
    assert shop.hippo("context").stderr == ""
