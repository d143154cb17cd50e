"""Compares three versions of a pack: the one that was written, yours, and the source's now."""

import difflib
from collections.abc import Iterator, Sequence
from hashlib import sha1
from typing import Literal, NamedTuple

from attrs import evolve

from hippo_core.errors import HippoError
from hippo_dream.passes import Pass
from hippo_packs.checking import Pack, RefusalError, check
from hippo_packs.contents import ORIGIN_FILE, Contents, hashes
from hippo_packs.manifest import read_manifest
from hippo_packs.shelf import Origin, Shelf
from hippo_packs.sources import Source

Word = Literal["take", "keep", "conflict"]


class Comparison(NamedTuple):
    name: str
    origin: Origin
    local: Contents
    upstream: Contents
    source: Source
    """With the commit that was read just now."""
    words: dict[str, Word]

    def paths(self, *words: Word) -> list[str]:
        return [path for path, word in self.words.items() if word in words]

    @property
    def heading(self) -> str:
        old, new = (read_manifest(side.files).version for side in (self.local, self.upstream))
        commits = f"{self.origin.source.commit or '-'} -> {self.source.commit or '-'}"
        return f"{self.name} {old} -> {new}, commit {commits}"

    @property
    def taken(self) -> dict[str, str | None]:
        return {path: self.upstream.files.get(path) for path in self.paths("take")}

    def diff(self) -> Iterator[str]:
        for path in self.paths("take", "conflict"):
            old, new = self.local.files.get(path), self.upstream.files.get(path)
            yield f"diff --git local/{path} upstream/{path}"
            yield f"index {_blob_id(old)}..{_blob_id(new)} 100644"
            yield from difflib.unified_diff(
                (old or "").splitlines(),
                (new or "").splitlines(),
                "/dev/null" if old is None else f"local/{path}",
                "/dev/null" if new is None else f"upstream/{path}",
                lineterm="",
            )

    def result(self) -> Pack:
        """The pack as the update would leave it, with your side of any conflict."""
        merged = {**self.local.files, **self.taken}
        files = {path: text for path, text in sorted(merged.items()) if text is not None}
        unreadable = [found for found in self.local.findings if found.level == "error"]
        return check(Contents(files, unreadable, self.local.unread, self.local.complete))


def compare(shelf: Shelf, name: str, ref: str | None) -> Comparison:
    shelf.require(name)
    origin = shelf.origin(name)
    if origin is None:
        raise HippoError(f"{name} has no {ORIGIN_FILE}, so there is no source to read")
    if ref and origin.source.kind != "git":
        raise HippoError(f"--ref needs a git source, and {name} came from {origin.source}")
    upstream, source = evolve(origin.source, ref=ref or origin.source.ref).fetch()
    _require_same_pack(name, upstream, source)
    local = shelf.contents(name)
    base, yours, theirs = origin.files, hashes(local.files), hashes(upstream.files)
    words: dict[str, Word] = {}
    for path in sorted({*yours, *theirs}):
        if yours.get(path) == theirs.get(path):
            continue
        if theirs.get(path) == base.get(path):
            words[path] = "keep"
        else:
            words[path] = "take" if yours.get(path) == base.get(path) else "conflict"
    return Comparison(name, origin, local, upstream, source, words)


def _require_same_pack(name: str, upstream: Contents, source: Source) -> None:
    """A clone's origin could name any folder, whose files a diff would then print."""
    for finding in upstream.findings:
        if finding.level == "error":
            raise RefusalError(f"the source cannot be read ({finding.file}: {finding.problem})")
    if read_manifest(upstream.files).name != name:
        raise RefusalError(f"{source} has no valid pack.toml that names the pack {name}")


def check_update(
    shelf: Shelf, comparison: Comparison, result: Pack, *, accept_reads: bool, keep_local: bool
) -> None:
    result.require_valid("the result would not validate")
    shelf.refuse_clashes(result)
    wider = list(_widenings(check(comparison.local).passes, result.passes))
    if wider and not accept_reads:
        raise RefusalError(
            f"the update widens what it reads ({'; '.join(wider)}); "
            "rerun with --accept-reads to allow that"
        )
    if (conflicts := comparison.paths("conflict")) and not keep_local:
        raise RefusalError(
            f"{len(conflicts)} files changed both here and upstream; "
            "rerun with --keep-local to keep yours"
        )


def _widenings(before: Sequence[Pass], after: Sequence[Pass]) -> Iterator[str]:
    known = {pass_.name: pass_ for pass_ in before}
    for new in after:
        old = known.get(new.name)
        if old is None:
            yield f"the pass {new.name} is new, and reads {', '.join(new.reads)}"
            continue
        for key in ("reads", "note_types", "note_paths"):
            had, has = getattr(old, key), getattr(new, key)
            if had and not has:
                yield f"{new.name} loses its {key}"
            elif had and (added := [value for value in has if value not in had]):
                yield f"{new.name} adds {', '.join(added)} to {key}"
        if old.per_note and not new.per_note:
            yield f"{new.name} turns per_note off"


def _blob_id(text: str | None) -> str:
    """As git abbreviates it."""
    if text is None:
        return "0" * 7
    data = text.encode()
    return sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()[:7]
