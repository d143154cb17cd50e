"""The list of sessions, and the reader."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import PurePath
from typing import Any

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.history import find_session
from hippo_core.hookspecs import hippo_digests
from hippo_core.sessions import ShownDigest
from hippo_core.storage import Index, Session
from hippo_web.conversation import Reading, turns_a_page
from hippo_web.handling import NotFoundError, Values, Visit, view
from hippo_web.highlighting import finder_for
from hippo_web.session_days import active_on, parse_day, top_of
from hippo_web.session_titles import title_of
from hippo_web.session_work import shown_work

_SESSIONS = 50


def choices(known: Iterable[Session]) -> dict[str, Any]:
    """The options of the filters by agent and by project, as (value, label)."""
    pairs = {(session.agent, session.project) for session in known}
    names = {project: PurePath(project).name for _, project in pairs if project}
    taken = list(names.values())
    projects = [(p, name if name and taken.count(name) == 1 else p) for p, name in names.items()]
    return {
        "agents": sorted({(agent, agent) for agent, _ in pairs}),
        "projects": sorted(projects, key=lambda option: option[1].casefold()),
    }


@view("/sessions", "sessions.html")
def sessions(visit: Visit) -> Values:
    known, agent, project = visit.app.index.sessions(), visit.text("agent"), visit.text("project")
    day = parse_day(visit.text("day")) if visit.text("day") else None
    by_id = {session.id: session for session in known}
    family_sizes = Counter(top_of(session, by_id).id for session in known)
    tops = active_on(visit.app.index, known, day) if day else map(by_id.__getitem__, family_sizes)
    chosen = [s for s in tops if agent in ("", s.agent) and project in ("", s.project)]
    chosen.sort(key=lambda session: session.ended.timestamp() if session.ended else 0, reverse=True)
    return {
        "sessions": visit.paged(chosen, _SESSIONS),
        "day": day,
        "family_sizes": family_sizes,
        "title_of": partial(title_of, visit.app),
        **choices(known),
    }


@view("/sessions/{id:path}", "session.html")
def reader(visit: Visit) -> Values:
    app = visit.app
    session = _session(app.index, visit.text("id"))
    wanted = visit.number("turn") if visit.text("turn").strip() else None
    if wanted is not None and wanted >= session.turns:
        visit.notices.append(f"this session has no turn {wanted:,}, so its end is shown")
    size = turns_a_page(app, session)
    # `page` wins, so that the pager leads away from the turn that the reader opened at.
    paged = visit.paged(range(session.turns), size, default=(wanted or 0) // size + 1)
    start = (paged.number - 1) * size
    find = finder_for(visit.text("q"), visit.text("near").split()) if visit.text("q") else None
    digests, work = app.plugins.call(hippo_digests, app, session), None
    if paged.number == 1:
        with app.as_warning():
            work = shown_work(app, session)
    return {
        "session": session,
        "title_of": partial(title_of, app),
        "paged": paged,
        "blocks": list(Reading(app, session, wanted, find).blocks(start, start + size)),
        "wanted": wanted,
        "work": work,
        "digests": digests,
        "notes": _notes_here(app, session, digests),
    }


def _notes_here(app: Hippo, session: Session, digests: Sequence[ShownDigest]) -> set[str]:
    """Those of the digests' notes that this dashboard has a page for."""
    named = {path for digest in digests for lesson in digest.lessons for path in lesson.notes}
    with app.as_warning():
        if named and (here := app.workspace) and app.project(here.root) == session.project:
            return {path for path in named if here.is_note(path) and here.holds(path)}
    return set()


def _session(index: Index, id: str) -> Session:
    try:
        return find_session(index, id)
    except HippoError as error:
        raise NotFoundError(str(error)) from None
