"""The branch of a working copy. Agents' hooks wait for this, so it reads git's files itself."""

import os
from contextlib import suppress
from pathlib import Path

from hippo_core.repositories import Branch
from hippo_git.checkout import find_checkout, git_folders, read_pointer

TRUNKS = ("main", "master", "trunk")
RARER_TRUNKS = ("mainline", "default", "develop", "development", "dev")
REMOTES = ("origin", "upstream")
_ON_BRANCH = "ref: refs/heads/"
_IN_REFTABLE = ".invalid"


def branch_at(folder: Path) -> Branch | None:
    checkout = find_checkout(folder)
    if not (folders := checkout and git_folders(checkout.root)):
        return None
    own, common = folders
    head = read_pointer(own / "HEAD").strip()
    name = head.removeprefix(_ON_BRANCH) if head.startswith(_ON_BRANCH) else ""
    if checkout and name == _IN_REFTABLE:
        name = _in_reftable(checkout.root)
    default = read_pointer(common / "refs/remotes/origin/HEAD").strip()
    trunks = (*TRUNKS, *RARER_TRUNKS, default.removeprefix("ref: refs/remotes/origin/"))
    return Branch(name, trunks, _stamp(common, trunks))


def _in_reftable(root: Path) -> str:
    from dulwich.repo import Repo

    from hippo_git.unreadable import UNREADABLE

    with suppress(KeyError, *UNREADABLE), Repo(str(root)) as repo:
        head = os.fsdecode(repo.refs.read_ref(b"HEAD") or b"")  # type: ignore[arg-type]
        return head.partition(_ON_BRANCH)[2]
    return ""


def _stamp(common: Path, trunks: tuple[str, ...]) -> str:
    folders = ("refs/heads", *(f"refs/remotes/{remote}" for remote in REMOTES))
    refs = [f"{folder}/{name}" for folder in folders for name in trunks if name]
    times = []
    for name in ("packed-refs", "reftable/tables.list", *refs):
        with suppress(OSError, ValueError):
            status = os.stat(common / name)
            times.append(f"{status.st_ino}:{status.st_mtime_ns}")
    return " ".join(times)
