"""The one search, as commands, tools and pages use it."""

from collections.abc import Collection, Iterable, Mapping
from math import inf
from pathlib import Path

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.notes import Note, documents_beside_notes, read_notes
from hippo_core.recallable import Asking, Recallable
from hippo_core.stale_marks import StaleMarks
from hippo_core.storage import Scope, Turn
from hippo_core.text import CHARACTERS_PER_TOKEN, estimate_tokens
from hippo_core.workspace import Workspace
from hippo_recall.hookspecs import hippo_meaning, hippo_note_texts
from hippo_recall.search.hits import Hit, Results
from hippo_recall.search.kept_notes import KeptNotes
from hippo_recall.search.offered import offered_records
from hippo_recall.search.query import parse_query
from hippo_recall.search.ranking import Search
from hippo_recall.search.rounds import in_rounds
from hippo_recall.search.snippets import Snippet, sentences, snippet

_LEAST_WIDTH, _WIDTH, _ITEM_WIDTH = 40, 320, 800
_TOOL_WIDTH = 200


class UnknownKindError(HippoError):
    """Nothing that can be searched has this name."""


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
    offered = offered_records(app, asking)
    known = _kinds_with(offered, workspace)
    for kind in kinds:
        if kind not in known:
            raise UnknownKindError(f"cannot search in {kind!r}; choose from {', '.join(known)}")
    scoped = ["turns", *(found.name for found in offered if found.follows_scope)]
    kinds = kinds or (scoped if scope.agent or scope.since else known)
    offered = [found for found in offered if found.name in kinds]
    index = app.index if "turns" in kinds else None
    notes = _notes(app, workspace) if workspace and "notes" in kinds else ()
    documents = _documents(app, workspace) if workspace and "documents" in kinds else ()
    search = Search(parsed, index, notes, scope, recallables=offered, documents=documents)
    # An address has no meaning but the pull request that it names.
    is_address = parsed.pull_request and parsed.pull_request.is_whole_query
    if not is_address and (meaning := app.plugins.first(hippo_meaning, app)):
        from hippo_recall.search.fusion import POOL, with_meaning

        def fused(pool: int) -> list[Hit]:
            found = search.results._replace(hits=search.best(pool)[:pool])
            turns_in = scope if index else None
            return with_meaning(
                app, meaning, query, parsed, found, list(notes), turns_in, pool, documents
            )

        with app.as_warning():
            found = search.results._replace(hits=in_rounds(fused, limit, POOL))
            return _with_note_texts(app, workspace, found)
    found = search.results._replace(hits=in_rounds(search.best, limit))
    return _with_note_texts(app, workspace, found)


def searchable_kinds(app: Hippo, asking: Asking) -> list[str]:
    """What `recall` takes as `kinds`: turns, notes, documents and the names of plugins' records."""
    return _kinds_with(offered_records(app, asking), asking.workspace)


def _kinds_with(offered: Iterable[Recallable], workspace: Workspace | None) -> list[str]:
    documents = ["documents"] if workspace and workspace.settings.values.get("documents") else []
    return list(dict.fromkeys(["turns", "notes", *documents, *(found.name for found in offered)]))


def _documents(app: Hippo, workspace: Workspace) -> Iterable[Note]:
    with app.as_warning():
        if kept := app.kept(KeptNotes):
            return kept.documents(workspace, app.warn)
        return list(documents_beside_notes(workspace, app.warn))
    return ()


def _notes(app: Hippo, workspace: Workspace) -> Iterable[Note]:
    """If it cannot be told which files are notes, the search goes on without any."""
    with app.as_warning():
        if kept := app.kept(KeptNotes):
            return kept.current(workspace, app.warn)
        return list(read_notes(workspace, app.warn))
    return ()


def _with_note_texts(app: Hippo, workspace: Workspace | None, results: Results) -> Results:
    notes = [hit.note for hit in results.hits if hit.note]
    if not (workspace and notes):
        return results
    texts = dict(app.plugins.call(hippo_note_texts, app, workspace, notes))
    hits = [
        hit._replace(text=texts[hit.note.path], heading="", front_matter="", is_plugins_text=True)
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
            scope.project is None or scope.project == app.project(app.workspace.root)
        ):
            return Asking(app.workspace, scope)
    return Asking(None, scope)


def within(
    app: Hippo,
    asking: Asking,
    results: Results,
    tokens: int | None,
    headings: Mapping[str, str] = {},
) -> list[tuple[Hit, Snippet]]:
    """The hits that fit a budget, each with its passage. One that alone would not is narrowed.

    `headings` gives, by session, a text that takes room once if any of its hits is shown.
    """
    shown, headed = [], set()
    left = inf if tokens is None else tokens
    most = left * CHARACTERS_PER_TOKEN / 2
    marks = StaleMarks(app, asking.workspace, (hit.note for hit in results.hits if hit.note))

    def marked(hit: Hit, width: int) -> Snippet:
        part = passage(hit, results, width)
        return (
            part._replace(stale=marks.line(hit.note.path, part.text, width)) if hit.note else part
        )

    for hit in results.hits:
        heading = headings.get(hit.session_id, "")
        lead = label(hit) + (hit.item.lead if hit.item else "") + heading * (heading not in headed)
        width = _ITEM_WIDTH if hit.item or hit.is_plugins_text else _WIDTH
        width = _TOOL_WIDTH if hit.turn and not hit.turn.is_prose else width
        part = marked(hit, width)
        if tokens and estimate_tokens(lead + part.stale + part.text) + 2 > tokens:
            part = marked(hit, int(max(most - len(lead), _LEAST_WIDTH)))
        if (cost := estimate_tokens(lead + part.stale + part.text) + 2) <= left:
            shown.append((hit, part))
            headed.add(heading)
            left -= cost
    return shown


def passage(hit: Hit, results: Results, width: int = _WIDTH) -> Snippet:
    """The part of the hit that matches best, redacted."""
    if hit.turn and not hit.turn.is_prose:
        return snippet(hit.text, results.weights, width, hit.forms, results.query)
    if hit.note is None:
        return sentences(hit.text, results.weights, width, hit.forms, results.query)
    from hippo_core.redaction import redact

    text = f"{redact(hit.front_matter)}\n\n{redact(hit.text)}"
    return sentences(text, results.weights, width, hit.forms, results.query)


def label(hit: Hit) -> str:
    """Where the hit came from, in a line."""
    if hit.note:
        section = f" > {hit.heading}" if hit.heading not in ("", hit.note.title) else ""
        return f"{hit.kind} {hit.note.path}{section}"
    if hit.item and (hit.item.session or "session" in hit.item.fields):
        return f"{hit.kind} {hit.item.id} ({hit.item.facts}; `{hit.item.command}`)"
    if hit.item:
        return f"{hit.kind} {hit.item.id} ({hit.item.facts})".removesuffix(" ()")
    assert hit.turn is not None
    turn, session = hit.turn, hit.session
    place = [session.agent, Path(session.project or "").name] if session else []
    place += [f"{session.owner}'s session"] if session and session.owner else []
    repeats = f"and {hit.repeats} alike" if hit.repeats else ""
    facts = filter(None, [speaker(turn), *place, clock.local_time(turn.ts), repeats])
    return f"turn {turn.ordinal} of {turn.session} ({', '.join(facts)})"


def speaker(turn: Turn) -> str:
    event = "call" if turn.role == "tool_use" else "error" if turn.failed else "output"
    return turn.origin if turn.is_prose else f"{turn.tool_name or 'tool'} {event}"
