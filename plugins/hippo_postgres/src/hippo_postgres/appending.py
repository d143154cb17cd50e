"""Tells a session's new turns from repeats and forks' copies, inside the caller's transaction."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from attrs import asdict

from hippo_core.errors import NotYoursError
from hippo_core.storage import NewTurn, Session
from hippo_postgres import storing
from hippo_postgres.rows import storable
from hippo_postgres.scrubbing import as_scrubbed

if TYPE_CHECKING:
    from hippo_postgres.server import Connection

_SAVE_SESSION = """
INSERT INTO sessions AS old (
    id, machine, agent, parent, forked_from, cwd, project, folder, branch, title,
    input_tokens, output_tokens, scrubbed
) VALUES (
    %(id)s, %(machine)s, %(agent)s, %(parent)s, %(forked_from)s, %(cwd)s, %(name)s, %(project)s,
    %(branch)s, %(title)s, %(input_tokens)s, %(output_tokens)s, %(scrubbed)s
)
ON CONFLICT (id) DO UPDATE SET
    machine = coalesce(nullif(excluded.machine, ''), old.machine),
    (parent, forked_from) =
        (coalesce(excluded.parent, old.parent), coalesce(excluded.forked_from, old.forked_from)),
    (cwd, folder) = (coalesce(old.cwd, excluded.cwd), coalesce(old.folder, excluded.folder)),
    project = coalesce(old.project, excluded.project),
    branch = CASE WHEN old.scrubbed THEN old.branch ELSE coalesce(excluded.branch, old.branch) END,
    title = CASE WHEN old.scrubbed THEN old.title ELSE coalesce(excluded.title, old.title) END,
    scrubbed = old.scrubbed OR excluded.scrubbed,
    input_tokens = greatest(excluded.input_tokens, old.input_tokens),
    output_tokens = greatest(excluded.output_tokens, old.output_tokens)
RETURNING turns, forked_from
"""
_HOLDERS = """
SELECT identity, session, ordinal, copied, origin, CASE WHEN session = %s THEN text END
FROM turns WHERE identity = ANY (%s::bigint[])
    AND (SELECT owner FROM sessions WHERE id = session) = current_user
"""
_ANCESTORS = """
WITH RECURSIVE line AS (
    SELECT forked_from AS id FROM sessions WHERE id = %s
    UNION SELECT forked_from FROM line JOIN sessions USING (id)
)
SELECT id FROM line WHERE id NOTNULL
"""


def claim(db: Connection, session: str, origin: str | None = None) -> tuple[bool, bool]:
    """Lock a session of one's own. Returns whether it is stored, and whether it was forgotten."""
    storing.lock(db, session, origin)
    [(owner, me, forgotten)] = db.execute(
        "SELECT (SELECT owner FROM sessions WHERE id = %(id)s), current_user::text, "
        "EXISTS (SELECT FROM forgotten WHERE id = %(id)s AND owner = current_user)",
        {"id": session},
    )
    if owner not in (None, me):
        raise NotYoursError(f"the session {session} is {owner}'s, and only they can change it")
    return owner is not None, forgotten


def append(
    db: Connection, machine: str, session: Session, name: str | None, turns: Sequence[NewTurn]
) -> int:
    stored, forgotten = claim(db, session.id, session.forked_from)
    if forgotten or not (turns or stored):
        return 0
    replacements = as_scrubbed(db, session.id, turns)
    values = asdict(session) | {"name": name, "machine": "" if session.elsewhere else machine}
    values |= {"title": storable(session.title), "branch": storable(session.branch)}
    if replacements and not session.scrubbed:
        # A fork's title may repeat what was scrubbed.
        values |= {"title": None, "branch": None, "scrubbed": True}
    [(count, forked_from)] = db.execute(_SAVE_SESSION, values)
    fresh = _new_turns(
        db, session.id, forked_from, [replacements.get(t.identity, t) for t in turns]
    )
    storing.insert(db, session.id, dict(enumerate(fresh, count)))
    return len(fresh)


def _new_turns(
    db: Connection, session: str, forked_from: str | None, turns: Sequence[NewTurn]
) -> list[NewTurn]:
    """Those that the session lacks, with copies marked. The others take their new text."""
    fresh: dict[int, NewTurn] = {}
    for turn in turns:
        fresh.setdefault(turn.identity, turn)
    repeats: dict[int, NewTurn] = {}
    originals: dict[str, list[int]] = {}
    held = db.execute(_HOLDERS, (session, list(fresh))).fetchall()
    for identity, holder, ordinal, copied, origin, text in held:
        if holder == session:
            turn = fresh.pop(identity)
            if (turn.text.encode(), turn.origin) != (text, origin):
                repeats[ordinal] = turn._replace(copied=copied)
        elif not copied:
            originals.setdefault(holder, []).append(identity)
    for holder, identities in originals.items():
        shared = {id for id in identities if id in fresh and not fresh[id].copied}
        if shared and not _takes_over(db, session, forked_from, holder, shared):
            fresh |= {identity: fresh[identity]._replace(copied=True) for identity in shared}
    if repeats:
        storing.replace(db, session, repeats)
    return list(fresh.values())


def _takes_over(
    db: Connection, session: str, forked_from: str | None, holder: str, shared: Collection[int]
) -> bool:
    """If the holder is only a fork that was read first, mark its turns as the copies."""
    ancestors = [id for (id,) in db.execute(_ANCESTORS, (holder,))]
    if session not in ancestors and (forked_from or not ancestors):
        return False
    storing.lock(db, holder)
    storing.rewrite(db, holder, lambda t: t._replace(copied=t.copied or t.identity in shared))
    return True
