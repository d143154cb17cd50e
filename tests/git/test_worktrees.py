"""In a linked worktree, commands about shared files use its own copy of them."""

import pytest

from support.branching import commit
from support.dreaming import PAYMENTS, proposes, replace, script, work
from support.packs import APPROVES

DOUBLED = "---\ntype: adr\ntype: adr\n---\n# A\n"


@pytest.fixture
def tree(shop):
    shop.git("init", "-qb", "main")
    commit(shop)
    shop.git("worktree", "add", shop.root / "fix")
    return shop.root / "fix"


def test_check_doctor_and_repair_judge_the_worktree(shop, tree):
    shop.write("notes/Main.md", DOUBLED)
    assert shop.json("check", cwd=tree / "notes") == []
    (tree / "notes/A.md").write_text(DOUBLED)
    assert {found["path"] for found in shop.json("check", cwd=tree, code=1)} == {"notes/A.md"}
    said = shop.hippo("doctor", cwd=tree, code=1).stdout
    assert "A.md" in said
    assert "Main.md" not in said
    shop.hippo("repair", "A", cwd=tree)
    assert shop.json("check", cwd=tree) == []
    assert shop.records("receipts") == []
    shop.hippo("check", "-w", shop.project, cwd=tree, code=1)


def test_check_does_not_vouch_for_a_worktree_without_the_workspace(shop, tree):
    shop.git("switch", "--orphan", "empty", cwd=tree)
    assert "this worktree has no workspace" in shop.hippo("check", cwd=tree, code=1).stderr


def test_settings_and_packs_go_to_the_worktrees_branch(shop, tree):
    shop.hippo("config", "set", "context_tokens", "900", cwd=tree)
    script(shop, APPROVES)
    shop.hippo("add", "decision-log", cwd=tree)
    assert shop.json("config", "show", cwd=tree)[0]["context_tokens"] == 900
    assert shop.git("status", "--porcelain").stdout == ""
    assert "decision-log" in shop.git("status", "--porcelain", cwd=tree).stdout


def test_a_change_is_reverted_where_its_receipt_is(shop, tree):
    work(shop)
    script(shop, proposes("consolidate", replace()))
    assert "changed in the main checkout" in shop.hippo("dream", cwd=tree).stderr
    [receipt] = shop.records("receipts")
    shop.hippo("show", "receipt", receipt["id"], cwd=tree)
    assert shop.json("why", "Payments", cwd=tree) == []
    assert shop.json("why", "Payments", "--sessions", cwd=tree)[0]["session"] == "s1"
    commit(shop)
    shop.git("merge", "main", cwd=tree)
    assert shop.hippo("revert", receipt["id"], cwd=tree).stderr == ""
    assert "3 attempts" in (tree / PAYMENTS).read_text()
    assert "5 attempts" in shop.read(PAYMENTS)


def test_init_does_not_part_a_worktree_from_the_projects_memories(shop, tree):
    shop.hippo("remember", "The cache omits the locale")
    shop.hippo("init", cwd=tree)
    assert "omits" in shop.hippo("memories", cwd=tree).stdout


def test_learn_reads_the_worktrees_commits(shop, tree):
    message = "Fix: the cache key omitted the locale, so prices were wrong"
    shop.git("commit", "--allow-empty", "-m", message, cwd=tree)
    shop.hippo("learn", cwd=tree)
    assert "locale" in shop.hippo("memories").stdout
