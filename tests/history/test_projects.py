"""One repository is one project, wherever it has been, and no two are merged."""

import json
import shutil
import sqlite3

import pytest

from hippo_core.app import Hippo
from hippo_core.history import ingest
from hippo_local.writer import LocalWriter
from hippo_web.serving.confinement import ConfinedHippo
from support.branching import commit
from support.dreaming import files
from support.machine import Machine
from support.read_only import read_only
from support.repositories import (
    SERVER,
    commits,
    projects,
    pushes,
    recalled,
    repository,
    talks,
    worktree,
)

SOURCES = ("src/app/cart.py", "src/app/tax.py", "src/lib/money.py")


def remove(machine, main, *trees):
    for tree in trees:
        machine.git("worktree", "remove", "--force", tree, cwd=main)


def add_sources(machine, folder, text="pass\n"):
    for path in SOURCES:
        machine.write(folder / path, text)
    commit(machine, cwd=folder)


def reads_sources(session):
    for path in SOURCES:
        session.read(path, "pass")
    return session


@pytest.mark.parametrize("how", ["rename", "copy to another disk"])
def test_history_follows_a_move_with_no_clue_in_it(machine, how):
    old, new = repository(machine, "api"), machine.root / "service"
    add_sources(machine, old)
    talks(machine, "before", old / "src")
    assert projects(machine) == {"api": "before"}
    talks(machine, "unread", old)
    if how == "rename":
        old.rename(new)
    else:
        shutil.copytree(old, new)
        shutil.rmtree(old)
    assert projects(machine, new) == {"service": "before unread"}
    assert recalled(machine, new) == "before unread"


def test_a_moved_workspace_needs_no_step_to_be_itself_again(machine):
    old, new = repository(machine, "api", "api"), machine.root / "service"
    machine.hippo("init", cwd=old)
    talks(machine, "before", old)
    machine.hippo("ingest", cwd=old)
    old.rename(new)
    assert recalled(machine, new) == "before"
    event = {"session_id": "next", "cwd": str(new), "hook_event_name": "SessionStart"}
    assert "next" in machine.hippo("hook", "session-start", stdin=json.dumps(event), cwd=new).stdout
    assert str(old) not in (machine.hippo_home / "config.toml").read_text()


def test_a_move_before_any_ingest_is_found_by_a_commit_or_by_the_lines_written(machine):
    api, site = repository(machine, "api"), repository(machine, "site")
    commits(machine, "made", api)
    talks(machine, "beside", api)
    text = "".join(f"def price_of_{n}(basket): return basket.total * {n}\n" for n in range(4))
    talks(machine, "wrote", site).tool("Write", {"file_path": f"{site}/price.py", "content": text})
    machine.write(site / "price.py", text.replace("\n", "\r\n"))
    api, site = api.rename(machine.root / "service"), site.rename(machine.root / "web")
    assert projects(machine) == {"api": "beside made", "site": "wrote"}
    projects(machine, api)
    assert projects(machine, site) == {"service": "beside made", "web": "wrote"}


def test_clones_are_one_project_whose_folder_is_the_workspace(machine):
    first = repository(machine, "a", "shop")
    for name in ("by-path", "by-url"):
        machine.git("clone", "-q", first, machine.root / name)
    by_path, by_url = machine.root / "by-path", machine.root / "by-url"
    machine.git("remote", "set-url", "origin", "git@work:Acme/shop", cwd=by_url)
    for folder in (first, by_path, by_url):
        talks(machine, folder.name, folder)
    assert projects(machine) == {"a": "a by-path by-url"}
    machine.hippo("init", cwd=by_url)
    assert projects(machine) == {"by-url": "a by-path by-url"}
    assert recalled(machine, by_path) == "a by-path by-url"
    assert len(list((by_url / ".hippo/sessions").glob("*.json"))) == 3

    talks(machine, "last", by_path)
    shutil.rmtree(by_path)
    repository(machine, "by-path", "blog")
    assert recalled(machine, by_path) == "", "even before an ingest"
    shutil.rmtree(by_path)
    assert projects(machine) == {"by-url": "a by-path by-url last"}


def test_a_template_a_name_or_an_address_alone_merges_nothing(machine):
    template = repository(machine, "template", "starter")
    add_sources(machine, template)
    shop = repository(machine, "one/app", "shop", template=template)
    blog = repository(machine, "two/app", "blog", template=template)
    gone = repository(machine, "three/app", template=template)
    namesake = repository(machine, "namesake", "shop")
    commits(machine, "template", template)
    for id, folder in (("shop", shop), ("blog", blog), ("gone", gone), ("namesake", namesake)):
        session = reads_sources(commits(machine, id, folder, gitBranch="main"))
        log = machine.git("log", "--oneline", cwd=folder).stdout
        session.tool("Bash", {"command": "git log --oneline"}, log)
    shutil.rmtree(gone)
    apart = projects(machine)
    assert len(apart) == 5
    shutil.rmtree(blog)
    assert projects(machine) == apart


@pytest.mark.parametrize("name", ["vite.config.ts", "tsconfig.json", "LICENSE.md"])
def test_a_file_that_people_copy_merges_nothing(machine, name):
    text = "".join(f"line {n} of what every project of this kind has\n" for n in range(5))
    shop, gone = repository(machine, "api", "shop"), machine.root / "blog"
    machine.write(shop / name, text)
    talks(machine, "s1", gone).tool("Write", {"file_path": str(gone / name), "content": text})
    assert projects(machine, shop) == {"blog": "s1"}


def test_a_template_that_is_deleted_does_not_join_what_was_made_from_it(machine):
    template = repository(machine, "template")
    commits(machine, "template", template)
    talks(machine, "shop", repository(machine, "app", "shop", template=template))
    apart = projects(machine)
    shutil.rmtree(template)
    assert projects(machine) == apart == {"template": "template", "app": "shop"}


def test_a_clone_that_gets_a_remote_of_its_own_takes_its_sessions_along(machine):
    template, app = repository(machine, "a-template", "starter"), machine.root / "app"
    machine.git("clone", "-q", template, app)
    talks(machine, "template", template)
    talks(machine, "app", app)
    assert len(projects(machine)) == 1
    machine.git("remote", "set-url", "origin", f"{SERVER}/shop.git", cwd=app)
    assert projects(machine) == {"a-template": "template", "app": "app"}


@pytest.mark.parametrize("was_seen", [True, False])
def test_a_reused_folder_does_not_inherit_sessions(machine, was_seen):
    folder = repository(machine, "app", "shop")
    talks(machine, "old-talk", folder)
    pushes(commits(machine, "old-work", folder), "shop")
    if was_seen:
        projects(machine)
    moved = folder.rename(machine.root / "attic")
    commits(machine, "new", repository(machine, "app", "blog"))
    assert projects(machine) == {"app": "new", "app (earlier)": "old-talk old-work"}
    machine.hippo("init", cwd=folder)
    assert projects(machine, moved) == {"app": "new", "attic": "old-talk old-work"}
    assert [file.stem for file in (folder / ".hippo/sessions").glob("*.json")] == ["new"]


def test_a_folders_second_repository_does_not_follow_its_first(machine):
    talks(machine, "first", folder := repository(machine, "app"))
    projects(machine)
    projects(machine, folder.rename(machine.root / "attic"))
    talks(machine, "second", repository(machine, "app", "blog"))
    apart = projects(machine)
    shutil.rmtree(folder)
    assert projects(machine) == apart == {"attic": "first", "app": "second"}


def test_a_fresh_clone_in_the_same_folder_keeps_the_history(machine):
    server, folder = repository(machine, "server"), machine.root / "app"
    machine.git("clone", "-q", server, folder)
    commits(machine, "never-pushed", folder)
    projects(machine)
    shutil.rmtree(folder)
    machine.git("clone", "-q", server, folder)
    assert projects(machine) == {"app": "never-pushed"}


def test_a_swap_of_two_folders_survives_a_crash(machine, monkeypatch):
    a, b = repository(machine, "a"), repository(machine, "b")
    for id in ("a1", "a2", "b1", "b2"):
        talks(machine, id, machine.root / id[0])
    projects(machine)
    aside = a.rename(machine.root / "aside")
    b.rename(a)
    aside.rename(b)
    move = LocalWriter.move

    def move_and_die(*arguments):
        move(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(LocalWriter, "move", move_and_die)
    with pytest.raises(KeyboardInterrupt):
        ingest(Hippo())
    assert projects(machine) == {"b": "a1 a2", "a": "b1 b2"}
    assert recalled(machine, a) == "b1 b2"


def test_worktrees_deleted_before_any_ingest(machine):
    shop, blog = repository(machine, "code/shop", "shop"), repository(machine, "code/blog", "blog")
    add_sources(machine, shop)
    machine.hippo("init", cwd=shop)
    machine.write(shop / "notes/Tax.md", "# Tax\n")
    names = ("made", "pushed", "quiet", "branch", "log", "by-hand")
    places = {name: f"trees/shop/{name}" for name in names[:3]}
    trees = {n: worktree(machine, shop, places.get(n, f"{n}/t"), f"dev/{n}") for n in names}
    commits(machine, "made", trees["made"]).edit("notes/Tax.md")
    talks(machine, "below", trees["made"] / "src/app")
    pushes(talks(machine, "pushed", trees["pushed"]), "shop")
    talks(machine, "quiet", trees["quiet"])
    reads_sources(talks(machine, "branch", trees["branch"], gitBranch="dev/branch"))
    log = machine.git("log", "-1", cwd=shop).stdout
    talks(machine, "log", trees["log"]).tool("Bash", {"command": "git log -1"}, log)
    talks(machine, "by-hand", trees["by-hand"])
    shutil.rmtree(trees.pop("by-hand"))
    remove(machine, shop, *trees.values())
    machine.write(trees["made"].with_name("pushed") / ".editor/state", "")

    foreign = worktree(machine, blog, "trees/shop/foreign")
    pushes(commits(machine, "foreign", foreign), "blog")
    remove(machine, blog, foreign)
    talks(machine, "only-branch", machine.root / "elsewhere/shop", gitBranch="dev/made")
    assert projects(machine) == {
        "code/shop": "below branch by-hand log made pushed quiet",
        "trees/shop/foreign": "foreign",
        "elsewhere/shop": "only-branch",
    }
    record = json.loads((shop / ".hippo/sessions/made.json").read_text())
    assert record["notes_touched"] == ["notes/Tax.md"]
    assert projects(machine, blog)["code/blog"] == "foreign"


def test_subfolders_of_a_vanished_checkout_but_not_its_neighbours(machine):
    shop, gone = repository(machine, "api", "shop"), machine.root / "old/src"
    machine.write(shop / "README.md", "")
    machine.write(shop / "src/README.md", "")
    add_sources(machine, shop)
    pushes(talks(machine, "top", gone), "shop").read("README.md", "")
    talks(machine, "neighbour", gone.with_name("diary"))
    pushes(talks(machine, "app", machine.root / "tree/src/app"), "shop").read("cart.py", "")
    talks(machine, "lib", machine.root / "tree/src/lib")
    assert projects(machine, shop) == {"api": "app lib top", "old/diary": "neighbour"}


def test_a_worktrees_folder_that_two_repositories_used(machine):
    for name in ("api", "site"):
        main = repository(machine, name)
        talks(machine, name, main)
        commits(machine, f"{name}-work", tree := worktree(machine, main, "tree"))
        remove(machine, main, tree)
    assert projects(machine) == {"api": "api api-work", "site": "site site-work"}


def test_work_in_another_repository_says_nothing_of_a_sessions_own(machine):
    blog = repository(machine, "blog", "blog")
    talks(machine, "blog", blog)
    pushes(talks(machine, "by-cd", machine.root / "gone"), "blog", f"cd {blog} && git push")
    entered = talks(machine, "entered", machine.root / "gone too")
    entered.cwd = blog
    pushes(entered, "blog")
    assert projects(machine) == {"blog": "blog", "gone": "by-cd", "gone too": "entered"}


def test_with_no_clone_folders_are_grouped_by_remote_until_one_appears(machine):
    shop = repository(machine, "shop-now", "shop")
    first = worktree(machine, shop, "first")
    pushes(commits(machine, "a", first), "store")
    talks(machine, "b", first)
    remove(machine, shop, first)
    moved = f"remote: This repository has a new home:\nremote:   {SERVER}/shop.git\n"
    pushes(talks(machine, "c", machine.root / "second"), "store", says=moved)
    pushes(talks(machine, "other", machine.root / "fourth"), "blog")
    assert projects(machine) == {"first": "a b c", "fourth": "other"}
    pushes(talks(machine, "d", machine.root / "third"), "shop")
    assert projects(machine) == {"first": "a b c d", "fourth": "other"}
    assert projects(machine, shop) == {"shop-now": "a b c d", "fourth": "other"}


def test_an_older_archive_is_regrouped_by_the_output_that_it_holds(machine):
    shop = repository(machine, "api")
    session = commits(machine, "s1", tree := worktree(machine, shop, "tree"))
    remove(machine, shop, tree)
    projects(machine)
    session.path.unlink()
    (machine.hippo_home / "projects.json").unlink()
    archive = sqlite3.connect(machine.hippo_home / "history/archive.sqlite", isolation_level=None)
    archive.execute("DELETE FROM mentions")
    archive.close()
    assert projects(machine, shop) == {"api": "s1"}


def test_exclude_hides_a_deleted_worktree_but_not_another_clone(machine):
    secret, clone = repository(machine, "a-secret", "secret"), machine.root / "clone"
    machine.git("clone", "-q", secret, clone)
    talks(machine, "inside", secret)
    talks(machine, "clone", clone)
    talks(machine, "seen", seen := worktree(machine, clone, "seen"))
    projects(machine)
    remove(machine, clone, seen)
    machine.hippo("config", "set", "exclude", clone)
    assert projects(machine) == {"a-secret": "inside"}
    machine.hippo("config", "set", "exclude", secret)
    commits(machine, "deleted", tree := worktree(machine, secret, "tree"))
    remove(machine, secret, tree)
    assert projects(machine) == {"clone": "clone seen"}
    moved = secret.rename(machine.root / "moved")
    assert projects(machine, moved) == {"clone": "clone seen"}


def test_a_keys_project_is_its_repository_also_after_a_regrouping(machine):
    first, served = repository(machine, "a", "shop"), machine.root / "served"
    machine.git("clone", "-q", first, served)
    for folder in (first, served, repository(machine, "diary")):
        talks(machine, folder.name, folder)
    projects(machine)
    request = ConfinedHippo(served, "guest")
    assert {session.id for session in request.index.sessions()} == {"a", "served"}
    machine.hippo("init", cwd=served)
    assert projects(machine)["served"] == "a served"
    assert {session.id for session in request.next_run(print).index.sessions()} == {"a", "served"}


def test_a_forgotten_sessions_folder_is_not_kept(machine):
    shop = repository(machine, "api", "shop")
    pushes(talks(machine, "s1", machine.root / "walrus-fix"), "shop")
    assert projects(machine, shop) == {"api": "s1"}
    machine.hippo("forget", "--session", "s1")
    assert "walrus" not in (machine.hippo_home / "projects.json").read_text()


def test_a_forgotten_sessions_repository_and_worktree_are_not_kept_though_on_disk(machine):
    shop = repository(machine, "api", "shop")
    talks(machine, "kept", shop)
    talks(machine, "s1", worktree(machine, shop, "walrus-fix"))
    talks(machine, "s2", repository(machine, "walrus", "walrus-notes"))
    assert projects(machine) == {"api": "kept s1", "walrus": "s2"}
    for id in ("s1", "s2"):
        machine.hippo("forget", "--session", id, cwd=machine.home)
    assert projects(machine, shop.rename(machine.root / "store")) == {"store": "kept"}
    assert "walrus" not in (machine.hippo_home / "projects.json").read_text()


def test_an_idle_ingest_reads_no_repository_and_needs_no_write(machine):
    api = repository(machine, "api", "shop")
    pushes(talks(machine, "s1", machine.root / "gone"), "shop")
    projects(machine, api)
    record = machine.hippo_home / "projects.json"
    before = record.stat().st_mtime_ns
    loaded = machine.hippo("ingest", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "hippo_core.grouping.regrouping" in loaded
    assert "hippo_core.grouping.placing" not in loaded and "dulwich.repo" not in loaded
    assert record.stat().st_mtime_ns == before
    other = repository(machine, "other")
    with read_only(machine, machine.home) as hippo:
        assert "Nothing new" in hippo("ingest", cwd=other).stdout


def test_a_damaged_repository_stops_no_ingest(machine):
    api = repository(machine, "api", "shop")
    commits(machine, "s1", api)
    for file in (*(api / ".git/objects").glob("??/*"), api / ".git/config"):
        file.unlink()
        file.write_bytes(b"[\xff damaged")
    assert "failed" not in machine.hippo("ingest", cwd=machine.home).stderr
    assert projects(machine) == {"api": "s1"}


def test_a_newer_record_is_refused_untouched(machine):
    talks(machine, "s1", repository(machine, "api"))
    projects(machine)
    (machine.hippo_home / "projects.json").write_text('{"version": 99}')
    before = files(machine.hippo_home)
    assert "upgrade" in machine.hippo("ingest", code=1).stderr
    assert files(machine.hippo_home) == before


def test_a_restored_history_finds_its_repository_on_a_new_machine(machine):
    api = repository(machine, "api", "shop")
    talks(machine, "s1", api)
    talks(machine, "s2", worktree(machine, api, "tree"))
    projects(machine)
    machine.hippo("backup", machine.root / "saved.zip")
    new = Machine(machine.root / "new")
    new.git("clone", "-q", api, ".")
    new.git("remote", "set-url", "origin", f"{SERVER}/shop.git")
    shutil.rmtree(api)
    new.hippo("restore", machine.root / "saved.zip")
    assert projects(new, new.project) == {"shop": "s1 s2"}
