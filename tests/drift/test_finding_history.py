"""Branches, clones, the working copy and the cache."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from hippo_core.errors import HippoError
from support.drifting import check, commit, stale

BOTH, ONE = "get_cart = 1\nget_user = 2\n", "get_user = 2\n"
TEXT = "`get_cart` and `get_user`\n"
GONE = {"get_cart": None}


@pytest.fixture
def removal(machine):
    commit(machine, {"a.py": BOTH, "README.md": TEXT})
    return commit(machine, {"a.py": ONE})


def commits(machine, **options):
    return {found.name: found.commit for found in check(machine, TEXT, **options).drift}


def test_outside_a_repository_and_before_its_first_commit(machine):
    assert check(machine, TEXT) is None
    machine.git("init", "-q")
    machine.write("new.md", "New")
    assert stale(machine, f"{TEXT}[a](new.md) [b](never.md)") == {"never.md": None}
    assert stale(machine, TEXT, landed=True) == {}


def test_the_present_is_the_working_copy(machine, removal):
    machine.write("a.py", "get_uzer = (2)\n")
    assert commits(machine) == {"get_cart": removal, "get_user": None}
    machine.git("add", "a.py")
    machine.write("new.py", "get_cart = 1\n")
    assert commits(machine) == {"get_user": None}
    assert commits(machine, landed=True) == {"get_cart": removal}


def test_a_branch_counts_once_it_is_merged_and_its_own_commit_is_named(machine):
    commit(machine, {"a.py": "get_cart = 1\n"})
    machine.git("checkout", "-qb", "topic")
    commit(machine, {"a.py": BOTH})
    removal = commit(machine, {"a.py": ""})
    assert commits(machine) == {"get_cart": removal, "get_user": removal}
    assert commits(machine, landed=True) == {}
    machine.git("checkout", "-q", "main")
    assert commits(machine) == {}
    machine.git("merge", "-q", "--no-ff", "--no-edit", "topic")
    assert commits(machine, landed=True) == {"get_cart": removal, "get_user": removal}


def test_a_merge_is_named_for_what_it_removed_itself(machine):
    commit(machine, {"a.py": BOTH})
    machine.git("checkout", "-qb", "topic")
    commit(machine, {"b.py": "x = 1\n"})
    machine.git("checkout", "-q", "main")
    machine.git("merge", "-q", "--no-ff", "--no-commit", "topic")
    assert commits(machine) == {}
    merge = commit(machine, {"a.py": ONE})
    assert commits(machine) == {"get_cart": merge}


def test_since_reports_only_what_the_branch_made_stale(machine, removal):
    machine.git("checkout", "-qb", "topic")
    assert stale(machine, f"Edited: {TEXT}", since="main") == {}
    ours = commit(machine, {"a.py": ""})
    machine.git("checkout", "-q", "main")
    commit(machine, {"b.py": "x = 1\n"})
    machine.git("checkout", "-q", "topic")
    assert commits(machine, since="main") == {"get_user": ours}
    found = check(machine, f"New: `get_cart` [a](never.md)\n{TEXT}", since="main").drift
    assert {(f.line, f.name) for f in found} == {(1, "get_cart"), (1, "never.md"), (2, "get_user")}


def test_since_follows_a_moved_document_and_sees_the_links_that_it_broke(machine, removal):
    text = f"{TEXT}[a](a.py)\n"
    commit(machine, {"README.md": text})
    commit(machine, {"README.md": None, "docs/use.md": text + "[b](b.py)\n"})
    assert "get_cart" not in stale(machine, text, "docs/use.md", since="HEAD~")
    assert stale(machine, "[b](b.py)", "docs/use.md", since="HEAD~") == {"b.py": None}


@pytest.mark.parametrize("ref", ["nowhere", "--all", "", "a\0b"])
def test_a_bad_ref_is_an_error(machine, removal, ref):
    with pytest.raises(HippoError, match="knows no commit"):
        check(machine, TEXT, since=ref)


def test_a_shallow_clone_says_so_and_knows_more_once_deepened(machine, removal):
    clone = machine.root / "clone"
    machine.git("clone", "-q", "--depth=1", machine.project.as_uri(), clone)
    assert check(machine, TEXT, folder=clone)[:2] == ([], True)
    machine.git("fetch", "-q", "--unshallow", cwd=clone)
    assert stale(machine, TEXT, folder=clone) == GONE
    assert not check(machine, TEXT, folder=clone).is_shallow


@pytest.mark.parametrize("without", ["blob:none", "tree:0"])
def test_a_partial_clone_says_so_and_knows_more_once_it_has_fetched(machine, removal, without):
    clone = machine.root / "clone"
    machine.git("config", "uploadpack.allowFilter", "true")
    machine.git("clone", "-q", f"--filter={without}", machine.project.as_uri(), clone)
    assert check(machine, TEXT, folder=clone)[:2] == ([], True)
    machine.git("log", "-p", cwd=clone)
    assert stale(machine, TEXT, folder=clone) == GONE


def test_a_detached_linked_worktree_has_its_own_present(machine, removal):
    linked = machine.root / "linked"
    machine.git("worktree", "add", "-q", "--detach", linked, "HEAD~")
    assert stale(machine, TEXT) == GONE
    assert stale(machine, TEXT, folder=linked) == {}
    assert stale(machine, TEXT, folder=linked, landed=True) == GONE


def test_what_a_sparse_checkout_leaves_out_is_not_gone(machine, removal):
    commit(machine, {"lib/b.py": "get_cart = 1\n"})
    machine.git("sparse-checkout", "set", "other")
    assert stale(machine, f"{TEXT}[b](lib/b.py)") == {}


def test_notes_may_start_below_the_root(machine, removal):
    machine.write("docs/use.md", "Use")
    text = f"{TEXT}[a](use.md) [b](../a.py)"
    assert stale(machine, text, folder=machine.project / "docs") == GONE


def test_a_rewritten_history_is_read_again(machine, removal):
    assert commits(machine) == {"get_cart": removal}
    machine.git("commit", "-q", "--amend", "-m", "Other words")
    machine.git("reflog", "expire", "--expire=now", "--all")
    machine.git("gc", "-q", "--prune=now")
    assert commits(machine) == {"get_cart": machine.git("rev-parse", "HEAD").stdout.strip()}


def test_the_cache_holds_no_code_and_may_be_damaged_or_impossible(machine, removal):
    assert stale(machine, TEXT) == GONE
    (file,) = machine.hippo_home.glob("derived/drift-*/*")
    assert b"get_cart" not in file.read_bytes()
    assert b"get_user" not in file.read_bytes()
    file.write_bytes(b"damaged" * 1000)
    assert stale(machine, TEXT) == GONE
    shutil.rmtree(machine.hippo_home)
    machine.hippo_home.write_text("A file is in the way.")
    assert stale(machine, TEXT) == GONE


def test_runs_at_once_agree(machine, removal):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: stale(machine, TEXT), range(4))) == [GONE] * 4


def test_hurried_reads_few_commits_and_otherwise_needs_the_cache(machine, removal):
    assert stale(machine, TEXT, hurried=True) == GONE
    assert not machine.hippo_home.exists()
    for number in range(60):
        machine.git("commit", "-q", "--allow-empty", "-m", number)
    assert check(machine, TEXT, hurried=True) == ((), False, False)
    steps = []
    check(machine, "", progress=lambda *step: steps.append(step))
    assert ("Reading commits", 0, 62) in steps
    commit(machine, {"a.py": ""})
    assert stale(machine, TEXT, hurried=True) == {"get_cart": None, "get_user": None}


def test_no_filter_of_the_repository_runs(machine, removal):
    commit(machine, {".gitattributes": "*.py filter=mark diff=mark\n"})
    mark = machine.root / "ran"
    for key in ("filter.mark.clean", "diff.mark.textconv", "core.fsmonitor"):
        machine.git("config", key, f"echo > {mark}")
    machine.write("a.py", "get_buyer = 2\n")
    assert stale(machine, TEXT) == {"get_cart": None, "get_user": "get_buyer"}
    assert not mark.exists()
