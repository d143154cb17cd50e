"""Choosing sessions by their work, showing it, and what is kept of it."""

import json

import pytest

from support.read_only import read_only
from support.working import VOUCHERS, commit, listed, runs, work, writes

PULL = "https://github.com/acme/shop/pull/31"


@pytest.fixture
def history(repo):
    first = repo.transcript("vouchers").human("Add vouchers.")
    runs(first, "git checkout main", "Switched to branch 'main'")
    writes(first, "src/vouchers.py").agent("Done.", gitBranch="feature/vouchers")
    runs(first, "gh pr create --fill", PULL)
    second = repo.transcript("menu", start="2026-03-14T10:00:00Z").human("Write the menu.")
    runs(writes(second, "src-old/café.md", "Soup\n"), "git switch -c menu")
    runs(second, "gh pr create --fill", f"{PULL}0")
    writes(repo.transcript("other", cwd=repo.root / "website"), "src/vouchers.py", "pass\n")
    commit(repo, {"src/vouchers.py": VOUCHERS})
    repo.hippo("ingest")
    return repo


def test_a_file_is_named_from_where_one_stands(history):
    source = history.project / "src"
    history.git("worktree", "add", "../tree")
    for typed, cwd in (
        ("src/vouchers.py", None),
        ("./src/", None),
        ("vouchers.py", source),
        ("src/vouchers.py", source),
        (".", source),
        (source, history.home),
        ("src", history.root / "tree"),
    ):
        assert list(listed(history, "--file", typed, cwd=cwd)) == ["vouchers"], typed
    assert list(listed(history, "--file", "src-old/cafe\u0301.md")) == ["menu"]
    assert set(listed(history, "--file", "src", cwd=history.home)) == {"vouchers", "other"}
    assert not listed(history, "--file", "src/vouch")


def test_any_branch_that_it_was_on(history):
    for branch, id in (("main", "vouchers"), ("feature/vouchers", "vouchers"), ("menu", "menu")):
        assert list(listed(history, "--branch", branch)) == [id]
    assert not listed(history, "--branch", "feature")


def test_a_pull_request_by_number_or_url(history):
    for typed in ("31", "#31", PULL, f"{PULL}/files?w=1", "GitHub.com/Acme/shop/pull/31"):
        assert list(listed(history, "--pr", typed, "--limit", "1")) == ["vouchers"]
    assert not listed(history, "--pr", PULL.replace("shop", "website"))
    assert "number or URL" in history.hippo("sessions", "--pr", "latest", code=2).stderr
    assert "no sessions match" in history.hippo("sessions", "--pr", "3").stderr


def test_people_see_the_work(history):
    history.hippo("sessions")
    assert not (history.hippo_home / "derived/work-1").exists()
    heading, row = history.hippo("sessions", "--pr", "31").stdout.splitlines()
    assert heading.split()[-5:] == ["FILES", "COMMITS", "PR", "LANDED", "TASK"]
    assert row.split()[-6:] == ["1", "-", "#31", "yes", "Add", "vouchers."]
    assert len(history.hippo("sessions", "--work").stdout.splitlines()) == 4
    shown = history.hippo("show", "session", "vouchers").stdout
    assert f"  files: src/vouchers.py\n  pull requests: {PULL}\n  landed: yes\n" in shown


def kept(machine):
    return b"".join(file.read_bytes() for file in machine.hippo_home.glob("derived/work-*/*"))


def test_a_limit_spares_the_other_sessions(history):
    assert list(listed(history, "--limit", "1")) == ["menu"]
    assert b"pull/310" in kept(history)
    assert b'pull/31"' not in kept(history)


def test_forgetting_erases_what_was_derived(history):
    listed(history)
    assert b"pull/310" in kept(history)
    history.hippo("forget", "--session", "menu")
    assert b"pull/310" not in kept(history)
    assert b"src-old" not in kept(history)
    assert listed(history)["vouchers"]["landed"] is True


@pytest.mark.parametrize("was_asked", [False, True])
def test_a_read_only_home_gives_todays_answer(history, was_asked):
    if was_asked:
        assert listed(history)["menu"]["landed"] is False
    commit(history, {"src-old/café.md": "Soup\n"})
    with read_only(history) as hippo:
        ran = hippo("sessions", "--branch", "menu", "--json")
    assert (json.loads(ran.stdout)["landed"], ran.stderr) == (True, "")


def test_a_damaged_file_is_made_again(history):
    before = listed(history)
    for file in history.hippo_home.glob("derived/work-1/*"):
        file.write_bytes(b"damaged" * 999)
    assert listed(history) == listed(history) == before
    assert b"damaged" not in kept(history)


def test_only_new_commits_are_read_again(repo):
    writes(repo.transcript("s1"), "src/vouchers.py")
    commit(repo, {"old.txt": "read once\n"})
    assert work(repo)["landed"] is False
    tree = repo.git("rev-parse", "HEAD^{tree}").stdout.strip()
    commit(repo, {"new.txt": "read once\n"})
    assert listed(repo)["s1"]["landed"] is False
    commit(repo, {"later.txt": "unrelated\n"})
    # To read the earlier commits again would now leave a doubt.
    (repo.project / ".git/objects" / tree[:2] / tree[2:]).unlink()
    assert listed(repo)["s1"]["landed"] is False
    for file in repo.hippo_home.glob("derived/work-1/*"):
        file.unlink()
    assert listed(repo)["s1"]["landed"] is None
