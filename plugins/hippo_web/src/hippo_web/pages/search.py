"""Search over history, notes and memories."""

from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from markupsafe import Markup, escape

from hippo_core import clock
from hippo_core.errors import HippoError
from hippo_core.recallable import Asking
from hippo_core.redaction import redact
from hippo_core.storage import Scope
from hippo_recall.grouping import Group, by_session, headings_of
from hippo_recall.recall import asking_here, passage, recall, searchable_kinds
from hippo_recall.search.hits import Hit, Results
from hippo_recall.search.marking import Marker
from hippo_recall.search.snippets import Snippet
from hippo_web.handling import Values, Visit, view
from hippo_web.highlighting import marked
from hippo_web.pages.sessions import choices
from hippo_web.rendering import render_excerpt
from hippo_web.session_titles import speaker, title_of
from hippo_web.templating import note_url, segment, session_url

# The first ten come from one short look, as those of `hippo recall` do.
_FIRST, _STEP, _MOST = 10, 20, 100
_WIDTH = 360


class Found(NamedTuple):
    kind: str
    title: str
    address: str | None
    about: str
    excerpt: Markup


class Listed(NamedTuple):
    """A session with its hits, or a hit alone."""

    hits: Sequence[tuple[int, Found]]
    """Each with its rank."""
    title: str = ""
    about: str = ""
    remarks: Sequence[str] = ()


@view("/search", "search.html")
def search(visit: Visit) -> Values:
    query, limit = visit.text("q").strip(), min(visit.number("limit") or _FIRST, _MOST)
    values = choices(visit.app.index.sessions())
    values |= {"query": query, "found": [], "corrections": {}, "more": None, "problem": None}
    kinds = searchable_kinds(visit.app, _asking(visit))
    values["kinds"] = [(k, "Sessions" if k == "turns" else k.capitalize()) for k in kinds]
    if not query:
        return values
    try:
        results = _results(visit, query, limit)
    except HippoError as error:
        return {**values, "problem": redact(str(error))}
    hits = results.hits
    shown = [(hit, passage(hit, results, _WIDTH)) for hit in hits]
    groups = by_session(shown, headings_of(visit.app, hits))
    # Nothing is reported as delivered: looking at a memory must not strengthen it.
    return {
        **values,
        "found": [_listed(visit, group, results, query) for group in groups],
        "count": len(hits),
        "corrections": results.corrections,
        "more": visit.link(limit=limit + _STEP) if len(hits) == limit < _MOST else None,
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


def _listed(visit: Visit, group: Group, results: Results, query: str) -> Listed:
    hits = [
        (results.hits.index(hit) + 1, _found(visit, group, hit, shown, results, query))
        for hit, shown in group.hits
    ]
    if not (heading := group.heading):
        return Listed(hits)
    title = title_of(visit.app, heading.session)
    return Listed(hits, title, " · ".join(heading.facts), heading.remarks)


def _found(
    visit: Visit, group: Group, hit: Hit, shown: Snippet, results: Results, query: str
) -> Found:
    find = Marker(results.weights, hit.forms, results.query).spans
    if hit.turn and not hit.turn.is_prose:
        excerpt = marked(shown.text, shown.marks)
    else:
        excerpt = render_excerpt(visit.app.hide_folders(shown.text), find)
    if hit.note:
        # A note may match by its title, heading or file name alone.
        title, path = hit.note.title, hit.note.path
        heading = f" · {hit.heading}" if hit.heading not in ("", title) else ""
        title = visit.app.hide_folders(redact(title + heading))
        about = path if shown.marks or find(title) else marked(path, find(path))
        return Found(hit.kind, marked(title, find(title)), note_url(path), about, excerpt)
    address: str | None
    if hit.item and group.heading:
        address = session_url(hit.item.session, hit.item.ordinal)
        excerpt = escape(hit.item.lead) + excerpt
        return Found(hit.kind, hit.kind.capitalize(), address, hit.item.facts, excerpt)
    if hit.item:
        page = next((page for page in visit.pages.values() if page.item_kind == hit.kind), None)
        address = f"{page.path}/{segment(hit.item.id)}" if page else None
        return Found(hit.kind, hit.item.id, address, hit.item.facts, excerpt)
    assert hit.turn is not None
    turn = hit.turn
    facts = (
        speaker(turn),
        "in a sub-agent" if hit.session and hit.session.parent else "",
        clock.local_time(turn.ts),
        f"and {hit.repeats:,} alike" if hit.repeats else "",
    )
    near = {"near": " ".join(results.corrections.values())} if results.corrections else {}
    address = f"{session_url(turn.session, turn.ordinal)}&{urlencode({'q': query, **near})}"
    return Found("turn", f"Turn {turn.ordinal}", address, " · ".join(filter(None, facts)), excerpt)
