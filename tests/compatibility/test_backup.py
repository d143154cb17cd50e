"""`hippo backup` and `hippo restore`."""

import hashlib
import json
import shutil
import sqlite3
import stat
import sys
import zipfile
from contextlib import closing

import pytest

from hippo_cli.backup import restoring
from hippo_core.app import Hippo
from hippo_core.stored_data import Moves
from support.dreaming import files, work
from support.frozen import FROZEN, LESSON, ORIGIN, SHARED_LESSON, thaw
from support.machine import Machine
from support.remembering import database


def clone(machine, name="new"):
    """A new machine, with what git holds of the project at another path."""
    new = Machine(machine.root / name)
    machine.git("init", "-q")
    machine.git("add", ".")
    machine.git("commit", "-qm", "Start")
    new.git("clone", "-q", machine.project, ".")
    return new


def stored(machine):
    return {**files(machine.home), **files(machine.project)}


@pytest.mark.parametrize("frozen", sorted(FROZEN.glob("*.tar.xz")), ids=lambda file: file.name)
def test_a_released_backup_restores_on_a_new_machine_at_another_path(machine, frozen):
    new = clone(thaw(machine, frozen))
    restore = ("restore", machine.root / "files/backup.zip", "--moved", ORIGIN / "shop", ".")
    [done] = new.json(*restore)
    assert (done["workspaces"], done["replaced"]) == ([str(new.project)], 0)

    assert "reconciles nightly" in new.hippo("recall", "ledger", "--project", ".").stdout
    assert LESSON in new.hippo("recall", "staging").stdout
    assert SHARED_LESSON in new.hippo("recall", "bisecting").stdout
    assert {row["project"] for row in new.json("sessions")} == {str(new.project)}
    assert "reader" in new.hippo("keys", "list").stdout
    assert str(new.project) in new.hippo("postgres", "projects").stdout
    assert "Retries are 5 attempts" in new.hippo("why", "notes/Payments.md").stdout
    assert new.git("status", "--porcelain").stdout == ""
    new.hippo("sleep", code=None)
    assert "green" in new.hippo("get", "van").stdout
    assert "identity" in new.hippo("secrets", "show", "passport", "number", code=1).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_workspace_whose_folder_is_not_utf8_keeps_its_keys_and_is_backed_up(shop):
    shop.project.symlink_to(shop.project.rename(shop.root / "caf\udce9"))
    shop.hippo("keys", "add", "ci", "--scope", "read")
    shop.hippo("secrets", "keygen")
    shop.hippo("secrets", "set", "router", "password", stdin="k9x7-walrus")
    shop.hippo("session", "start", "--session", "s1")
    assert shop.hippo("ingest").stderr == ""
    shop.hippo("backup", shop.root / "b.zip")
    (shop.hippo_home / "keys.json").unlink()
    shop.hippo("restore", shop.root / "b.zip")
    assert [key["name"] for key in shop.json("keys", "list")] == ["ci"]


def test_a_backup_is_private_and_has_all_but_caches_and_the_identity(machine):
    thaw(machine).hippo("remember", "--secret", "--about", "safe", "--fact", "code=8841-2290")
    shutil.copy(machine.home / ".config/hippocampus/age-identity.txt", machine.hippo_home)
    (machine.project / ".hippo/reports/link.md").symlink_to(machine.project / "notes/Payments.md")
    episode = machine.write("notes/inbox/one/by-hand.md", "The van is parked outside.\n")
    written, file = episode.stat().st_mtime_ns, machine.root / "b.zip"
    said = machine.hippo("backup", file).stdout
    assert "plain text" in said
    assert "age identity" in said
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    with zipfile.ZipFile(file) as bundle:
        names = " ".join(bundle.namelist())
        assert any(b"8841-2290" in bundle.read(name) for name in bundle.namelist())
    kept = ("journal.key", "snapshots/", "sessions/s1", "reports/", "dream-state", "local/held/")
    left = ("identity", "search-", "cache/", ".lock", "catalog/", "receipts/", "link.md")
    assert [part for part in (*kept, *left) if part in names] == list(kept)
    assert "exists already" in machine.hippo("backup", file, code=1).stderr
    assert "inside" in machine.hippo("backup", machine.hippo_home / "b.zip", code=1).stderr

    episode.unlink()
    machine.hippo("restore", file, "--replace")
    assert episode.stat().st_mtime_ns == written


def test_a_database_is_saved_as_last_committed_while_another_process_writes(shop):
    shop.hippo("remember", "Kept from before.")
    new = clone(shop)
    store = database(shop)
    with closing(sqlite3.connect(store, isolation_level=None)) as writer:
        writer.execute("UPDATE memories SET text = 'Only in the log.'")
        writer.executescript("BEGIN; UPDATE memories SET text = 'Never committed.'")
        shop.hippo("backup", shop.root / "b.zip")
    new.hippo("restore", shop.root / "b.zip", "--moved", shop.project, new.project)
    assert [row["text"] for row in new.json("memories")] == ["Only in the log."]


def test_nothing_is_overwritten_unasked_and_what_is_replaced_is_kept(shop, monkeypatch):
    work(shop, said="The walrus came first.")
    shop.hippo("ingest")
    shop.hippo("remember", "An old lesson.")
    shop.hippo("backup", file := shop.root / "b.zip")
    work(shop, "s2", said="The narwhal came later.")
    shop.hippo("ingest")
    shop.hippo("remember", "Something newer.")
    shutil.rmtree(shop.home / ".claude")
    before, memories = stored(shop), database(shop).read_bytes()
    assert "--replace" in shop.hippo("restore", file, code=1).stderr
    assert stored(shop) == before

    def full_at_the_archive(source, target, move=restoring._move):
        if target.name == "archive.sqlite" and source.parts[-4].endswith(".tmp"):
            raise OSError("no space left")
        move(source, target)

    monkeypatch.setattr(restoring, "_move", full_at_the_archive)
    with pytest.raises(OSError, match="no space"):
        restoring.bring_back(Hippo(), file, Moves(()), skip_missing=False, replace=True)
    assert before.items() <= stored(shop).items()

    [done] = shop.json("restore", file, "--replace")
    kept = files(shop.hippo_home / done["kept_in"])
    assert kept["workspace-1/.hippo/kept/memories.db"] == memories
    assert kept["home/history/archive.sqlite"] == before[".hippo/history/archive.sqlite"]
    assert [row["text"] for row in shop.json("memories")] == ["An old lesson."]
    found = shop.hippo("recall", "walrus", "narwhal").stdout
    assert ("came first" in found, "came later" in found) == (True, False)


def rewritten(file, name=None, *, link=False, listed=True, **changes):
    """A copy with one more file, or with other values in its manifest."""
    copy = file.with_name("rewritten.zip")
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(copy, "w") as new:
        manifest = json.loads(old.read("manifest.json")) | changes
        for other in set(manifest["files"]) - {name}:
            new.writestr(other, old.read(other))
        if name:
            member = zipfile.ZipInfo(name)
            member.external_attr = (stat.S_IFLNK if link else stat.S_IFREG) << 16
            new.writestr(member, b"..")
        if name and listed:
            manifest["files"][name] = {"sha256": hashlib.sha256(b"..").hexdigest(), "modified": 0}
        new.writestr("manifest.json", json.dumps(manifest))
    return copy


def test_a_backup_that_cannot_be_trusted_is_refused_with_nothing_written(machine):
    new, file = clone(thaw(machine)), machine.root / "files/backup.zip"
    new.hippo("plugins")
    before = files(new.root)

    def refusal(file, old=ORIGIN / "shop"):
        said = new.hippo("restore", file, "--replace", "--moved", old, ".", code=1).stderr
        assert files(new.root) == before
        return said

    assert "--moved OLD NEW" in refusal(file, old="/another")
    assert "newer hippo" in refusal(rewritten(file, version=3))
    for name in ("home/../x", "/x", "workspace-1/.hippo/local/../../x", "workspace-1/.git/config"):
        assert "leaves its folder" in refusal(rewritten(file, name))
    assert "no personal file" in refusal(rewritten(file, "workspace-1/Makefile"))
    assert "is a link" in refusal(rewritten(file, "home/up", link=True))
    assert "clashes" in refusal(rewritten(file, "home/config.toml/x"))
    assert "checksum" in refusal(rewritten(file, "home/journal.key", listed=False))
    assert "not those that it lists" in refusal(rewritten(file, "home/x", listed=False))
    data, broken = file.read_bytes(), machine.root / "broken.zip"
    for content in (b"", data[:-30], data[100:], data[:200] + bytes(50) + data[250:]):
        broken.write_bytes(content)
        assert "damaged" in refusal(broken)
    (new.project / ".hippo/sessions").symlink_to(new.home)
    assert "through a link" in refusal(file)

    [done] = new.json("restore", file, "--skip-missing")
    assert (done["workspaces"], done["skipped"]) == ([], [str(ORIGIN / "shop")])
    assert "reconciles nightly" in new.hippo("recall", "ledger").stdout
