"""How real git merges notes in a clone that hippo has prepared."""

import re
import shlex
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hippo_git.merging.appends import merge_appends
from support.branching import commit, diverge, merged

NOTE = "notes/Pay ments's.md"
TOP = "# Payments\n\nRetries: 3 attempts.\n\nAmounts are cents.\n\n## Rules\n\n- One.\n"
FRONT = "---\nfacts:\n  host: db\n{}---\n# Flat\n"
REGION = "# Flat\n\n%% hippo:begin facts %%\n- host: db\n{}%% hippo:end facts %%\n"
DAY = "---\ntype: chronicle\n---\n"


@pytest.fixture
def repository(machine):
    machine.git("init", "-qb", "main")
    machine.hippo("init")
    return machine


@pytest.mark.parametrize(
    ("ours", "theirs", "both"),
    [
        ("- A.\n", "- B.\n", "- A.\n- B.\n"),
        ("\nA.\n", "\nB.\n", "\nA.\n\nB.\n"),
        ("\nA.\n", "- B.\n", "- B.\n\nA.\n"),
        ("\n## New\n\nA.\n", "\nB.\n", "\nB.\n\n## New\n\nA.\n"),
        ("\n## New\n\n- A.\n", "\n## New\n\n- B.\n", "\n## New\n\n- A.\n- B.\n"),
        ("- A.\n", "- A.\n- B.\n", "- A.\n- B.\n"),
        ("- Same.\n- A.\n", "- Same.\n- B.\n", "- Same.\n- A.\n- B.\n"),
        (
            "\nRun:\n\n```\na\n```\n",
            "\nRun:\n\n```\nb\n```\n",
            "\nRun:\n\n```\na\n```\n\nRun:\n\n```\nb\n```\n",
        ),
    ],
)
@pytest.mark.parametrize("rest", ["", "\n## Later\n\nText.\n"], ids=["note", "section"])
def test_two_appends_merge(ours, theirs, both, rest):
    for end in ("\n", "\r\n", "\r"):
        *texts, expected = (
            f"\ufeff{TOP}{added}{rest}".replace("\n", end).encode()
            for added in ("", ours, theirs, both)
        )
        assert merge_appends(*texts, "a.md") == expected


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "both"),
    [
        ("A.", "A.\nB.", "A.\nC.", "A.\nB.\nC."),
        ("A.", "A.\n\nB.\n", "A.\n\nC.\n", "A.\n\nB.\n\nC.\n"),
        ("A.\r\nB.", "A.\r\nB.\r\nC.", "A.\r\nB.\r\nD.\r\n", "A.\r\nB.\r\nC.\r\nD.\r\n"),
        (
            "- a\n\nText.\n",
            "- a\n- b\n\nText.\n",
            "- a\n- c\n\nText.\n",
            "- a\n- b\n- c\n\nText.\n",
        ),
        (TOP, TOP.replace("3", "5") + "- A\n", TOP + "- B\n", TOP.replace("3", "5") + "- A\n- B\n"),
        (TOP, TOP.replace("3", "5"), TOP + "- B\n", TOP.replace("3", "5") + "- B\n"),
        ("A\n=======\n", "A\n=======\nB\n", "A\n=======\nC\n", "A\n=======\nB\nC\n"),
    ],
    ids=["no-end", "ended", "crlf", "list", "edit-and-appends", "apart", "like-a-marker"],
)
def test_git_merges_them(repository, base, ours, theirs, both):
    assert merged(repository, NOTE, base, ours, theirs) == both


MOVED = TOP.replace("Retries: 3 attempts.\n\n", "")
CONFLICTS = {
    "one-line": (TOP, TOP.replace("3", "5"), TOP.replace("3", "7")),
    "reverted": (TOP + "- Wrong.\n", TOP, TOP + "- Wrong.\n- B.\n"),
    "edited-last": (TOP, TOP.replace("One", "Uno") + "- A.\n", TOP + "- B.\n"),
    "moved-and-deleted": (TOP, MOVED + "\nRetries: 3 attempts.\n", MOVED + "\nB.\n"),
    "moved-and-edited": (TOP, MOVED + "\nRetries: 5 attempts.\n", MOVED + "\nRetries: 7.\n"),
    "front-matter": tuple(FRONT.format(f) for f in ("", "  port: 1\n", "  port: 2\n")),
    "new-front-matter": (TOP, "---\na: 1\n---\n" + TOP, "---\na: 2\n---\n" + TOP),
    "generated": tuple(REGION.format(f) for f in ("", "- port: 1\n", "- port: 2\n")),
    "code": tuple(f"```\n{line}# end\n```\n" for line in ("", "a = 1\n", "a = 2\n")),
    "mid-list": tuple(f"1. Stop.\n{step}1. Start.\n" for step in ("", "1. A.\n", "1. B.\n")),
    "new-note": (None, "# Fees\n\nThey are 1%.\n", "# Fees\n\nThey are 2%.\n"),
}


@pytest.mark.parametrize("case", CONFLICTS)
def test_anything_else_conflicts(repository, case):
    assert merged(repository, NOTE, *CONFLICTS[case]) is None


def test_two_who_start_one_days_page_have_both_appended(repository):
    texts = (None, f"{DAY}\nA.\n", f"{DAY}\nB.\n")
    assert merged(repository, "notes/log/2026-03-14.md", *texts) == f"{DAY}\nA.\n\nB.\n"


LINES = st.lists(st.sampled_from(["", "- a", "- b", "## H", "Text.", "Run:", "  more"]), max_size=6)


@given(LINES, LINES, LINES)
def test_any_two_appends_merge_and_lose_no_line(base, ours, theirs):
    start = ["# Title", *base]
    texts = ([], [*ours, "Ours."], [*theirs, "Theirs."])
    both = merge_appends(*("\n".join([*start, *added, ""]).encode() for added in texts), "a.md")
    for added in texts:
        remaining = iter(both.decode().split("\n"))
        assert all(line in remaining for line in [*start, *added])


@pytest.mark.parametrize("way", ["rebase", "cherry-pick", "stash", "worktree"])
def test_every_way_to_merge_uses_it(machine, way):
    machine.git("init", "-qb", "main")
    machine.project /= "team/brain ü"
    machine.project.mkdir(parents=True)
    machine.hippo("init")
    # A repository's own files must not stand in for hippo's.
    machine.write("../../hippo_git/__init__.py", "raise SystemExit")
    diverge(machine, NOTE, TOP, TOP + "- A.\n", TOP + "- B.\n")
    if way == "stash":
        machine.git("reset", "-q", "HEAD~")
        machine.git("stash")
        machine.git("merge", "theirs")
        machine.git("stash", "pop")
    elif way == "worktree":
        machine.git("worktree", "add", machine.root / "fix", "theirs")
        machine.project = machine.root / "fix/team/brain ü"
        machine.git("merge", "main")
    else:
        # As a graphical client runs git: hippo is not on its PATH.
        machine.git(way, "theirs", env={"PATH": str(machine.root / "system")})
    assert sorted(machine.read(NOTE).removeprefix(TOP).splitlines()) == ["- A.", "- B."]


def test_markers_have_the_size_and_style_that_git_was_given(repository):
    repository.write("notes/.gitattributes", "*.md conflict-marker-size=12\n")
    repository.git("config", "merge.conflictStyle", "diff3")
    diverge(repository, NOTE, *CONFLICTS["one-line"])
    repository.git("merge", "theirs", code=1)
    marks = re.findall(r"(?m)^([<|=>]+)(?: [\w:]+)?$", repository.read(NOTE))
    assert marks == [mark * 12 for mark in "<|=>"]


def test_a_note_that_is_no_text_conflicts(repository):
    texts = (text.encode("utf-16") for text in (TOP, TOP + "- A.\n", TOP + "- B.\n"))
    diverge(repository, NOTE, *texts)
    assert "CONFLICT" in repository.git("merge", "theirs", code=1).stdout


@pytest.mark.parametrize("program", [None, "exit 0", "exit 1", "kill -9 $$", "unregistered"])
def test_without_hippo_git_merges_as_usual(repository, program):
    python, config = repository.root / "python", repository.project / ".git/config"
    config.write_text(config.read_text().replace(shlex.quote(sys.executable), str(python)))
    if program == "unregistered":
        repository.git("config", "--remove-section", "merge.hippo")
    elif program:
        python.write_text(f"#!/bin/sh\n{program}\n")
        python.chmod(0o755)
    assert merged(repository, NOTE, TOP, TOP + "- A.\n", TOP + "- B.\n") is None
    edited = TOP.replace("3", "5")
    assert merged(repository, NOTE, TOP, edited, TOP + "- B.\n") == edited + "- B.\n"

    assert "driver" in repository.hippo("doctor", code=None).stdout
    repository.hippo("recall", "retries", code=None)
    assert merged(repository, NOTE, TOP, TOP + "- A.\n", TOP + "- B.\n") == TOP + "- A.\n- B.\n"
    assert config.read_text().count("driver =") == 1


def test_a_server_reports_a_conflict(repository):
    diverge(repository, NOTE, *CONFLICTS["one-line"])
    commit(repository)
    server = repository.root / "server.git"
    repository.git("clone", "--bare", ".", server)
    (server / "info/attributes").write_text(repository.read(".gitattributes"))
    merge = repository.git("merge-tree", "--write-tree", "main", "theirs", cwd=server, code=1)
    assert "CONFLICT" in merge.stdout
