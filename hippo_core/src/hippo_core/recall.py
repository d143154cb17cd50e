"""The one search, as commands, tools and pages use it."""

from collections.abc import Collection, Iterable
from pathlib import Path

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.notes.note import Note, read_notes
from hippo_core.recallable import Asking
from hippo_core.search.hits import Hit, Results
from hippo_core.search.query import parse_query
from hippo_core.search.ranking import rank
from hippo_core.search.snippets import Snippet, snippet
from hippo_core.storage import Scope
from hippo_core.text import estimate_tokens
from hippo_core.workspace import Workspace

__all__ = [
    "KINDS",
    "Hit",
    "Results",
    "Snippet",
    "asking_here",
    "label",
    "passage",
    "recall",
    "within",
]

KINDS = ("turns", "notes", "memories")
_WIDTH, _ITEM_WIDTH = 240, 800


def recall(
    app: Hippo,
    query: str,
    asking: Asking | None = None,
    *,
    kinds: Collection[str] = (),
    limit: int = 10,
) -> Results:
    """The best hits of the `kinds`. By default those are all that the scope can apply to."""
    parsed = parse_query(query)
    workspace, scope, *_ = asking = asking or asking_here(app)
    kinds = kinds or (("turns",) if scope.agent or scope.since else KINDS)
    index = app.index if "turns" in kinds else None
    notes = _notes(app, workspace) if workspace and "notes" in kinds else ()
    offered = [found for found in app.recallables(asking) if found.name in kinds]
    if app.config.embedding_model:
        from hippo_core.search.fusion import POOL, with_meaning

        pool = max(limit, POOL)
        with app.as_warning():
            found = rank(parsed, index, notes, scope, pool, recallables=offered)
            turns_in = scope if index else None
            hits = with_meaning(app, query, parsed, found, list(notes), turns_in, pool)
            return _retold(app, workspace, found._replace(hits=hits[:limit]))
    return _retold(app, workspace, rank(parsed, index, notes, scope, limit, recallables=offered))


def _notes(app: Hippo, workspace: Workspace) -> Iterable[Note]:
    if app.kept_notes:
        return app.kept_notes.current(workspace, app.warn)
    return list(read_notes(workspace, app.warn))


def _retold(app: Hippo, workspace: Workspace | None, results: Results) -> Results:
    notes = [hit.note for hit in results.hits if hit.note]
    if not notes:
        return results
    offers = app.plugins.collect("hippo_note_texts", app=app, workspace=workspace, notes=notes)
    texts = dict(offer for _, offer in offers)
    hits = [
        hit._replace(text=texts[hit.note.path], heading="", retold=True)
        if hit.note and hit.note.path in texts
        else hit
        for hit in results.hits
    ]
    return results._replace(hits=hits)


def asking_here(app: Hippo, scope: Scope | None = None) -> Asking:
    """With the current workspace, unless the scope is another project."""
    scope = scope or Scope()
    # A workspace that was asked for by name must exist; any other may fail and leave the rest.
    if app.chosen_workspace:
        app.require_workspace_root()
    with app.as_warning():
        if app.workspace and (
            scope.project is None or scope.project == app.plugins.project(app.workspace.root)
        ):
            return Asking(app.workspace, scope)
    return Asking(None, scope)


def within(results: Results, tokens: int | None) -> list[tuple[Hit, Snippet]]:
    """The hits that fit a budget, each with its passage. One that is too long is passed over."""
    shown = []
    for hit in results.hits:
        part = passage(hit, results, _ITEM_WIDTH if hit.item or hit.retold else _WIDTH)
        cost = estimate_tokens(label(hit) + (hit.item.lead if hit.item else "") + part.text) + 2
        if tokens is None or cost <= tokens:
            shown.append((hit, part))
            tokens = tokens and tokens - cost
    return shown


def passage(hit: Hit, results: Results, width: int = _WIDTH) -> Snippet:
    """The part of the hit that matches best, redacted."""
    if hit.note is None:
        return snippet(hit.text, results.weights, width)
    from hippo_core.redaction import redact

    return snippet(redact(hit.text), results.weights, width)


def label(hit: Hit) -> str:
    """Where the hit came from, in a line."""
    if hit.note:
        section = f" > {hit.heading}" if hit.heading not in ("", hit.note.title) else ""
        return f"note {hit.note.path}{section}"
    if hit.item:
        return f"{hit.kind} {hit.item.id} ({hit.item.facts})".removesuffix(" ()")
    assert hit.turn is not None
    turn, session = hit.turn, hit.session
    event = "call" if turn.role == "tool_use" else "error" if turn.failed else "output"
    speaker = turn.origin if turn.is_prose else f"{turn.tool_name or 'tool'} {event}"
    place = [session.agent, Path(session.project or "").name] if session else []
    place += [f"{session.owner}'s session"] if session and session.owner else []
    repeats = f"and {hit.repeats} alike" if hit.repeats else ""
    facts = filter(None, [speaker, *place, clock.local_time(turn.ts), repeats])
    return f"turn {turn.ordinal} of {turn.session} ({', '.join(facts)})"
