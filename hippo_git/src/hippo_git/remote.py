"""One commit of a repository on a git server, read without a checkout."""

import re
import stat
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from dulwich.errors import ObjectFormatException
from dulwich.object_store import ObjectStoreGraphWalker
from dulwich.objects import S_ISGITLINK, Blob, Commit, ObjectID, Tag, Tree, parse_tree
from dulwich.pack import Pack
from dulwich.refs import Ref

from hippo_core.errors import HippoError
from hippo_git.https import HttpsClient, printable
from hippo_git.packfile import MIB, open_pack

FOLDER_LIMIT = 8 * MIB  # of one folder's listing, which is about 150,000 names
FULL_ID = re.compile("[0-9a-fA-F]{40}")
SHORT_ID = re.compile("[0-9a-fA-F]{4,39}")

Kind = Literal["file", "folder", "link", "submodule"]


class Entry(NamedTuple):
    name: str  # as the repository stores it, so possibly hostile: "..", "a/b", not UTF-8
    kind: Kind
    id: bytes


class RemoteTree:
    """The files of one commit, readable until `remote_tree`'s block ends."""

    def __init__(self, url: str, pack: Pack, wanted: bytes) -> None:
        self._url, self._pack = url, pack
        kind, content = self._object(wanted)
        while kind == Tag.type_num:
            wanted = self._first_field(content, b"object")
            kind, content = self._object(wanted)
        if kind != Commit.type_num:
            raise HippoError(f"that ref of {url} is not a commit; name a branch, tag or commit")
        self.commit = wanted.decode()
        self._root = Entry("", "folder", self._first_field(content, b"tree"))

    def folder(self, path: str) -> Entry:
        """The folder at `path`, reached without following links. "" is the root."""
        folder = self._root
        for name in filter(None, path.split("/")):
            found = next((entry for entry in self.entries(folder) if entry.name == name), None)
            if found is None or found.kind != "folder":
                instead = f" ({name!r} is a {found.kind})" if found else ""
                raise HippoError(
                    f"{self._url} has no folder {path!r} at commit {self.commit[:12]}{instead}; "
                    "check the folder's name and the ref"
                )
            folder = found
        return folder

    def entries(self, folder: Entry) -> list[Entry]:
        """What is directly in `folder`. Callers bound their own walk: trees can repeat."""
        listing = self._content(folder, Tree.type_num)
        if len(listing) > FOLDER_LIMIT:
            raise HippoError(
                f"a folder of {self._url} lists over {FOLDER_LIMIT // MIB} MiB of names; "
                "use a smaller repository"
            )
        try:
            return [
                Entry(name.decode("utf-8", "surrogateescape"), _kind(mode), id)
                for name, mode, id in parse_tree(listing, 20)
            ]
        except (ObjectFormatException, ValueError):
            raise self._damaged() from None

    def read(self, file: Entry, limit: int) -> bytes:
        """At most `limit` bytes of a file, or of a link's target."""
        return self._content(file, Blob.type_num)[:limit]

    def _content(self, entry: Entry, expected: int) -> bytes:
        kind, content = self._object(entry.id)
        if kind != expected:
            raise self._damaged()
        return content

    def _object(self, id: bytes) -> tuple[int, bytes]:
        try:
            return self._pack.get_raw(ObjectID(id))
        except KeyError:
            raise self._damaged() from None

    def _first_field(self, content: bytes, field: bytes) -> bytes:
        # Parsing the rest would refuse the odd dates and authors that real history holds.
        if match := re.match(field + b" ([0-9a-f]{40})\n", content):
            return match[1]
        raise self._damaged()

    def _damaged(self) -> HippoError:
        return HippoError(f"{self._url} is damaged or incomplete; ask its owner to run git fsck")


@contextmanager
def remote_tree(url: str, ref: str | None, *, token: str | None = None) -> Iterator[RemoteTree]:
    """Fetch a branch, a tag or a full commit id, without history. None is the default branch.

    `token` goes only to the URL's own host and port, as the password of basic authentication.
    """
    with tempfile.TemporaryDirectory(prefix="hippo-git-") as folder:
        file = Path(folder) / "download.pack"
        wanted = _download(url, ref, token, file)
        with open_pack(file, url) as pack:
            yield RemoteTree(url, pack, wanted)


def _download(url: str, ref: str | None, token: str | None, file: Path) -> bytes:
    wanted: list[ObjectID] = []

    def choose(refs: Mapping[Ref, ObjectID], depth: int | None = None) -> list[ObjectID]:
        wanted.append(_resolve(url, ref, refs))
        return wanted

    with closing(HttpsClient(url, token)) as client:
        try:
            with file.open("wb") as output:
                nothing_held = ObjectStoreGraphWalker([], lambda _: [])
                client.fetch_pack(
                    url, choose, nothing_held, output.write, depth=1, ref_prefix=_ref_names(ref)
                )
        except HippoError:
            raise
        except Exception as error:  # dulwich meets a garbled reply with almost any exception
            if "not our ref" in str(error):
                raise _unknown(url, ref) from None
            raise client.explain(error) from None
    return wanted[0]


def _ref_names(ref: str | None) -> list[Ref]:
    """What `ref` may stand for, in the order that git tries them."""
    name = (ref or "HEAD").encode("utf-8", "surrogateescape")
    return [Ref(prefix + name) for prefix in (b"", b"refs/tags/", b"refs/heads/")]


def _resolve(url: str, ref: str | None, refs: Mapping[Ref, ObjectID]) -> ObjectID:
    # An id comes first, or a branch named after a pinned commit could stand in for it.
    if ref and FULL_ID.fullmatch(ref) and int(ref, 16):
        return ObjectID(ref.lower().encode())
    for name in _ref_names(ref):
        if name in refs:
            if len(refs[name]) != 40:
                raise HippoError(f"{url} does not use SHA-1 ids; clone it and use the folder")
            return refs[name]
    raise _unknown(url, ref)


def _unknown(url: str, ref: str | None) -> HippoError:
    if not ref:
        return HippoError(f"{url} is empty or has no default branch; name a branch, tag or commit")
    advice = "check the name with git ls-remote"
    if SHORT_ID.fullmatch(ref):
        advice = "if that is a commit, give all 40 digits of its id"
    return HippoError(f"{url} has no branch, tag or commit {printable(ref)}; {advice}")


def _kind(mode: int) -> Kind:
    if stat.S_ISDIR(mode):
        return "folder"
    if stat.S_ISLNK(mode):
        return "link"
    return "submodule" if S_ISGITLINK(mode) else "file"
