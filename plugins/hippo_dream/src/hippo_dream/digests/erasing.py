"""Takes sessions, entries or a text out of digests, and out of what was derived from those."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.history import find_turn, forget_items, unique_id
from hippo_core.records import DamagedError
from hippo_core.stored_data import clean_file
from hippo_core.text import find_quote
from hippo_core.workspace import Workspace
from hippo_dream.digests.cache import drop_cache, drop_from_cache
from hippo_dream.digests.entry import ID_START
from hippo_dream.digests.record import (
    DIGESTS,
    Digest,
    Lesson,
    all_digests,
    digest_at,
    digest_path,
    has_digest,
    load_digest,
    save_digest,
)
from hippo_recall.hookspecs import hippo_items_erased

_FEWEST_DIGITS = 3


def forget_entry(app: Hippo, prefix: str) -> str | None:
    """For `hippo forget ID`. The rest of the digest stays."""
    if not (prefix := prefix.strip(" []").lower()).startswith(ID_START):
        return None
    digests = (digest for each in app.all_workspaces() for digest in all_digests(each, app.warn))
    found = {e.id: e for digest in digests for e in digest.entries() if e.id.startswith(prefix)}
    if not found:
        return None
    entry = found[unique_id(prefix, found, "digest item", "hippo recall --in digests")]
    if len(prefix) < len(ID_START) + _FEWEST_DIGITS:
        raise HippoError(f"{prefix!r} is too little of an id; to erase it, give {entry.id}")
    forget_items(app, {entry.id: entry.text})
    app.warn(
        f"only this item left the digest; the turns that it was read from stay until you run "
        f"`hippo forget --session {entry.session}`"
    )
    return entry.id


def erase_sessions(app: Hippo, sessions: Collection[str]) -> None:
    for workspace, session in _held(app, sessions):
        with suppress(HippoError):  # One that cannot be read goes too.
            if digest := load_digest(workspace, session):
                _erase_vectors(app, digest, Digest(session))
        workspace.store.delete(digest_path(session))
    drop_from_cache(app, sessions)


def erase_entries(app: Hippo, ids: Collection[str]) -> None:
    if any(id.startswith(ID_START) for id in ids):
        for workspace in app.all_workspaces():
            for digest in all_digests(workspace, app.warn):
                _replace(app, workspace, digest, digest.without(ids))
        drop_cache(app)


def erase_text(app: Hippo, clean: Callable[[str], str]) -> None:
    for workspace in app.all_workspaces():
        for path in workspace.store.walk(DIGESTS) if workspace.holds(DIGESTS) else ():
            with app.as_warning():
                try:
                    digest = digest_at(workspace, path)
                except DamagedError:
                    clean_file(workspace.store, path, clean)
                    raise
                if digest:
                    _replace(app, workspace, digest, digest.cleaned(clean))


def erase_unfounded(app: Hippo, sessions: Collection[str]) -> None:
    """Drop the lessons whose quotes no longer stand in these sessions' turns.

    Such a quote cut through what was erased, so `clean` did not know the piece that it holds.
    """

    def stands(session: str, lesson: Lesson) -> bool:
        turns = ((find_turn(app.index, session, q.ordinal), q.words) for q in lesson.quotes)
        return all(turn is None or find_quote(turn.text, words) for turn, words in turns)

    for workspace, session in _held(app, sessions):
        with app.as_warning():
            if digest := load_digest(workspace, session):
                founded = tuple(lesson for lesson in digest.lessons if stands(session, lesson))
                _replace(app, workspace, digest, evolve(digest, lessons=founded))
    # It may have what a digest said before a dream read on.
    drop_from_cache(app, sessions)


def _held(app: Hippo, sessions: Collection[str]) -> Iterator[tuple[Workspace, str]]:
    return ((each, id) for each in app.all_workspaces() for id in sessions if has_digest(each, id))


def _replace(app: Hippo, workspace: Workspace, old: Digest, new: Digest) -> None:
    if new != old:
        _erase_vectors(app, old, new)
        save_digest(workspace, new)
        drop_from_cache(app, [new.session])


def _erase_vectors(app: Hippo, old: Digest, new: Digest) -> None:
    """First, since afterwards nothing would say which they were."""
    gone = {entry.text for entry in old.entries()} - {entry.text for entry in new.entries()}
    app.plugins.call(hippo_items_erased, app, gone)
