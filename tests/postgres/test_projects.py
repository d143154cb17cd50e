"""An opt-in is a repository's, wherever it goes, and lets in nothing of another."""

import shutil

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


def shared(machine):
    rows = machine.json("postgres", "projects", cwd=machine.home)
    return {row["folder"].removeprefix(f"{machine.root}/"): row["name"] for row in rows}


def test_the_opt_in_follows_a_move_and_leaves_the_folder_to_its_successor(member, database):
    dev = member("dev", shares=False)
    old = repository(dev, "app", "shop")
    dev.hippo("postgres", "share", "--name", "shop", cwd=old)
    talks(dev, "before", old)
    assert projects(dev) == {"app": "before"}
    new = old.rename(dev.root / "store")
    talks(dev, "walrus", repository(dev, "app", "diary"))
    talks(dev, "after", new)
    assert projects(dev) == {"store": "after before"}
    assert shared(dev) == {"store": "shop"}
    assert recalled(dev, new) == "after before"
    ops = member("ops")
    assert recalled(ops, ops.project) == "after before"
    tables = ("sessions", "bookmarks")
    assert "walrus" not in str([database.sql(f"TABLE hippo.{table}") for table in tables])


def test_an_opt_in_that_was_never_looked_at_follows_by_its_remote(member):
    dev = member("dev", shares=False)
    dev.hippo("postgres", "share", "--name", "git.example.com/acme/shop", dev.root / "gone")
    talks(dev, "s1", dev.root / "gone")
    assert projects(dev, repository(dev, "store", "shop")) == {"store": "s1"}


def test_clones_and_deleted_worktrees_are_uploaded_only_with_proof(member):
    dev = member("dev", shares=False)
    shop, diary = repository(dev, "store", "shop"), repository(dev, "diary", "diary")
    dev.hippo("postgres", "share", cwd=shop)
    dev.git("clone", "-q", shop, clone := dev.root / "clone")
    talks(dev, "clone", clone)
    for name in ("a", "b"):
        talks(dev, f"{name}-talk", tree := worktree(dev, shop, f"trees/shop/{name}"))
        commits(dev, f"{name}-work", tree)
        dev.git("worktree", "remove", tree, cwd=shop)
    talks(dev, "no-proof", dev.root / "trees/shop/c")
    pushes(commits(dev, "diary", tree := worktree(dev, diary, "trees/shop/d")), "diary")
    dev.git("worktree", "remove", tree, cwd=diary)
    assert "left out 2 transcripts" in dev.hippo("ingest").stderr
    assert projects(dev) == {"store": "a-talk a-work b-talk b-work clone"}

    pushes(commits(dev, "successor", tree := worktree(dev, diary, "trees/shop/a")), "diary")
    shutil.rmtree(tree)
    assert projects(dev) == {"store": "a-talk a-work b-talk b-work clone"}
    dev.hippo("postgres", "unshare", cwd=clone)
    assert shared(dev) == {}


def test_clones_that_are_shared_under_two_names_stay_apart(member):
    dev = member("dev", shares=False)
    first, second = repository(dev, "first", "shop"), dev.root / "second"
    dev.git("clone", "-q", first, second)
    dev.git("remote", "set-url", "origin", f"{SERVER}/fork.git", cwd=second)
    for folder in (first, second):
        dev.hippo("postgres", "share", "--name", folder.name, cwd=folder)
        talks(dev, folder.name, folder)
    dev.git("remote", "set-url", "origin", f"{SERVER}/shop.git", cwd=second)
    assert projects(dev) == {"first": "first", "second": "second"}
