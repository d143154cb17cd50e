"""Doctor's `git` row."""

import re

import pytest


def git_row(machine):
    [row] = [row for row in machine.json("doctor", code=None) if row["check"] == "git"]
    return row


@pytest.fixture(params=["top", "subfolder", "worktree"])
def placed(request, machine):
    """A workspace in each of the places that it can have in a repository."""
    machine.git("init")
    machine.git("commit", "--allow-empty", "-m", "Start")
    if request.param == "subfolder":
        machine.project /= "team/brain ü"
        machine.project.mkdir(parents=True)
    elif request.param == "worktree":
        machine.git("worktree", "add", machine.root / "fix")
        machine.project = machine.root / "fix"
    machine.hippo("init", "--notes-dir", "my [notes]")
    return machine


def test_outside_a_repository_all_is_well(shop):
    assert git_row(shop)["status"] == "ok"


def test_a_new_repository_is_well(shop):
    shop.git("init")
    assert git_row(shop)["status"] == "ok"


def test_the_named_commands_untrack_personal_files_and_keep_them(placed):
    personal = [".hippo/sessions/s1.json", "my [notes]/Session log.md"]
    for path in [*personal, "my n/Session log.md"]:
        placed.write(path, "{}")
    placed.git("add", "-f", ".")
    placed.git("commit", "-m", "Everything")
    row = git_row(placed)
    assert row["status"] == "warn"

    placed.git("config", "user.name", "Dev")
    placed.git("config", "user.email", "dev@example.com")
    for command in re.findall("`(.+?)`", row["detail"]):
        placed.run("sh", "-c", command)
    assert git_row(placed)["status"] == "ok"
    assert placed.git("status", "--porcelain").stdout == ""
    assert "my n/Session log.md" in placed.git("ls-files").stdout
    assert [placed.read(path) for path in personal] == ["{}", "{}"]


def test_init_mends_missing_rules(placed):
    placed.write(".hippo/.gitignore", "\ufeffsessions/\r\n")
    placed.write(".gitignore", "")
    row = git_row(placed)
    assert row["status"] == "warn"
    assert all(text in row["detail"] for text in (".hippo/reports/", "Session log", "hippo init"))
    assert "sessions" not in row["detail"]
    placed.hippo("init")
    assert git_row(placed)["status"] == "ok"


def test_rules_count_wherever_git_reads_them(placed):
    placed.write(".hippo/.gitignore", "")
    placed.write(".gitignore", "")
    (placed.root / "shop/.git/info/exclude").write_text(".hippo/\n")
    (placed.home / "ignore").write_text("Session*.md\n")
    placed.git("config", "--global", "core.excludesFile", "~/ignore")
    assert git_row(placed)["status"] == "ok"


def test_a_rule_that_is_undone_does_not_count(shop):
    shop.git("init")
    shop.write("notes/.gitignore", "!*.md\n")
    assert "does not ignore notes/Session log.md" in git_row(shop)["detail"]


@pytest.mark.parametrize("index", [b"", b"not an index at all", b"DIRC\0\0\0\2\0\0\0\5short"])
def test_a_damaged_repository_is_a_warning(shop, index):
    shop.git("init")
    shop.write(".git/index", index)
    row = git_row(shop)
    assert row["status"] == "warn"
    assert "git status" in row["detail"]
