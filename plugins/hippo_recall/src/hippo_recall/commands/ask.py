"""`hippo ask`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from hippo_cli.commanding import command, json_option
from hippo_cli.output import complain, emit, say, style
from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.text import one_line
from hippo_recall.commands.options import chosen_scope

if TYPE_CHECKING:
    from hippo_recall.asking.answering import Answer, Citation

_QUOTE_CHARACTERS = 300


@command("Find past work", position=2)
@click.argument("question", nargs=-1, required=True)
@click.option("--project", "this_project", is_flag=True, help="Only this project.")
@click.option("--agent", metavar="NAME", help="Only this agent's sessions.")
@click.option("--since", metavar="TIME", help="Only history since a date, or a span such as 3d.")
@json_option
@click.pass_obj
def ask(
    app: Hippo,
    question: tuple[str, ...],
    this_project: bool,
    agent: str | None,
    since: str | None,
    as_json: bool,
) -> None:
    """Have the model answer from history, with checked quotes.

    It makes two model calls, and says so if history does not tell.

    \b
      hippo ask why did we drop the retry queue
      hippo ask --project 'how do we release now?'
    """
    from hippo_recall.asking.answering import answer
    from hippo_recall.recall import asking_here

    scope = chosen_scope(app, this_project, agent, since)
    found = answer(app, " ".join(question), asking_here(app, scope))
    if as_json:
        emit(_as_json(found))
        return
    for reason in found.rejected:
        complain(f"left out a statement: {reason}")
    if found.statements:
        _print(found)
        return
    say("History does not tell.")
    say(style(f"Searched for: {'; '.join(one_line(s, 80) for s in found.searches)}", dim=True))
    if not app.index.frequencies(())[0]:
        complain("no history is indexed yet; run `hippo ingest`")


def _print(found: Answer) -> None:
    numbers: dict[Citation, int] = {}
    for statement in found.statements:
        marks = {numbers.setdefault(cited, len(numbers) + 1) for cited in statement.citations}
        say(statement.text, " ", style("".join(f"[{n}]" for n in sorted(marks)), fg="cyan"))
    say()
    for (source, quote, standing), number in numbers.items():
        when = clock.local_time(source.ts) if source.ts else None
        facts = ", ".join(filter(None, [source.speaker, when, source.remark, *standing.remarks]))
        say(style(f"[{number}] {source.label} ({facts})".removesuffix(" ()"), fg="cyan"))
        say(f'    "{one_line(quote, _QUOTE_CHARACTERS)}"')
    if any(cited.source.session for cited in numbers):
        say("\nTo read on: hippo show session ID --around TURN")


def _as_json(found: Answer) -> dict[str, object]:
    return {
        "question": found.question,
        "answered": bool(found.statements),
        "statements": [
            {"text": text, "citations": list(map(_citation_as_json, citations))}
            for text, citations in found.statements
        ],
        "searches": found.searches,
        "rejected": found.rejected,
    }


def _citation_as_json(cited: Citation) -> dict[str, object]:
    source, quote, standing = cited
    found: dict[str, object] = {"kind": source.kind, "quote": quote}
    if not source.session:
        return found | {"name": source.name, "remark": source.remark}
    found |= {key: getattr(source, key) for key in ("session", "ordinal", "ts", "speaker")}
    return found | {"landed": standing.landed, "standing": standing.remarks}
