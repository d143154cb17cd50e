"""`hippo forget`: a session, a plugin's record or a text goes from all that hippo wrote.

The erasure is noted first and then carried out, so that it can be repeated after a crash or a
restore. What remains where only a person may change it is told through `app.warn`.
"""

import re
from collections.abc import Callable, Collection, Mapping
from operator import methodcaller

from hippo_core.app import Hippo
from hippo_core.errors import HippoError, NotYoursError
from hippo_core.grouping.regrouping import forget_unused_folders
from hippo_core.history import copies, remains
from hippo_core.history.erasing import erase_text
from hippo_core.history.erasures import (
    Erasure,
    all_erased,
    erasures,
    joined,
    kept_out,
    note_erasure,
    title_hash,
)
from hippo_core.history.everywhere import in_every_plugin, indexes, places, reconcile_keeps
from hippo_core.history.fingerprints import as_escaped, fingerprints_of
from hippo_core.history.ingesting import ingest
from hippo_core.history.lookup import unique_id
from hippo_core.hookspecs import hippo_recallables
from hippo_core.scrubber import Scrubber
from hippo_core.storage import Bookmark, Index, Scope

_SHORTEST, _LONGEST, _SHORTEST_REST = 4, 4000, 12
_MARK = re.compile(r"\[redacted[\w:-]*\]")


def forget_session(app: Hippo, prefix: str) -> list[str]:
    """Erase the session and its sub-agents for good, and return their ids."""
    from hippo_core.sessions import erasing as records

    ingest(app)
    here = places(app)[0]
    # History may lack a session that was only declared, or that ran on one's other machine.
    unindexed = {id for each in here.all_workspaces() for _, id in records.own_handoffs(here, each)}
    forgotten = {*all_erased(app).sessions, *app.index.forgotten()}
    if any(in_every_plugin(here, lambda data: data.knows_session(here, prefix))):
        unindexed.add(prefix)
    ids = _with_sub_agents(here, prefix, unindexed, forgotten)
    forget_sessions(app, ids)
    return ids


def forget_sessions(app: Hippo, ids: Collection[str]) -> None:
    """Erase exactly these, which must be one's own."""
    _forget(app, ids, {})


def forget_item(app: Hippo, prefix: str) -> str:
    """Erase one of a plugin's records, such as a memory, and return its id."""
    from hippo_core.recallable import Asking

    asking = Asking(app.workspace, Scope(), archived=True)
    for offered in app.plugins.call(hippo_recallables, app, asking):
        with app.showing_hidden():
            if prefix and (id := offered.forget(prefix)):
                return id
    # A run that was cut short may have left what was made from it.
    earlier = {id: each for each in erasures(app) for id in each.items}
    for id, erasure in earlier.items():
        if len(prefix) > len("mem_") and prefix in (id[: len(prefix)], id.partition("_")[2]):
            _carry_out(app, erasure)
            return id
    raise HippoError(
        f"no memory has an id that starts with {prefix!r}; for a session, add --session"
    )


def forget_items(app: Hippo, items: Mapping[str, str]) -> None:
    """For a plugin: erase its records, given as id and text, with all that was made from them.

    That calls every `StoredData.erase_items`, yours too. Hold no lock or transaction.
    """
    if not app.confined:
        with app.as_warning():
            ingest(app)
    _forget(app, (), items)


def forget_text(app: Hippo, text: str) -> Collection[str]:
    """Write `[redacted]` over the text wherever hippo has it. Returns the sessions that did."""
    from hippo_core.redaction import redact

    text = text.replace("\r\n", "\n").strip()
    if not _SHORTEST <= len(text) <= _LONGEST:
        raise HippoError(
            f"the text must have {_SHORTEST} to {_LONGEST:,} characters; nothing was erased"
        )
    # What is stored has passed the redactor, which may have replaced a part of the text.
    stored = redact(text)
    texts = [text, stored] if len(_MARK.sub("", stored)) >= _SHORTEST_REST else [text]
    scrubber = Scrubber(spelling for each in texts for spelling in as_escaped(each))
    # While the text is not yet noted, so that what is new counts among the sessions that held it.
    ingest(app)
    note_erasure(app, Erasure(texts=fingerprints_of(texts)))
    changed = _erase_forgotten_text(app, scrubber.scrub)
    remains.name_notes(places(app)[0], scrubber, "commit")
    return changed


def erase_again(app: Hippo, restored: Collection[str]) -> None:
    """Take out what was forgotten or sealed since a backup, which held these files of the home."""
    erased = joined(erasures(app, but=restored))
    if erased.sessions or erased.items:
        _carry_out(app, erased)
    if erased.texts:
        _erase_forgotten_text(app, erased.clean)
    if sealed := kept_out(app):
        erase_text(app, sealed.clean)


def finish_forgetting(app: Hippo) -> None:
    """Reach what an earlier `forget` could not: a tree that had moved, or that had no keep yet.

    Before there was a record of erasures, only the index knew of a forgotten session.
    """
    ours = () if app.whole_index.team else app.whole_index.forgotten()
    if unnoted := set(ours) - all_erased(app).sessions:
        forget_sessions(app, unnoted)
    keeps = (workspace.keep for workspace in app.all_workspaces())
    if unchecked := [keep for keep in keeps if keep and keep.unchecked]:
        erase_again(app, ())
        for keep in unchecked:
            with keep.locked():
                keep._replace(unchecked=False).saved()


def _with_sub_agents(
    app: Hippo, prefix: str, unindexed: set[str], forgotten: set[str]
) -> list[str]:
    sessions = [session for index in indexes(app) for session in index.sessions()]
    known = unindexed.union(session.id for session in sessions)
    # Forgetting one again completes a run that was cut short, but makes no prefix ambiguous.
    if prefix in forgotten or not any(id.startswith(prefix) for id in known):
        known |= forgotten
    ids = [unique_id(prefix, known, "session", "hippo sessions")]
    owner = next((session.owner for session in sessions if session.id == ids[0]), None)
    if owner and app.index.team:
        raise NotYoursError(f"the session {ids[0]} is {owner}'s; ask them to forget it")
    for id in ids:
        ids += [s.id for s in sessions if s.parent == id and s.owner == owner and s.id not in ids]
    return list(dict.fromkeys(ids))


def _forget(app: Hippo, sessions: Collection[str], named: Mapping[str, str]) -> None:
    here = places(app)[0]
    items = with_all_made_from(app, sessions, named)
    histories = indexes(here)
    found = filter(None, (index.session(id) for index in histories for id in sessions))
    erasure = Erasure(
        frozenset(sessions),
        frozenset(items),
        frozenset(n for index in histories for n in copies.turns_to_forget(index, sessions, items)),
        frozenset(title_hash(session.title) for session in found if session.title),
    )
    holders = [] if app.confined else remains.sessions_that_say(app.index, sessions, named)
    note_erasure(app, erasure)
    same = (e for e in erasures(app) if e.sessions & erasure.sessions or e.items & erasure.items)
    _carry_out(app, whole := joined(same))
    remains.name_sessions(app, holders)
    remains.name_changes(here, whole.sessions | whole.items)
    remains.name_notes(here, copies.telling_parts(items), "run `hippo forget --text`")


def with_all_made_from(
    app: Hippo, sessions: Collection[str], named: Mapping[str, str]
) -> dict[str, str]:
    """The plugins' records that forgetting these would erase, each as its id and text."""
    here, items, known = places(app)[0], dict(named), -1
    while len(items) > known:
        known = len(items)
        for made in in_every_plugin(here, methodcaller("made_from", here, sessions, items)):
            items |= made
    return items


def _carry_out(app: Hippo, erasure: Erasure) -> None:
    for number, place in enumerate(places(app)):
        _carry_out_in(place, erasure, is_own_home=not number and not app.confined)


def _carry_out_in(app: Hippo, erasure: Erasure, *, is_own_home: bool) -> None:
    from hippo_core.gate.erasing import erase_sources
    from hippo_core.sessions import erasing as records

    sessions, changed = erasure.sessions, set(erasure.sessions)
    # Plugins go first, while history and the record of changes still say what came from where.
    if sessions:
        in_every_plugin(app, lambda data: data.erase_sessions(app, sessions))
    if erasure.items:
        in_every_plugin(app, lambda data: data.erase_items(app, erasure.items))
    for index in indexes(app) or ([app.index] if sessions and is_own_home else []):
        changed |= _erase_history(index, erasure)
    for workspace in app.all_workspaces():
        shared = {name for name, id in records.own_handoffs(app, workspace) if id in sessions}
        erase_sources(app, workspace, sessions | erasure.items | shared)
        records.erase_sessions(app, workspace, sessions)
    if sessions and is_own_home:
        forget_unused_folders(app, (s for index in indexes(app) for s in index.sessions()))
    if changed:
        in_every_plugin(app, lambda data: data.erase_derived(app, changed))
    reconcile_keeps(app)


def _erase_history(index: Index, erasure: Erasure) -> set[str]:
    if not (erasure.sessions or erasure.turns):
        return set()
    with index.writer(wait=600) as writer:
        for key, bookmark in index.bookmarks().items():
            if bookmark.state and any(id in key for id in erasure.sessions):
                writer.append(Bookmark(key, bookmark.stamp), None, [])  # It names files.
        for id in erasure.sessions:
            writer.forget(id)
        return copies.blank_copies(index, writer, erasure)


def _erase_forgotten_text(app: Hippo, clean: Callable[[str], str]) -> Collection[str]:
    from hippo_core.gate import erasing as changes

    for place in places(app):
        in_every_plugin(place, methodcaller("forget_text", place, clean))
        for workspace in place.all_workspaces():
            changes.erase_text(place, workspace, clean)
    return erase_text(app, clean)
