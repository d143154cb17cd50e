"""A file's history as lines of text, for a person and for an agent alike."""

from collections.abc import Iterator

from hippo_core import clock
from hippo_core.file_history.records import FileChange, FileCommit, FileHistory, Visit
from hippo_core.prose import opening
from hippo_core.text import count, one_line
from hippo_core.work import pull_number

_CHANGES_SHOWN = 4
_LANDED = {True: "landed", False: "not landed", None: "not known to have landed"}


def history_lines(history: FileHistory) -> Iterator[str]:
    """Headings start at the margin, and no text of a session does."""
    if history.line:
        yield from _of_line(history)
    elif history.visits:
        total = count(len(history.visits) + history.earlier, "session")
        yield f"{history.path} was changed by {total}."
    else:
        doubt = ", as far as transcripts show" if history.committed_by else ""
        yield f"No session changed {history.path}{doubt}."
        yield from [f"  last commit: {_commit(history.commit)}"] if history.commit else ()
    if session := history.committed_by:
        task = f": {opening(session.task, 150)}" if session.task else ""
        yield f"  committed by session {session.id} ({session.agent}){task}"
    if history.reformatted:
        yield f"  reformatted in: {_commit(history.reformatted)}"
    for visit in history.visits:
        yield ""
        yield from _of_visit(visit, history.path)


def _of_line(history: FileHistory) -> Iterator[str]:
    place = f"line {history.line} of {history.path}"
    if history.visits:
        yield f"A session wrote {place}."
    elif not any(letter not in " \"'`\\*_,;()" for letter in history.text or ""):
        yield f"Nothing tells who wrote {place}, which is blank or only punctuation."
    elif history.committed_by:
        yield f"No transcript shows {place} being written, but a session committed it."
    else:
        yield f"No session wrote {place} as it stands."
    if not history.visits:
        yield f"  commit: {_commit(history.commit) if history.commit else 'none yet'}"


def _of_visit(visit: Visit, path: str) -> Iterator[str]:
    session = visit.session
    pulls = [f"#{pull_number(url)}" for url in visit.pull_requests[:2]]
    facts = ", ".join(filter(None, (session.agent, session.owner, session.branch, *pulls)))
    yield f"{clock.local_time(visit.changes[0].at)} session {session.id} ({one_line(facts, 200)})"
    # The first request is mostly the one that the later ones adjust.
    left_out = visit.changes[_CHANGES_SHOWN - 1 : -1]
    for change in visit.changes:
        if change not in left_out:
            yield from _of_change(change, visit, path)
        elif change is left_out[0]:
            turns = ", ".join(str(each.turn) for each in left_out)
            yield f"  ({count(len(left_out), 'more change')}, at turn {turns})"
    for lesson in visit.lessons:
        is_open = lesson.needs_landing and not any(change.landed for change in visit.changes)
        caveat = " (It holds only if the work lands.)" if is_open else ""
        yield f"  {lesson.kind}, from its digest: {one_line(lesson.text, 1000)}{caveat}"


def _of_change(change: FileChange, visit: Visit, path: str) -> Iterator[str]:
    within = "" if change.session == visit.session.id else f" of the sub-agent {change.session}"
    event = (
        ", deleted it" if change.deleted else f", as {change.path}" if change.path != path else ""
    )
    yield f"  turn {change.turn}{within}{event}, {_LANDED[change.landed]}"
    if asked := change.asked:
        yield f"    asked: {'the plan: ' if asked.is_plan else ''}{asked.text}"
        yield from [f"    after: {asked.following}"] if asked.following else ()
        yield from [f"    agreed to: {asked.agreed_to}"] if asked.agreed_to else ()
    for reason in change.why:
        yield f"    why: {reason}"
    yield f"    commit: {_commit(change.commit) if change.commit else 'none found'}"


def _commit(commit: FileCommit) -> str:
    return f"{commit.id[:12]} {commit.subject} ({clock.local_time(commit.at).split()[0]})"
