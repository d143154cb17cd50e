"""The files that a session changed, from the top of its repository."""

import json
from datetime import UTC, datetime

import pytest

from hippo_core.app import Hippo
from hippo_core.storage import Mention, NewTurn, Session
from hippo_core.work import trace, work_of
from support.working import CART, VOUCHERS, commit, listed, runs, work, writes


def test_only_successful_edits_in_the_repository_count(repo):
    repo.git("init", "vendor/lib")
    session = repo.transcript("s1", cwd=repo.project / "src")
    writes(session, "vouchers.py").edit("../README.md").read("cart.py", CART)
    writes(session, "failed.py", output="no such folder", failed=True)
    writes(session, "refused.py", output="The user doesn't want to proceed.", failed=True)
    runs(session, "cat > broken.py <<EOF\nx\nEOF", "read-only", failed=True)
    runs(session, "make > make.log; echo 'rm cart.py'; rm -rf ../build")
    for outside in (
        repo.home / "plan.md",
        "../../shop-web/app.js",
        "../.git/config",
        "../vendor/lib/a",
    ):
        writes(session, outside)
    assert work(repo)["files"] == ["README.md", "src/vouchers.py"]


def test_worktrees_count_whether_or_not_they_are_still_there(repo):
    repo.git("worktree", "add", "../live")
    writes(repo.transcript("live", cwd=repo.root / "live"), "src/vouchers.py")
    writes(repo.transcript("inner", cwd=repo.project / ".claude/worktrees/w1"), "src/vouchers.py")
    writes(runs(repo.transcript("made"), "git worktree add -b w2 ../w2"), "../w2/src/vouchers.py")
    writes(repo.transcript("alike").read("../w3/src/cart.py", CART), "../w3/src/vouchers.py")
    repo.hippo("ingest")
    assert [row["files"] for row in listed(repo).values()] == [["src/vouchers.py"]] * 4


def test_a_folder_that_is_gone_is_not_taken_for_a_worktree(repo):
    writes(repo.transcript("s1", cwd=repo.project / "tools/report"), "README.md")
    writes(repo.transcript("s2"), "src/worktrees/list/cart.py")
    assert work(repo)["files"] == ["tools/report/README.md"]
    assert listed(repo)["s2"]["files"] == ["src/worktrees/list/cart.py"]


def stored(machine, cwd, text, paths, *, result="done", id="s1", parent=None):
    """A session of one edit, as any source may give it, whose project is the machine's."""
    app, ts = Hippo(), datetime(2026, 3, 14, 9, tzinfo=UTC)
    key, edits = hash(id), tuple(Mention("edit", path) for path in paths)
    turns = [
        NewTurn(key, key, "tool_use", "agent", ts, text, "", "save"),
        NewTurn(key + 1, key + 1, "tool_result", "tool", ts, result, "", "save", mentions=edits),
    ]
    session = Session(id, "quill", parent=parent, cwd=cwd, project=str(machine.project))
    with app.index.writer(wait=1) as writer:
        writer.append(None, session, turns)
    return app, app.index.session(id)


@pytest.mark.parametrize("start", ["", "/src"])
def test_a_clone_that_has_moved(repo, start):
    old = repo.root / "old/shop"
    paths = [f"{old}/src/vouchers.py", f"{repo.root}/old/notes.md"]
    app, session = stored(repo, f"{old}{start}", "saved", paths)
    assert work_of(app, [session])[0].files == ("src/vouchers.py",)
    assert trace(app, [session]).work.files == ("src/vouchers.py",)


PLUS = "".join(f"+{line}\n" for line in VOUCHERS.splitlines())


@pytest.mark.parametrize(
    "text",
    [
        f"*** Begin Patch\n*** Add File: src/vouchers.py\n{PLUS}*** End Patch",
        f"*** Begin Patch\n*** Update File: src/vouchers.py\n@@\n-pass\n{PLUS}*** End Patch",
        f"--- a/src/vouchers.py\n+++ b/src/vouchers.py\n@@ -0,0 +1,5 @@\n{PLUS}",
        f"PATH\n@@ -0,0 +1,5 @@\n{PLUS}",
        f"PATH\n{VOUCHERS}",
        f"PATH\noldString: pass\nnewString: {VOUCHERS}",
        f"path: src/vouchers.py\nfile_text: {VOUCHERS}",
    ],
)
def test_each_way_to_spell_an_edit(repo, text):
    path = str(repo.project / "src/vouchers.py")
    app, session = stored(repo, str(repo.project), text.replace("PATH", path), [path])
    assert work_of(app, [session])[0].landed is False
    commit(repo, {"elsewhere.py": VOUCHERS})
    assert work_of(app, [session])[0].landed is True


def test_a_deleted_file_is_not_taken_for_a_new_one(repo):
    path = str(repo.project / "src/cart.py")
    app, session = stored(
        repo, str(repo.project), f"{path}\n{CART}", [path], result="D src/cart.py"
    )
    commit(repo, {"src/cart.py": None})
    assert work_of(app, [session])[0].landed is True


def test_a_sub_agents_work_is_its_parents_too(repo):
    here, path = str(repo.project), str(repo.project / "src/vouchers.py")
    app, parent = stored(repo, here, "nothing", [], id="parent")
    assert work_of(app, [parent])[0].landed is None
    stored(repo, here, "nothing", [], id="child", parent="parent")
    stored(repo, here, f"{path}\ncontent: {VOUCHERS}", [path], id="grandchild", parent="child")
    commit(repo, {"src/vouchers.py": VOUCHERS})
    (found,) = work_of(app, [parent])
    assert (found.files, found.landed) == (("src/vouchers.py",), True)


def test_calls_side_by_side_keep_their_own_results(repo):
    session, path = repo.transcript("s1"), str(repo.project / "src/vouchers.py")
    calls = [
        ("Write", {"file_path": path, "content": "a refused text that is long enough\n"}, True),
        ("Bash", {"command": "git rm README.md"}, True),
        ("Write", {"file_path": path, "content": VOUCHERS}, False),
        ("Bash", {"command": "git rm src/cart.py"}, False),
    ]
    for number, (name, arguments, _) in enumerate(calls):
        call = {"type": "tool_use", "id": f"c{number}", "name": name, "input": arguments}
        session.raw(session.line("assistant", [call]))
    for number, (*_, failed) in enumerate(calls):
        result = {"type": "tool_result", "tool_use_id": f"c{number}", "is_error": failed}
        session.raw(session.line("user", [result | {"content": json.dumps(failed)}]))
    commit(repo, {"src/vouchers.py": VOUCHERS})
    expected = {"files": ["src/cart.py", "src/vouchers.py"], "landed": True}
    assert work(repo).items() >= expected.items()
