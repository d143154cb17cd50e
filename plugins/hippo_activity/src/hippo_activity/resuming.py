"""How to carry on with a session: in its own agent, or in any other."""

import os
import shlex
from collections.abc import Iterator

from attrs import frozen

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.history import find_session, in_reading_order, topmost, unique_id
from hippo_core.hookspecs import hippo_digests
from hippo_core.quoting import without_tool_text
from hippo_core.recallable import Asking
from hippo_core.storage import Scope, Session
from hippo_core.text import clip, one_line
from hippo_recall.sessions.handoffs import Handoff, Handoffs, told_of

_FILES_NAMED, _TURNS_SEARCHED = 8, 40
_REQUEST_CHARACTERS, _ANSWER_CHARACTERS = 300, 900


@frozen
class Resumption:
    session: str
    """The one that is reopened, which for a sub-agent is its parent."""
    agent: str
    cwd: str | None
    argv: tuple[str, ...]
    command: str | None
    """For a POSIX shell."""
    problem: str | None
    """Why there is no command."""
    handoff: str


def resumption(app: Hippo, prefix: str) -> Resumption:
    workspace = None
    with app.as_warning():
        workspace = app.workspace
    handoffs = Handoffs(app, Asking(workspace, Scope()))
    named = handoffs.of(prefix) if prefix and prefix.isprintable() else []
    unindexed = {h.session: h for h in reversed(named) if not told_of(app, h)}
    if unindexed and not app.index.session(prefix):
        ids = {*unindexed, *(session.id for session in app.index.sessions(prefix=prefix))}
        return _from_handoff(unindexed[unique_id(prefix, ids, "session", "hippo sessions")])
    session = topmost(app.index, find_session(app.index, prefix))
    argv, problem = _argv(app, session)
    command = shlex.join(argv) if argv else None
    if command and session.cwd:
        command = f"cd {shlex.quote(session.cwd)} && {command}"
        if not os.path.isdir(session.cwd):
            app.warn(f"the folder {session.cwd} is gone; restore it first, or use the handoff")
    left = next((h.text for h in handoffs.of(session.id) if told_of(app, h) == session), None)
    handoff = _handoff(app, session, left)
    id = session.parent or session.id
    return Resumption(id, session.agent, session.cwd, argv, command, problem, handoff)


def _from_handoff(left: Handoff) -> Resumption:
    """A teammate's session, or one that was declared and has no transcript here."""
    whose = f"{left.owner}'s session" if left.shared_as else "a session"
    lines = [f"Continue the work of {whose}, which ended {clock.local_time(left.ended)}."]
    if left.task:
        lines.append(f"Its task: {left.task}")
    lines.append(f"Its handoff: {left.text}")
    problem = "history holds only its handoff"
    return Resumption(left.session, left.agent or "", None, (), None, problem, "\n".join(lines))


def _argv(app: Hippo, session: Session) -> tuple[tuple[str, ...], str | None]:
    if session.owner or session.elsewhere:
        return (), "it ran on another machine"
    if session.agent not in app.providers.names("sources"):
        return (), f"no installed source is named {session.agent}"
    if not (offer := getattr(app.source(session.agent), "resume_command", None)):
        return (), f"the {session.agent} source has no command that reopens a session"
    id = session.parent or session.id
    if not (argv := tuple(offer(id))):
        return (), f"{session.agent} has no command that reopens this session"
    # Quoting keeps text from the shell, but the agent or `cd` would still read it as an option.
    is_option = any(word.startswith("-") and id.endswith(word) for word in argv)
    if is_option or (session.cwd or "").startswith("-"):
        return (), "its id or folder would be taken for an option"
    return argv, None


def _handoff(app: Hippo, session: Session, left: str | None) -> str:
    index = app.index
    place = f" in {session.cwd}" if session.cwd else ""
    branch = f", on the branch {session.branch}" if session.branch else ""
    when = f", last active {clock.local_time(session.ended)}" if session.ended else ""
    lines = [f"Continue the work of a {session.agent} session{place}{branch}{when}."]
    if session.task:
        lines.append(f"Its task: {one_line(session.task, _REQUEST_CHARACTERS)}")
    said = in_reading_order(index.around(session.id, session.turns, _TURNS_SEARCHED))[::-1]
    request = next((turn.text for turn in said if turn.origin == "human"), "")
    if request and one_line(request, 80) != one_line(session.task or "", 80):
        lines.append(f"The latest request: {one_line(request, _REQUEST_CHARACTERS)}")
    edits = [m.target for _, m in sorted(index.mentions(session.id)) if m.action == "edit"]
    if files := [path.removeprefix(f"{session.cwd}/") for path in dict.fromkeys(edits[::-1])]:
        more = f" and {len(files) - _FILES_NAMED} more" if files[_FILES_NAMED:] else ""
        lines.append(f"It edited: {', '.join(files[:_FILES_NAMED])}{more}")
    if left:
        lines.append(f"Its handoff: {left}")
    answer = next((turn for turn in said if turn.role == "assistant"), None)
    if answer and answer.text.strip() != left:
        passage = clip(answer.text.strip(), _ANSWER_CHARACTERS)
        lines.append(f"Its last answer: {without_tool_text(index, answer, passage)}")
    lines += _digest(app, session)
    lines.append(f"For all of it, run: hippo show session {shlex.quote(session.id)}")
    return "\n".join(lines)


def _digest(app: Hippo, session: Session) -> Iterator[str]:
    for digest in app.plugins.call(hippo_digests, app, session):
        told = [("outcome", digest.outcome), *(("open", text) for text in digest.open)]
        for lesson in digest.lessons:
            proviso = " (holds only if the work landed)" if lesson.needs_landing else ""
            told.append((lesson.kind, lesson.text + proviso))
        if lines := [" ".join(f"- {kind}: {text}".split()) for kind, text in told if text]:
            is_partial = digest.turns < session.turns
            read = f"{digest.turns:,} of its {session.turns:,} turns" if is_partial else "it"
            yield f"Its digest, a model's reading of {read}:"
            yield from lines
