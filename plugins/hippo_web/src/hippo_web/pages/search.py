"""Search over history, notes and memories."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from hippo_core import clock
from hippo_core.errors import HippoError
from hippo_core.recallable import Asking
from hippo_core.redaction import redact
from hippo_core.storage import Scope
from hippo_recall.grouping import Group, by_session, headings_of
from hippo_recall.recall import asking_here, passage, recall, searchable_kinds
from hippo_recall.search.hits import Hit, Results
from hippo_recall.search.snippets import Snippet
from hippo_web.handling import Values, Visit, view
from hippo_web.pages.sessions import choices, speaker, title_of
from hippo_web.templating import note_url, segment, session_url

_STEP, _MOST = 20, 100
_WIDTH = 360


class Found(NamedTuple):
    kind: str
    title: str
    address: str | None
    about: str
    parts: Sequence[tuple[str, bool]]
    """The passage in pieces, each with whether it matches."""


class Listed(NamedTuple):
    """A session with its hits, or a hit alone."""

    hits: Sequence[tuple[int, Found]]
    """Each with its rank."""
    title: str = ""
    about: str = ""
    remarks: Sequence[str] = ()


@view("/search", "search.html")
def search(visit: Visit) -> Values:
    query, limit = visit.text("q").strip(), min(visit.number("limit") or _STEP, _MOST)
    values = choices(visit.app.index.sessions())
    values |= {"query": query, "found": [], "corrections": {}, "more": None, "problem": None}
    kinds = searchable_kinds(visit.app, _asking(visit))
    values["kinds"] = [(k, "Sessions" if k == "turns" else k.capitalize()) for k in kinds]
    if not query:
        return values
    try:
        results = _results(visit, query, limit + 1)
    except HippoError as error:
        return {**values, "problem": redact(str(error))}
    hits = results.hits[:limit]
    shown = [(hit, passage(hit, results, _WIDTH)) for hit in hits]
    groups = by_session(shown, headings_of(visit.app, hits))
    # Nothing is reported as delivered: looking at a memory must not strengthen it.
    return {
        **values,
        "found": [_listed(visit, group, hits, query) for group in groups],
        "count": len(hits),
        "corrections": results.corrections,
        "more": visit.link(limit=limit + _STEP) if limit < min(len(results.hits), _MOST) else None,
    }


def _results(visit: Visit, query: str, limit: int) -> Results:
    kind, since = visit.text("in"), visit.text("since")
    scope = Scope(
        project=visit.text("project") or None,
        agent=visit.text("agent") or None,
        since=clock.parse_since(since) if since else None,
    )
    return recall(
        visit.app, query, _asking(visit, scope), kinds=[kind] if kind else (), limit=limit
    )


def _asking(visit: Visit, scope: Scope | None = None) -> Asking:
    return asking_here(visit.app, scope)._replace(deliberate=False, browsing=True)


def _listed(visit: Visit, group: Group, ranked: Sequence[Hit], query: str) -> Listed:
    hits = [(ranked.index(h) + 1, _found(visit, group, h, shown, query)) for h, shown in group.hits]
    if not (heading := group.heading):
        return Listed(hits)
    return Listed(hits, title_of(heading.session), " · ".join(heading.facts), heading.remarks)


def _found(visit: Visit, group: Group, hit: Hit, shown: Snippet, query: str) -> Found:
    parts = list(_parts(shown.text, shown.marks))
    if hit.note:
        title = hit.note.title
        heading = f" · {hit.heading}" if hit.heading not in ("", title) else ""
        return Found(
            hit.kind, redact(title + heading), note_url(hit.note.path), hit.note.path, parts
        )
    address: str | None
    if hit.item and group.heading:
        address = session_url(hit.item.session, hit.item.ordinal)
        parts = [(hit.item.lead, False), *parts]
        return Found(hit.kind, hit.kind.capitalize(), address, hit.item.facts, parts)
    if hit.item:
        page = next((page for page in visit.pages.values() if page.item_kind == hit.kind), None)
        address = f"{page.path}/{segment(hit.item.id)}" if page else None
        return Found(hit.kind, hit.item.id, address, hit.item.facts, parts)
    assert hit.turn is not None
    turn = hit.turn
    facts = (
        speaker(turn),
        "in a sub-agent" if hit.session and hit.session.parent else "",
        clock.local_time(turn.ts),
        f"and {hit.repeats:,} alike" if hit.repeats else "",
    )
    address = f"{session_url(turn.session, turn.ordinal)}&{urlencode({'q': query})}"
    return Found("turn", f"Turn {turn.ordinal}", address, " · ".join(filter(None, facts)), parts)


def _parts(text: str, marks: Sequence[tuple[int, int]]) -> Iterator[tuple[str, bool]]:
    position = 0
    # Marks overlap in scripts that are searched by pairs of letters.
    for start, end in sorted(marks):
        if end > position:
            yield text[position:start], False
            yield text[max(start, position) : end], True
            position = end
    yield text[position:], False
