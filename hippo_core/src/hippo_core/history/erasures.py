"""The record of what a person has forgotten, by which no ingest or restore brings it back.

Each erasure is a file of its own, so that a restore adds to them and replaces none.
"""

from __future__ import annotations

from collections.abc import Container, Iterable
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import astuple, evolve, frozen

from hippo_core import clock
from hippo_core.history.branch_names import with_clean_branches
from hippo_core.history.fingerprints import Fingerprint, fingerprints_of, recovered
from hippo_core.records import RecordFile
from hippo_core.scrubber import Scrubber
from hippo_core.storage import FORGOTTEN, Mention, NewTurn, Redacted
from hippo_core.stored_data import SEALED
from hippo_core.terms import index_terms

if TYPE_CHECKING:
    from hippo_core.app import Hippo
    from hippo_core.history.preparation import Batch

_FOLDER, _VERSION = "erased", 1
_REMEDY = "restore it, or remove it and forget the same again"


class _OfSealed(Fingerprint):
    """Its folder tells it from that of a forgotten text."""


@frozen
class Erasure:
    """It holds no text."""

    sessions: frozenset[str] = frozenset()
    items: frozenset[str] = frozenset()
    """The ids of plugins' records."""
    turns: frozenset[int] = frozenset()
    """The identities of turns that other sessions may hold too; of scrubbed ones, the slots."""
    titles: frozenset[str] = frozenset()
    """Each session's `title_hash`, since a fork takes the title along."""
    texts: frozenset[Fingerprint] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.sessions or self.items or self.turns or self.texts)

    def __or__(self, other: Erasure) -> Erasure:
        return Erasure(
            self.sessions | other.sessions,
            self.items | other.items,
            self.turns | other.turns,
            self.titles | other.titles,
            self.texts | other.texts,
        )

    def clean(self, text: str) -> str:
        """`text` with `[redacted]` in place of each of `texts`."""
        return self._scrubber(text).scrub(text)

    def spellings(self, text: str) -> list[str]:
        """Each of `texts` that `text` has, as it stands there."""
        return self._scrubber(text).spellings(text)

    def _scrubber(self, text: str) -> Scrubber:
        sealed = {each for each in self.texts if isinstance(each, _OfSealed)}
        return Scrubber(recovered(self.texts - sealed, text), sealed=recovered(sealed, text))

    def covers(self, turn: NewTurn) -> bool:
        return turn.identity in self.turns or turn.slot in self.turns

    def covers_title(self, title: str | None) -> bool:
        return bool(title and title_hash(title) in self.titles)

    def left_of(self, batch: Batch) -> Batch:
        """What may be stored of a transcript's next part."""
        info = batch.session
        if not self or info is None:
            return batch
        if self.sessions & {info.id, info.parent}:
            return batch._replace(session=None, turns=[], state={**batch.state, "calls": {}})
        title = None if self.covers_title(info.title) else info.title and self.clean(info.title)
        info = evolve(info, title=title, branch=info.branch and self.clean(info.branch))
        turns = list(map(self.cleaned, batch.turns))
        return batch._replace(
            session=info, turns=turns, state=with_clean_branches(batch.state, self.clean)
        )

    def cleaned(self, turn: NewTurn) -> NewTurn:
        """The turn as it may be stored. A forgotten one keeps its place among the others."""
        if self.covers(turn):
            return turn._replace(text=FORGOTTEN, origin="system", terms="", mentions=())
        if not self.texts:
            return turn
        mentions = tuple(Mention(action, self.clean(target)) for action, target in turn.mentions)
        if (text := Redacted(self.clean(turn.text))) != turn.text:
            terms = turn.terms and index_terms(text, prose=turn.role in ("user", "assistant"))
            turn = turn._replace(text=text, terms=terms)
        return turn._replace(mentions=mentions)


def title_hash(title: str) -> str:
    return blake2b(title.encode(errors="replace"), digest_size=8).hexdigest()


def erasures(app: Hippo, but: Container[str] = ()) -> list[Erasure]:
    """What this person forgot, oldest first. `but` has paths below the home."""
    return _load_all(app, _FOLDER, but)


def kept_out(app: Hippo) -> Erasure:
    """The secrets that were given to `keep_out` on this machine."""
    texts = joined(_load_all(app, SEALED)).texts
    return Erasure(texts=frozenset(_OfSealed(*astuple(each)) for each in texts))


def all_erased(app: Hippo) -> Erasure:
    """All that was forgotten or is kept out. Ask it before you store what a session says."""
    return joined(erasures(app)) | kept_out(app)


def keep_out(app: Hippo, secrets: Iterable[str]) -> None:
    """Have later ingests and restores redact these values, which `erase_text` has taken out."""
    known = kept_out(app)
    if new := [secret for secret in secrets if secret not in known.spellings(secret)]:
        note_erasure(app, Erasure(texts=fingerprints_of(new)), SEALED)


def joined(several: Iterable[Erasure]) -> Erasure:
    whole = Erasure()
    for erasure in several:
        whole |= erasure
    return whole


def note_erasure(app: Hippo, erasure: Erasure, folder: str = _FOLDER) -> None:
    app.make_home()
    _file(app.home / folder / f"{clock.new_id()}.json").save(erasure)


def _load_all(app: Hippo, folder: str, but: Container[str] = ()) -> list[Erasure]:
    found = sorted((app.home / folder).glob("[!.]*.json"))
    files = (file for file in found if f"{folder}/{file.name}" not in but)
    return [erasure for file in files if (erasure := _file(file).load(_checked)) is not None]


def _file(path: Path) -> RecordFile[Erasure]:
    return RecordFile(Erasure, path, _VERSION, _REMEDY)


def _checked(
    sessions: list[str],
    items: list[str],
    turns: list[int],
    titles: list[str],
    texts: list[dict[str, object]],
) -> Erasure:
    """A failing tool's hook reads these, and cannot wait for cattrs."""
    fingerprints = frozenset(Fingerprint(**values) for values in texts)  # type: ignore[arg-type]
    return Erasure(
        frozenset(sessions), frozenset(items), frozenset(turns), frozenset(titles), fingerprints
    )
