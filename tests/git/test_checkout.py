"""Which project a folder belongs to, in repositories that git itself made."""

import os
import shutil
import sys

import pytest

from hippo_core.providers import Checkout
from hippo_git.plugin import hippo_checkout


@pytest.fixture
def repository(machine):
    def make(name):
        folder = machine.root / name
        machine.git("init", folder)
        machine.git("commit", "--allow-empty", "-m", "Start", cwd=folder)
        return folder

    return make


def add_worktree(machine, repository, name):
    machine.git("worktree", "add", "--detach", machine.root / name, cwd=repository)
    return machine.root / name


def test_worktrees_and_subfolders_are_one_project_and_namesakes_are_two(machine, repository):
    a, b = repository("a/api"), repository("b/api")
    worktree = add_worktree(machine, a, "fix ü")
    (a / "src").mkdir()
    assert hippo_checkout(a) == hippo_checkout(a / "src") == Checkout(a, a)
    assert hippo_checkout(worktree) == Checkout(worktree, a)
    assert hippo_checkout(b) == Checkout(b, b)


def test_links_are_resolved(machine, repository):
    api = repository("api")
    (machine.root / "link").symlink_to(api)
    assert hippo_checkout(machine.root / "link/src/..") == Checkout(api, api)


def test_a_folder_that_is_gone_belongs_to_the_repository_around_it(machine, repository):
    api = repository("api")
    assert hippo_checkout(api / ".worktrees/gone/src") == Checkout(api, api)
    assert hippo_checkout(machine.root / "gone/src") is None


def test_a_pruned_worktree_keeps_its_project(machine, repository):
    api = repository("api")
    worktree = add_worktree(machine, api, "fix")
    shutil.rmtree(api / ".git/worktrees")
    assert hippo_checkout(worktree) == Checkout(worktree, api)


def test_a_submodule_is_a_project_of_its_own(machine, repository):
    api, library = repository("api"), repository("library")
    (machine.root / "bin").mkdir()
    for tool in ("basename", "sed", "uname"):  # `git submodule` is a shell script
        (machine.root / "bin" / tool).symlink_to(shutil.which(tool, path=os.defpath))
    machine.git("-c", "protocol.file.allow=always", "submodule", "add", library, "lib", cwd=api)
    worktree = add_worktree(machine, api / "lib", "fix")
    assert hippo_checkout(api / "lib/src") == Checkout(api / "lib", api / "lib")
    assert hippo_checkout(worktree) == Checkout(worktree, api / "lib")


def test_worktrees_of_bare_repositories_side_by_side_stay_apart(machine, repository):
    origin = repository("origin")
    for name in ("a", "b"):
        bare = machine.root / f"{name}.git"
        machine.git("clone", "--bare", origin, bare)
        for worktree in (add_worktree(machine, bare, name + suffix) for suffix in "12"):
            assert hippo_checkout(worktree) == Checkout(worktree, bare)


def test_a_folder_that_wraps_a_bare_repository_is_the_project(machine, repository):
    api = machine.root / "api"
    machine.git("clone", "--bare", repository("origin"), api / ".bare")
    (api / ".git").write_text("gitdir: ./.bare\r\n")
    worktree = add_worktree(machine, api, "api/main")
    assert hippo_checkout(worktree).project == hippo_checkout(api).project == api


def test_what_only_looks_like_a_repository_is_passed_over(machine, repository):
    api = repository("api")
    (api / "empty/.git").mkdir(parents=True)
    (api / "junk").mkdir()
    (api / "junk/.git").write_bytes(b"\xff\0")
    (api / "loop").symlink_to(api / "loop")
    for name in ("empty", "junk", "junk/.git/below", "loop/src", "x" * 5000):
        assert hippo_checkout(api / name) == Checkout(api, api)
    assert hippo_checkout(api / "nul\0") is None


def test_the_lookup_loads_no_git_library(machine, repository):
    code = (
        "import pathlib, sys, hippo_git.plugin as git\n"
        "print(bool(git.hippo_checkout(pathlib.Path())), 'dulwich' in sys.modules)"
    )
    assert machine.run(sys.executable, "-c", code, cwd=repository("api")).stdout == "True False\n"
