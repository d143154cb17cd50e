"""`hippo ingest` and `hippo forget`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from hippo_cli.commanding import command, json_option, read_hidden
from hippo_cli.output import complain, emit, progress, say, warn
from hippo_cli.skipped import by_cause, is_unknown, is_unread_format
from hippo_core.app import Hippo
from hippo_core.hookspecs import hippo_ingested
from hippo_core.text import count

if TYPE_CHECKING:
    from hippo_core.history import IngestReport

_FILES_NAMED = 5
_OUT_OF_REACH = (
    "agents' own transcripts and older backups still have it; so does git history if a shared "
    "note or record had it when you committed, until you run `git filter-repo --replace-text`"
)


@command("Find past work", listed=False)
@click.option(
    "--full", is_flag=True, help="Read every transcript again and rebuild the search index."
)
@json_option
@click.pass_obj
def ingest(app: Hippo, full: bool, as_json: bool) -> None:
    """Index what your agents have done since the last time.

    Sessions stay in the archive after their transcripts are gone, even with --full.
    """
    from hippo_core.history import finish_forgetting
    from hippo_core.history import ingest as read_history

    with progress() as advance:
        report = read_history(app, full=full, progress=advance)
        with app.as_warning():
            finish_forgetting(app)
        app.plugins.call(hippo_ingested, app, full, advance)
    _name_trouble(app, report)
    if as_json:
        skipped = sum(causes.total() for causes in report.skipped.values())
        counts = {
            "transcripts": report.transcripts,
            "sessions": len(report.sessions),
            "turns": report.turns,
        }
        emit({**counts, "skipped": skipped, "excluded": report.excluded, "failed": report.failed})
    elif report.turns:
        say(
            f"Indexed {count(report.turns, 'new turn')} "
            f"from {count(len(report.sessions), 'session')}."
        )
    elif report.transcripts:
        say(f"Nothing new in {count(report.transcripts, 'transcript')}.")
    elif app.providers.names("sources"):
        say("No transcripts found. If they are not in the usual folders, set transcript_roots.")
    else:
        say("No session source is installed; install one, such as hippo-claude.")


def _name_trouble(app: Hippo, report: IngestReport) -> None:
    lines, empty = [], set(report.empty)
    for path, causes in report.skipped.items():
        if is_unread_format(causes, has_turns=path not in empty):
            lines.append(f"{path}: its format is unknown ({by_cause(causes)}); update hippo")
        elif damage := {cause: n for cause, n in causes.items() if not is_unknown(cause)}:
            records = count(sum(damage.values()), "record")
            lines.append(f"{path}: skipped {records} ({by_cause(damage)})")
    for line in lines[:_FILES_NAMED]:
        warn(line)
    if rest := lines[_FILES_NAMED:]:
        warn(f"and {count(len(rest), 'more such file')}")
    if report.withheld:
        complain(
            f"left out {count(report.withheld, 'transcript')} of projects that you have not "
            f"opted in to the {app.config.index} index"
        )
    app.plugins.warn_of_failures()


@command("Find past work", listed=False, context_settings={"allow_extra_args": True})
@click.argument("id", required=False)
@click.option("--session", "prefix", metavar="ID", help="The session, or the start of its id.")
@click.option("--text", is_flag=True, help="A text, from a hidden prompt or standard input.")
@click.option("--excluded", is_flag=True, help="Every session that the setting exclude hides.")
@click.pass_obj
def forget(app: Hippo, id: str | None, prefix: str | None, text: bool, excluded: bool) -> None:
    """Erase a memory, a session or a text for good.

    It goes from all that hippo wrote, and no ingest, restore or sleep brings it back. A session's
    sub-agents, memories, digest and shared handoff go with it. Notes stay as they are, and each
    place in them that is left to you is named. ID may also be that of an item of a digest.

    \b
    hippo forget mem_3f1c
    hippo forget --session 3f1c
    hippo forget --text
    """
    from hippo_core.exclusion import forget_excluded
    from hippo_core.history import all_erased, forget_item, forget_session, forget_text

    # click's own complaint would print what may be the text.
    if text and id is not None:
        raise click.UsageError("--text takes no value, which your shell would record; it asks")
    chosen = (id is not None) + (prefix is not None) + text + excluded
    if chosen != 1 or click.get_current_context().args:
        raise click.UsageError("give a memory's ID, --session ID, --text or --excluded")
    earlier = set(all_erased(app).items)
    if excluded:
        say(f"Forgot {count(len(forget_excluded(app)), 'excluded session')}.")
    elif text:
        too_long = "that is too long; give only the text that must go"
        changed = forget_text(app, read_hidden("Text to erase", too_long))
        say(f"Forgot the text, which history held in {count(len(changed), 'session')}.")
    elif id is not None:
        earlier.add(id := forget_item(app, id))
        say(f"Forgot {id}.")
    for session in () if prefix is None else forget_session(app, prefix):
        say(f"Forgot session {session}.")
    if made := sorted(all_erased(app).items - earlier):
        complain(f"also erased what was made from it: {', '.join(made)}")
    complain(_OUT_OF_REACH)
