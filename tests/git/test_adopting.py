"""What `hippo init` leaves as it was, and how a workspace with `merge=union` is made safe."""

import pytest

from support.branching import commit, merge_setting, merged

NOTE, TEXT = "notes/Payments.md", "# Payments\n\nRetries: 3 attempts.\n"
EDITS = (TEXT, TEXT.replace("3", "5"), TEXT.replace("3", "7"))
APPENDS = (TEXT, TEXT + "\nA.\n", TEXT + "\nB.\n")
UNION = "/notes/**/*.md merge=union\n"


def git_row(machine):
    return next(row for row in machine.json("doctor", code=None) if row["check"] == "git")


def test_documents_that_git_tracks_merge_as_before(machine):
    machine.git("init", "-qb", "main")
    documents = ["docs/how [to].md", "docs/api/v1/calls.md", "docs/NEWS.md"]
    for path in documents:
        machine.write(path, TEXT)
    machine.write(".gitattributes", "NEWS.md merge=union\n")
    commit(machine)
    before = [merge_setting(machine, path) for path in documents]
    assert "3 documents" in machine.hippo("init", "--notes-dir", "docs").stdout
    assert [merge_setting(machine, path) for path in documents] == before
    assert merged(machine, documents[0], *APPENDS) is None
    assert merged(machine, "docs/New.md", *APPENDS) == TEXT + "\nA.\n\nB.\n"
    machine.hippo("init")
    assert machine.git("status", "--porcelain").stdout == ""


@pytest.mark.parametrize(
    ("file", "line", "setting"),
    [
        ("team/.gitattributes", "*.md text merge=ours", "ours"),
        ("team/.gitattributes", "*.md text eol=lf", "hippo"),
        (".gitattributes", "*.md -merge", "unset"),
        (".gitattributes", '"t*/notes/a b.md" binary', "unset"),
        (".gitattributes", "**/notes/** merge=text", "text"),
        (".gitattributes", "/notes/*.md merge=ours", "hippo"),
    ],
)
def test_a_teams_own_attributes_win(machine, file, line, setting):
    machine.git("init")
    machine.write(file, line)
    machine.project /= "team"
    machine.project.mkdir(exist_ok=True)
    machine.hippo("init")
    assert merge_setting(machine, "notes/a b.md") == setting


@pytest.fixture(params=["", "my team"])
def with_union(request, machine):
    """Made before the repository, so that the clone has none of hippo's own settings."""
    top = machine.project
    machine.project /= request.param
    machine.project.mkdir(exist_ok=True)
    machine.hippo("init")
    machine.write(".gitattributes", f"*.png binary\n{UNION}/notes/people/**/*.md !merge\n")
    machine.write("notes/kept/.gitattributes", "*.md merge=ours\n")
    machine.write("notes/kept/a.md", TEXT)
    machine.git("init", "-qb", "main", cwd=top)
    commit(machine)
    machine.git("branch", "old")
    return machine


def test_ordinary_use_makes_the_clone_safe_and_changes_no_shared_file(with_union):
    own = with_union.root / "shop/.git/info/attributes"
    own.write_text("Mine.md merge=text")
    assert "override" in git_row(with_union)["detail"]
    [finding] = with_union.json("check")
    assert (finding["path"], finding["line"], finding["status"]) == (".gitattributes", 2, "warn")
    assert own.read_text() == "Mine.md merge=text"

    with_union.hippo("context")
    assert with_union.git("status", "--porcelain").stdout == ""
    paths = ["notes/people/jo.md", "notes/kept/a.md", "notes/Mine.md", "README.md"]
    settings = [merge_setting(with_union, path) for path in paths]
    assert settings == ["unspecified", "ours", "text", "unspecified"]
    assert merged(with_union, NOTE, *EDITS) is None
    assert merged(with_union, NOTE, *APPENDS)
    detail = git_row(with_union)["detail"]
    assert "hosting" in detail
    assert "override" not in detail


def test_init_replaces_the_rule_and_later_clones_guard_old_branches(with_union):
    assert "replaced merge=union" in with_union.hippo("init").stdout
    assert "union" not in with_union.read(".gitattributes")
    commit(with_union)
    assert git_row(with_union)["status"] == "ok"
    assert with_union.json("check") == []

    top, clone = with_union.root / "shop", with_union.root / "clone"
    with_union.git("clone", "-q", top, clone)
    with_union.project = clone / with_union.project.relative_to(top)
    with_union.hippo("init")
    assert with_union.git("status", "--porcelain").stdout == ""
    with_union.git("checkout", "-q", "old")
    assert UNION in with_union.read(".gitattributes")
    assert merged(with_union, NOTE, *EDITS) is None


def test_a_persons_own_git_settings_stay(machine):
    machine.git("init")
    config = machine.project / ".git/config"
    before = config.read_text() + "# Mine\n[alias]\n\tst = status"
    config.write_text(before)
    machine.hippo("init")
    assert config.read_text().startswith(before)
    assert machine.git("config", "alias.st").stdout == "status\n"
    assert "merge-file" in machine.git("config", "merge.hippo.driver").stdout
