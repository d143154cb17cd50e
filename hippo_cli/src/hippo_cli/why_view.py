"""What `hippo why` found, for people and as JSON."""

from typing import Any

from hippo_cli import change_view
from hippo_cli.output import emit, say, style
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.file_history import FileChange, FileCommit, FileHistory, history_lines
from hippo_core.gate import Changes
from hippo_core.notes import Note
from hippo_core.text import count


def print_dreamed(app: Hippo, note: Note, line: int | None, *, as_json: bool) -> bool:
    """Returns whether a dream wrote the line, or any line."""
    texts = note.text.removesuffix("\n").split("\n")
    if line and line > len(texts):
        raise HippoError(f"{note.path} has no line {line}")
    changes = Changes(app, app.require_workspace())
    traced = [t for t in changes.trace(note) if line in (None, *t.lines)]
    for number, (lines, receipt, proposal) in enumerate(traced):
        evidence = changes.evidence(proposal, receipt)
        if as_json:
            emit(
                {
                    "note": note.path,
                    "lines": lines,
                    "text": proposal.new,
                    "pass": proposal.pass_,
                    "proposal": proposal.id,
                    "receipt": receipt.id,
                    "reviewer": receipt.reviewer,
                    "applied": receipt.applied,
                    "evidence": change_view.evidence_json(evidence),
                }
            )
            continue
        heading = style(f"{note.path}, written by the pass {proposal.pass_}", bold=True)
        say("\n" if number else "", heading)
        for at in [line] if line else lines:
            say(style(f"  {at}: {texts[at - 1]}", fg="green"))
        change_view.print_evidence(evidence)
        change_view.print_verdict(receipt)
    if not traced and not as_json:
        say(f"No dream wrote {f'line {line}' if line else 'any line'} of {note.path} as it stands.")
    return bool(traced)


def print_history(history: FileHistory) -> None:
    heading, *lines = history_lines(history)
    say(style(heading, bold=True))
    if history.text:
        say(style(f"  {history.line}: {history.text}", fg="green"))
    for line in lines:
        say(line if line.startswith(" ") else style(line, fg="cyan"))
    if history.earlier:
        say(f"\n{count(history.earlier, 'earlier session')} left out; raise --limit for more.")


def emit_history(history: FileHistory) -> None:
    """A line for each session, with its latest change. A line that none wrote gets one too."""
    place: dict[str, Any] = {"file": history.path}
    if history.line:
        place |= {
            "line": history.line,
            "text": history.text,
            "reformatted": history.reformatted and history.reformatted.id,
            "committed_by": history.committed_by and history.committed_by.id,
        }
        if not history.visits:
            landed = history.commit.landed if history.commit else None
            emit(place | {"session": None, **_commit_json(history.commit), "landed": landed})
    for visit in history.visits:
        session = visit.session
        changes = [_change_json(change, session.id) for change in visit.changes]
        who = {"session": session.id, "agent": session.agent, "branch": session.branch}
        more = {"pull_requests": visit.pull_requests, "lessons": visit.lessons}
        emit(place | who | changes[0] | more | {"earlier": changes[1:]})


def _change_json(change: FileChange, session: str) -> dict[str, Any]:
    asked = change.asked
    return {
        "sub_agent": None if change.session == session else change.session,
        "turn": change.turn,
        "at": change.at,
        "path": change.path,
        "deleted": change.deleted,
        "asked": asked and asked.text,
        "after": asked and asked.following,
        "agreed_to": asked and asked.agreed_to,
        "why": change.why,
        **_commit_json(change.commit),
        "landed": change.landed,
    }


def _commit_json(commit: FileCommit | None) -> dict[str, Any]:
    return {"commit": commit and commit.id, "subject": commit and commit.subject}
