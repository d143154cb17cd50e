"""`hippo recall`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from hippo_cli.commanding import command, json_option
from hippo_cli.output import complain, emit, say, style
from hippo_core.app import Hippo
from hippo_core.text import count
from hippo_recall.commands.options import chosen_scope, framing_option

if TYPE_CHECKING:
    from collections.abc import Mapping

    from hippo_core.recallable import Framing
    from hippo_recall.grouping import Group, Heading
    from hippo_recall.search.hits import Hit
    from hippo_recall.search.snippets import Snippet


def _kinds_starting(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    from hippo_recall.recall import asking_here, searchable_kinds

    app = context.ensure_object(Hippo)
    return [kind for kind in searchable_kinds(app, asking_here(app)) if kind.startswith(typed)]


@command("Find past work", position=1, context_settings={"ignore_unknown_options": True})
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--in",
    "kinds",
    metavar="KIND",
    multiple=True,
    shell_complete=_kinds_starting,
    help="Search only turns, handoffs, notes, documents, or a plugin's records such as memories.",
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
@click.option("--agent", metavar="NAME", help="Only this agent's sessions.")
@click.option(
    "--since", metavar="TIME", help="Only sessions' hits since a date, or a span such as 3d."
)
@click.option("--all", "archived", is_flag=True, help="Also memories that have faded.")
@click.option("--session", metavar="ID", help="The session that asks, for `hippo outcome`.")
@framing_option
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
    archived: bool,
    session: str | None,
    framing: Framing,
    why: bool,
    as_json: bool,
) -> None:
    """Search history, handoffs, notes, documents and memories.

    QUERY is any text. Words in double quotes must match as a whole phrase.

    \b
      hippo recall why did we drop the retry queue
      hippo recall '"connection reset"' --since 2w --project
    """
    from hippo_recall import grouping
    from hippo_recall import recall as search

    scope = chosen_scope(app, this_project, agent, since)
    asking = search.asking_here(app, scope)
    asking = asking._replace(session=session, archived=archived, framing=framing)
    try:
        results = search.recall(app, " ".join(query), asking, kinds=kinds, limit=limit)
    except search.UnknownKindError as error:
        raise click.UsageError(str(error)) from None
    for word, near in results.corrections.items():
        complain(f"nothing holds {word!r}, so this also looks for {near!r}")
    if as_json:
        shown = search.within(app, asking, results, budget)
        headings = grouping.headings_of(app, (hit for hit, _ in shown))
        for hit, passage in shown:
            emit(_as_json(hit, passage, why=why) | _session_as_json(hit, headings))
    else:
        groups = grouping.listed(app, asking, results, budget)
        shown = [pair for group in groups for pair in group.hits]
        for number, group in enumerate(groups):
            _print_group(group, why=why, first=not number)
    if left := len(results.hits) - len(shown):
        complain(f"{count(left, 'more hit')} did not fit the budget")
    results.delivered(hit for hit, _ in shown)
    if not results.hits and not as_json:
        empty = (not kinds or "turns" in kinds) and not app.index.frequencies(())[0]
        complain("no history is indexed yet; run `hippo ingest`" if empty else "no match")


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
        found |= {key: getattr(hit.session, key, None) for key in ("agent", "project", "owner")}
        found["repeats"] = hit.repeats
    if hit.note:
        found |= {"path": hit.note.path, "heading": hit.heading}
    if passage.stale:
        found["stale"] = passage.stale.strip()
    if hit.item:
        found |= {"id": hit.item.id, "text": hit.text, **hit.item.fields}
    if why:
        parts = {"terms": hit.matches, "factors": hit.factors}
        found["why"] = {
            name: {k: round(v, 4) for k, v in part.items()} for name, part in parts.items()
        } | _meaning_as_json(hit)
    return found


def _session_as_json(hit: Hit, headings: Mapping[str, Heading]) -> dict[str, object]:
    if not (heading := headings.get(hit.session_id)):
        return {}
    session = heading.session
    return {
        "parent": None if session.id == hit.session_id else session.id,
        "task": session.task,
        "branch": session.branch,
        "standing": list(heading.remarks),
    }


def _meaning_as_json(hit: Hit) -> dict[str, dict[str, float | None]]:
    likeness = hit.likeness and round(hit.likeness, 4)
    return {"meaning": {"adds": round(hit.meaning, 4), "likeness": likeness}} if hit.meaning else {}


def _print_group(group: Group, *, why: bool, first: bool) -> None:
    if not first:
        say()
    if heading := group.heading:
        say(style(heading.line, fg="cyan", bold=True))
        for detail in heading.details:
            say("  ", detail)
    margin = "  " if heading else ""
    for hit, passage in group.hits:
        say(margin, style(group.label(hit), fg="cyan"))
        _print_passage(hit, passage, f"{margin}  ", why=why)


def _print_passage(hit: Hit, passage: Snippet, margin: str, *, why: bool) -> None:
    if passage.stale:
        say(margin, style(passage.stale.strip(), fg="red"))
    pieces: list[str] = []
    done = 0
    for start, end in passage.marks:
        start = max(start, done)
        pieces += [passage.text[done:start], style(passage.text[start:end], bold=True, fg="yellow")]
        done = max(done, end)
    say(margin, hit.item.lead if hit.item else "", *pieces, passage.text[done:])
    if why:
        terms = " + ".join(f"{term} {score:.2f}" for term, score in hit.matches.items())
        factors = "".join(f" x {factor:.2f} for {reason}" for reason, factor in hit.factors.items())
        parts = [f"({terms}){factors}"] if terms else []
        if hit.meaning:
            likeness = "not measured" if hit.likeness is None else f"{hit.likeness:.2f}"
            parts.append(f"{hit.meaning:.2f} for meaning (likeness {likeness})")
        say(margin, style(f"score {hit.score:.2f} = {' + '.join(parts)}", dim=True))
