"""`hippo recall`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from hippo_cli.commanding import command, json_option
from hippo_cli.output import complain, emit, say, style
from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.storage import Scope
from hippo_core.text import count, estimate_tokens

if TYPE_CHECKING:
    from hippo_core.notes.note import Note
    from hippo_core.search.hits import Hit
    from hippo_core.search.snippets import Snippet


@command("Find past work", context_settings={"ignore_unknown_options": True})
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--in",
    "kinds",
    type=click.Choice(["turns", "notes", "memories"]),
    multiple=True,
    help="Search only this kind.",
)
@click.option(
    "--limit",
    type=click.IntRange(1, 1000),
    default=10,
    show_default=True,
    metavar="N",
    help="At most this many hits.",
)
@click.option(
    "--budget",
    type=click.IntRange(min=1),
    metavar="TOKENS",
    help="Print no more than fits in this.",
)
@click.option("--project", "this_project", is_flag=True, help="Only this project.")
@click.option("--agent", help="Only this agent's turns.")
@click.option("--since", metavar="TIME", help="Only turns since a date, or a span such as 3d.")
@click.option("--why", is_flag=True, help="Explain each score.")
@json_option
@click.pass_obj
def recall(
    app: Hippo,
    query: tuple[str, ...],
    kinds: tuple[str, ...],
    limit: int,
    budget: int | None,
    this_project: bool,
    agent: str | None,
    since: str | None,
    why: bool,
    as_json: bool,
) -> None:
    """Search history and notes.

    QUERY is any text. Words in double quotes must match as a whole phrase.

    \b
      hippo recall why did we drop the retry queue
      hippo recall '"connection reset"' --since 2w --project
    """
    from hippo_core.search.query import parse_query
    from hippo_core.search.recall import recall as search
    from hippo_core.search.snippets import snippet

    if agent and agent not in app.plugins.names("sources"):
        app.warn(f"no installed source is named {agent!r}; see `hippo plugins`")
    project = app.plugins.project(Path.cwd()) if this_project else None
    scope = Scope(project, agent, clock.parse_since(since) if since else None)
    kinds = kinds or (("turns",) if agent or since else ("turns", "notes"))
    index = app.index if "turns" in kinds else None
    notes = _notes(app, project) if "notes" in kinds else []
    hits, weights = search(parse_query(" ".join(query)), index, notes, scope, limit)
    for number, hit in enumerate(hits):
        passage, label = snippet(_safe_text(hit), weights), _label(hit)
        if (
            budget is not None
            and (budget := budget - estimate_tokens(label + passage.text) - 2) < 0
        ):
            complain(f"{count(len(hits) - number, 'more hit')} did not fit the budget")
            break
        if as_json:
            emit(_as_json(hit, passage, why=why))
        else:
            _print(hit, label, passage, why=why, first=not number)
    if not hits and not as_json:
        empty = index is not None and not index.frequencies(())[0]
        complain("no history is indexed yet; run `hippo ingest`" if empty else "no match")


def _notes(app: Hippo, project: str | None) -> list[Note]:
    from hippo_core.notes.note import read_notes

    # A workspace that was asked for by name must exist; any other may fail and leave the rest.
    if app.chosen_workspace:
        app.require_workspace_root()
    with app.as_warning():
        if app.workspace and project in (None, app.plugins.project(app.workspace.root)):
            return list(read_notes(app.workspace, app.warn))
    return []


def _safe_text(hit: Hit) -> str:
    if hit.turn:
        return hit.text
    from hippo_core.redaction import redact

    return redact(hit.text)


def _label(hit: Hit) -> str:
    if hit.note:
        section = f" > {hit.heading}" if hit.heading not in ("", hit.note.title) else ""
        return f"note {hit.note.path}{section}"
    assert hit.turn is not None
    turn, session = hit.turn, hit.session
    event = "call" if turn.role == "tool_use" else "error" if turn.failed else "output"
    speaker = turn.origin if turn.is_prose else f"{turn.tool_name or 'tool'} {event}"
    place = [session.agent, Path(session.project or "").name] if session else []
    repeats = f"and {hit.repeats} alike" if hit.repeats else ""
    facts = filter(None, [speaker, *place, clock.local_time(turn.ts), repeats])
    return f"turn {turn.ordinal} of {turn.session} ({', '.join(facts)})"


def _as_json(hit: Hit, passage: Snippet, *, why: bool) -> dict[str, object]:
    found: dict[str, object] = {
        "kind": hit.kind,
        "score": round(hit.score, 4),
        "snippet": passage.text,
    }
    if hit.turn:
        found |= {
            key: getattr(hit.turn, key)
            for key in ("session", "ordinal", "role", "origin", "ts", "tool_name")
        }
        found |= {key: getattr(hit.session, key, None) for key in ("agent", "project")}
        found["repeats"] = hit.repeats
    if hit.note:
        found |= {"path": hit.note.path, "heading": hit.heading}
    if why:
        parts = {"terms": hit.matches, "factors": hit.factors}
        found["why"] = {
            name: {k: round(v, 4) for k, v in part.items()} for name, part in parts.items()
        }
    return found


def _print(hit: Hit, label: str, passage: Snippet, *, why: bool, first: bool) -> None:
    say("" if first else "\n", style(label, fg="cyan"))
    pieces: list[str] = []
    done = 0
    for start, end in passage.marks:
        start = max(start, done)
        pieces += [passage.text[done:start], style(passage.text[start:end], bold=True, fg="yellow")]
        done = max(done, end)
    say("  ", *pieces, passage.text[done:])
    if why:
        terms = " + ".join(f"{term} {score:.2f}" for term, score in hit.matches.items())
        factors = "".join(f" x {factor:.2f} for {reason}" for reason, factor in hit.factors.items())
        say(style(f"  score {hit.score:.2f} = ({terms}){factors}", dim=True))
