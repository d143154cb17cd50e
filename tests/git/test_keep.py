"""What is personal outlives whatever git, or a move, does to the work tree."""

import shutil
import stat

import pytest

from hippo_core.keeping.inodes import inode_of
from support import dreaming
from support.dreaming import append, files, proposes, script, work
from support.frozen import LESSON, thaw
from support.remembering import remember
from support.traces import WORD, traces


def commit(machine):
    machine.git("init", "-qb", "main")
    machine.git("add", "-A")
    machine.git("commit", "-qm", "Work")


def personal(machine):
    listed = machine.git("ls-files", "--others", "--ignored", "--exclude-standard", "-z").stdout
    passing = ("/kept/", "Session log.md", "/catalog/")
    paths = (p for p in listed.split("\0") if p and not any(part in p for part in passing))
    return {path: (machine.project / path).read_bytes() for path in paths}


@pytest.fixture
def used(shop):
    shop.hippo("secrets", "keygen")
    work(shop)
    shop.hippo(
        "session", "end", "--session", "s1", "--no-change", "None", "--handoff", "-", stdin=WORD
    )
    script(shop, proposes("verify", append()))
    dreaming.dream(shop)
    remember(shop, "The marigold cache omits the locale", "--pin")
    shop.hippo("remember", "--secret", "--about", "Door", "--fact", "code=Plum-Otter")
    shop.write("notes/inbox/codex/by hand.md", "The depot has a new roof.\n")
    shop.hippo("memories")
    commit(shop)
    return shop


@pytest.mark.parametrize("folder", [".", "notes"])
def test_git_clean_loses_nothing(used, folder):
    before = personal(used)
    used.git("clean", "-fdxq", cwd=used.project / folder)
    listed = used.hippo("memories")
    assert "marigold" in listed.stdout and "put back" in listed.stderr
    assert personal(used) == before
    assert not used.git("status", "--porcelain").stdout
    used.hippo("sleep", "--offline")
    assert "Plum-Otter" in used.hippo("secrets", "show", "door", "code").stdout
    assert traces(used, "Plum-Otter") == []


def test_git_clean_before_the_first_commit_loses_no_memory(shop):
    shop.git("init", "-q")
    remember(shop, LESSON)
    shop.git("clean", "-fdxq")
    shop.hippo("init")
    assert LESSON in shop.hippo("memories").stdout


def test_a_file_deleted_by_hand_stays_away(used):
    (used.project / "notes/inbox/codex/by hand.md").unlink()
    assert not used.hippo("memories").stderr
    assert traces(used, "new roof") == []


def test_the_keep_follows_a_move_and_a_copy_goes_its_own_way(used):
    moved, twin = used.root / "moved", used.root / "twin"
    used.project = used.project.rename(moved)
    used.hippo("init")
    used.git("clean", "-fdxq")
    assert "marigold" in used.hippo("memories").stdout
    shutil.copytree(moved, twin)
    remember(used, "Only the twin knows of walruses", cwd=twin)
    assert len(used.json("memories", cwd=twin)) == 2
    assert len(used.json("memories")) == 1
    (used.root / "shop").mkdir()
    used.hippo("init", cwd=used.root / "shop")
    assert used.json("memories", cwd=used.root / "shop") == []


def test_two_homes_that_share_a_tree_do_not_undo_each_others_deletions(used):
    other = {"HIPPO_HOME": str(used.root / "other home")}
    assert used.json("memories", env=other) == []
    (used.project / "notes/inbox/codex/by hand.md").unlink()
    for env in (other, {}, other):
        assert "put back" not in used.hippo("memories", env=env).stderr
    assert "marigold" in used.hippo("memories").stdout


def test_an_inbox_is_no_note_on_a_branch_from_before_the_vault(shop):
    commit(shop)
    shop.git("branch", "old")
    shop.hippo("secrets", "keygen")
    shop.hippo("remember", "--secret", f"The locker opens with {WORD}")
    commit(shop)
    shop.git("checkout", "-q", "old")
    assert WORD not in shop.hippo("recall", "locker opens", code=None).stdout
    shop.hippo("forget", "--text", stdin=WORD)
    assert traces(shop) == []


def test_a_backup_has_a_workspace_that_is_on_a_branch_without_hippo(used):
    used.git("switch", "-q", "--orphan", "old")
    used.hippo("backup", used.root / "backup.zip")
    used.git("switch", "-q", "main")
    before = personal(used)
    used.git("clean", "-fdxq")
    shutil.rmtree(used.hippo_home)
    used.hippo("restore", used.root / "backup.zip")
    used.git("clean", "-fdxq")
    assert "marigold" in used.hippo("memories").stdout
    assert personal(used) == before


def readable_by_others(machine):
    paths = [*personal(machine), "notes/Session log.md"]
    modes = {path: stat.S_IMODE((machine.project / path).stat().st_mode) for path in paths}
    return [path for path, mode in modes.items() if mode & 0o077 and "gitignore" not in path]


def test_only_their_owner_can_read_personal_files(used):
    used.hippo("log")
    assert readable_by_others(used) == []
    assert (used.project / dreaming.PAYMENTS).stat().st_mode & 0o044


def test_the_first_format_moves_out_of_the_tree_on_first_use(machine):
    commit(thaw(machine))
    machine.write("notes/Session log.md", "Written by `hippo log`")
    for path in personal(machine):
        (machine.project / path).chmod(0o644)
    machine.hippo("review")
    assert readable_by_others(machine) == []
    before = {path: data for path, data in personal(machine).items() if "memories" not in path}
    machine.git("clean", "-fdxq")
    assert LESSON in machine.hippo("memories").stdout
    assert personal(machine) == before
    assert not [path for path in files(machine.project) if "memories" in path]


def test_a_store_that_appears_in_the_tree_again_is_added(machine):
    store = thaw(machine).project / ".hippo/local/memories.db"
    old = store.read_bytes()
    before = machine.json("memories", "--all")
    added = remember(machine, "Walruses need two reviewers")
    store.write_bytes(old)
    after = machine.json("memories", "--all")
    assert [row for row in after if row["id"] != added] == before
    assert machine.hippo("recall", "staging", "--in", "memories").stdout.count(LESSON) == 1
    assert not store.exists()


def test_doctor_names_the_keep_of_a_deleted_project_and_it_can_serve_a_new_clone(used):
    old, new = used.project, used.root / "new clone"
    used.git("clone", "-q", old, new)
    used.project = new
    shutil.rmtree(old)
    [record] = used.hippo_home.glob("workspaces/*/workspace.json")
    assert str(record.parent) in used.hippo("doctor", code=None).stdout
    record.write_text(record.read_text().replace(str(old), str(new)))
    used.hippo("init")
    assert "marigold" in used.hippo("memories").stdout
    assert WORD in used.read(".hippo/sessions/s1.json")


def test_an_agent_that_writes_into_a_cleaned_inbox_loses_nothing(used):
    used.git("clean", "-fdxq", cwd=used.project / "notes")
    used.write("notes/inbox/codex/later.md", "The office is on floor 3.\n")
    used.hippo("sleep", "--offline")
    assert "Plum-Otter" in used.hippo("secrets", "show", "door", "code").stdout


def test_a_tree_that_is_moved_and_cleaned_is_known_and_a_new_project_at_its_path_is_not(used):
    if not inode_of(str(used.project), surely=True):
        pytest.skip("this file system has no times of birth")
    first, used.project = used.project, used.project.rename(used.root / "archived")
    used.git("clean", "-fdxq")
    first.mkdir()
    used.hippo("init", cwd=first)
    assert used.json("memories", cwd=first) == []
    assert not list(first.rglob("inbox"))
    assert "marigold" in used.hippo("memories").stdout


def test_memories_outlive_the_worktree_in_which_init_ran(machine):
    machine.write("app.py", "")
    commit(machine)
    machine.git("worktree", "add", "-q", tree := machine.root / "task", "-b", "task")
    machine.hippo("init", cwd=tree)
    remember(machine, LESSON, cwd=tree)
    machine.git("add", "-A", cwd=tree)
    machine.git("commit", "-qm", "Add hippo", cwd=tree)
    machine.git("merge", "-q", "task")
    machine.git("worktree", "remove", tree)
    assert LESSON in machine.hippo("memories").stdout


def test_what_was_forgotten_while_a_tree_was_away_goes_at_its_next_ingest(used):
    used.project = used.project.rename(used.root / "moved")
    used.hippo("forget", "--session", "s1", cwd=used.home)
    assert traces(used)
    used.hippo("ingest")
    assert traces(used) == []


def test_the_first_format_on_a_branch_without_hippo_is_made_safe_by_an_ingest(machine):
    commit(thaw(machine))
    machine.git("switch", "-q", "--orphan", "old")
    machine.hippo("ingest")
    assert not machine.git("status", "--porcelain").stdout
    machine.hippo("forget", "--text", stdin="chargebacks")
    machine.git("switch", "-q", "main")
    machine.hippo("ingest")
    assert traces(machine, "chargebacks") == []
    assert LESSON in machine.hippo("memories").stdout
