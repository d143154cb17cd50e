"""The read-only store, over a real git server."""

import shutil

import pytest

from hippo_core.errors import HippoError
from hippo_core.testing.contracts import ReadOnlyStoreContract
from hippo_git import store as remote_store
from hippo_git.remote import remote_tree
from support.git_server import GitServer


class TestRemoteStore(ReadOnlyStoreContract):
    @pytest.fixture
    def store(self, machine, monkeypatch, folder):
        with GitServer(machine) as server:
            monkeypatch.setenv("GIT_SSL_CAINFO", str(server.certificate))
            repository = server.repository("vault.git")
            shutil.copytree(folder, repository.folder, symlinks=True, dirs_exist_ok=True)
            repository.commit()
            with remote_tree(repository.url, None) as tree:
                yield remote_store.RemoteStore(tree)

    def test_writes_and_what_is_past_a_limit_are_refused(self, store, monkeypatch):
        monkeypatch.setattr(remote_store, "WALK_LIMIT", 3)
        monkeypatch.setattr(remote_store, "FILE_LIMIT", 3)
        for action, message in (
            (lambda: store.write("notes/api.md", b""), "clone it"),
            (lambda: store.delete("notes/api.md"), "clone it"),
            (lambda: store.walk("."), "over 3 paths"),
            (lambda: store.read("notes/api.md"), "split or remove"),
        ):
            with pytest.raises(HippoError, match=message):
                action()
