"""The contract of `hippo_core.storage.Store`, in a reading half and a writing half."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hippo_core.errors import HippoError
from hippo_core.storage import Store
from hippo_core.testing.contracts.base import Contract, raising

_FILES = {
    ".hippo/hippo.toml": b'protocol = "HIPPO_V1"\n',
    "notes/.draft.md": b"hidden",
    "notes/.obsidian/app.json": b"{}",
    "notes/Empty.md": b"",
    "notes/Payments.md": b"\xef\xbb\xbf# Payments\r\n\r\nAmounts are cents.",
    "notes/api/支払い v2.md": b"\xff\0 not text\n",
    "notes/api.md": b"# API\n",
    "notes-old/Payments.md": b"# Old\n",
}
_LEAVING = ("../outside/private.md", "notes/../../outside/private.md")
_LINKED = ("notes/Link.md", "notes/linked/private.md")
_STAY_INSIDE = "a cloned repository must not reach outside the workspace"


class ReadOnlyStoreContract(Contract):
    """Add the fixture `store`: the object under test, holding what the fixture `folder` holds."""

    has_links = True
    """Set it to False for storage that cannot hold a symbolic link."""

    @pytest.fixture
    def folder(self, tmp_path: Path) -> Path:
        root, outside = tmp_path / "workspace", tmp_path / "outside"
        for path, data in {**_FILES, "../outside/private.md": b"private"}.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(data)
        if self.has_links:
            (root / "notes/Link.md").symlink_to(outside / "private.md")
            (root / "notes/linked").symlink_to(outside)
        return root

    @pytest.fixture
    def forbidden(self, tmp_path: Path) -> list[str]:
        absolute = str(tmp_path / "outside/private.md")
        return [absolute, *_LEAVING, *(_LINKED if self.has_links else ())]

    def test_bytes_come_back_exactly(self, store: Store) -> None:
        assert {path: store.read(path) for path in _FILES} == _FILES, (
            "receipts hash a note's bytes: keep the BOM and the line ends"
        )

    def test_what_is_no_file_reads_as_none(self, store: Store) -> None:
        for path in ("notes/Missing.md", "missing/Note.md", "notes", "notes/api.md/below"):
            assert store.read(path) is None, "None means absent, and b'' means empty"

    def test_files_and_folders_exist(self, store: Store) -> None:
        assert all(map(store.exists, [*_FILES, "notes", "notes/api"])), "folders count too"
        assert not any(map(store.exists, ["note", "notes/Pay", "a/b"])), "match whole names"

    def test_walking_lists_visible_files_in_order(self, store: Store) -> None:
        visible = ["notes/Empty.md", "notes/Payments.md", "notes/api.md", "notes/api/支払い v2.md"]
        assert list(store.walk("notes")) == visible, (
            "give whole paths, sorted as text, without links and names that start with a dot"
        )
        assert list(store.walk(".")) == ["notes-old/Payments.md", *visible], "`.` is the root"
        assert list(store.walk(".hippo")) == [".hippo/hippo.toml"], "`folder` may be hidden"
        assert list(store.walk("missing")) == [], "a missing folder is an empty one"

    def test_reading_stays_inside(self, store: Store, forbidden: list[str]) -> None:
        for path in forbidden:
            for action in (store.read, store.exists, store.walk):
                with raising(HippoError, f"{action.__name__}({path!r}): {_STAY_INSIDE}"):
                    action(path)


class StoreContract(ReadOnlyStoreContract):
    """The same fixture, for a store that also writes."""

    def test_writing_creates_and_replaces(self, store: Store) -> None:
        for data in (b"first, and longer\r\n", b"\xff\0", b""):
            store.write("new/deep/Note.md", data)
            assert store.read("new/deep/Note.md") == data, "create folders, and replace it all"
        assert list(store.walk("new")) == ["new/deep/Note.md"], "leave no temporary file"

    def test_deleting_removes_one_file_and_may_be_repeated(self, store: Store) -> None:
        for _ in range(2):
            store.delete("notes/api.md")
            assert store.read("notes/api.md") is None and not store.exists("notes/api.md")
        assert all(store.exists(path) for path in _FILES if path != "notes/api.md")

    def test_a_reader_never_sees_half_a_write(self, store: Store) -> None:
        versions = [letter * 200_000 for letter in (b"a", b"b")]
        store.write("notes/Big.md", versions[0])
        with ThreadPoolExecutor(1) as pool:
            writes = [pool.submit(store.write, "notes/Big.md", data) for data in versions * 5]
            while not writes[-1].done():
                whole = store.read("notes/Big.md") in versions
                assert whole, "write elsewhere, then swap: see hippo_core.files.write_atomic"
        assert [write.exception() for write in writes if write.exception()] == []

    def test_writing_stays_inside(self, store: Store, forbidden: list[str]) -> None:
        for path in forbidden:
            with raising(HippoError, f"write({path!r}): {_STAY_INSIDE}"):
                store.write(path, b"changed")
            with raising(HippoError, f"delete({path!r}): {_STAY_INSIDE}"):
                store.delete(path)
