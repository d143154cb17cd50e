"""Updates a pack from three versions: the one that was written, yours, and the source's now."""

import difflib
from collections.abc import Iterator, Sequence
from hashlib import sha1
from typing import Literal, NamedTuple

from attrs import evolve

from hippo_cli.output import say, show_diff
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_dream.core_pack import PACKS
from hippo_dream.passes import Pass
from hippo_packs.checking import Pack, RefusalError, check
from hippo_packs.contents import ORIGIN_FILE, Contents, hashes
from hippo_packs.installed import InstalledPacks, Origin
from hippo_packs.manifest import read_manifest
from hippo_packs.sources import Source
from hippo_packs.steps import check_and_print, locked_packs, require_review

Outcome = Literal["take", "keep", "conflict"]


class Comparison(NamedTuple):
    name: str
    origin: Origin
    local: Contents
    upstream: Contents
    source: Source
    """With the commit that was read just now."""
    outcomes: dict[str, Outcome]

    def paths(self, *outcomes: Outcome) -> list[str]:
        return [path for path, outcome in self.outcomes.items() if outcome in outcomes]

    @property
    def taken(self) -> dict[str, str | None]:
        return {path: self.upstream.files.get(path) for path in self.paths("take")}

    def show(self) -> None:
        if not self.paths("take", "conflict"):
            say(f"{self.name} is up to date")
            return
        old, new = (read_manifest(side.files).version for side in (self.local, self.upstream))
        commits = f"{self.origin.source.commit or '-'} -> {self.source.commit or '-'}"
        say(f"{self.name} {old} -> {new}, commit {commits}")
        for path, outcome in self.outcomes.items():
            say(f"{outcome} {path}")
        show_diff("\n".join(self._diff()))

    def _diff(self) -> Iterator[str]:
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

    def result(self) -> Contents:
        """The pack as the update would leave it, with your side of any conflict."""
        merged = {**self.local.files, **self.taken}
        files = {path: text for path, text in sorted(merged.items()) if text is not None}
        unreadable = [found for found in self.local.findings if found.level == "error"]
        return evolve(self.local, files=files, findings=unreadable)


def compare(installed: InstalledPacks, name: str, ref: str | None) -> Comparison:
    installed.require(name)
    origin = installed.origin(name)
    if origin is None:
        raise HippoError(f"{name} has no {ORIGIN_FILE}, so there is no source to read")
    if ref and origin.source.kind != "git":
        raise HippoError(f"--ref needs a git source, and {name} came from {origin.source}")
    upstream, source = evolve(origin.source, ref=ref or origin.source.ref).fetch()
    _require_same_pack(name, upstream, source)
    local = installed.contents(name)
    base, yours, theirs = origin.files, hashes(local.files), hashes(upstream.files)
    outcomes: dict[str, Outcome] = {}
    for path in sorted({*yours, *theirs}):
        if yours.get(path) == theirs.get(path):
            continue
        if theirs.get(path) == base.get(path):
            outcomes[path] = "keep"
        else:
            outcomes[path] = "take" if yours.get(path) == base.get(path) else "conflict"
    return Comparison(name, origin, local, upstream, source, outcomes)


def _require_same_pack(name: str, upstream: Contents, source: Source) -> None:
    """A clone's origin could name any folder, whose files a diff would then print."""
    for finding in upstream.findings:
        if finding.level == "error":
            raise RefusalError(f"the source cannot be read ({finding.file}: {finding.problem})")
    if read_manifest(upstream.files).name != name:
        raise RefusalError(f"{source} has no valid pack.toml that names the pack {name}")


def update_pack(
    app: Hippo, name: str, ref: str | None, *, keep_local: bool, accept_reads: bool
) -> None:
    with locked_packs(app) as installed:
        comparison = compare(installed, name, ref)
        comparison.show()
        files = hashes(comparison.upstream.files)
        origin = evolve(comparison.origin, source=comparison.source, files=files)
        if not comparison.paths("take", "conflict"):
            # The same text may have come by another ref, or by an edit that both sides made.
            if origin != comparison.origin:
                installed.put(name, {}, origin)
            return
        result = check_and_print(comparison.result())
        result.require_valid("the result would not validate")
        installed.refuse_clashes(result)
        _require_consent(comparison, result, accept_reads=accept_reads, keep_local=keep_local)
        origin = evolve(origin, review=require_review(app, result))
        if installed.contents(name).files != comparison.local.files:
            raise RefusalError(f"{name} was edited during the review; run the update again")
        installed.put(name, comparison.taken, origin)
    say(f"updated {PACKS}/{name}/")


def _require_consent(
    comparison: Comparison, result: Pack, *, accept_reads: bool, keep_local: bool
) -> None:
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
