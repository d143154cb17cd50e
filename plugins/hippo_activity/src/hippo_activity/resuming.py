"""How to carry on with a session: in its own agent, or in any other."""

import os
import shlex

from attrs import frozen

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.history import find_session, in_reading_order
from hippo_core.quoting import without_tool_text
from hippo_core.storage import Index, Session
from hippo_core.text import clip, one_line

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
    session = find_session(app.index, prefix)
    seen = {session.id}
    while session.parent not in seen and (parent := app.index.session(session.parent or "")):
        session = parent
        seen.add(session.id)
    argv, problem = _argv(app, session)
    command = shlex.join(argv) if argv else None
    if command and session.cwd:
        command = f"cd {shlex.quote(session.cwd)} && {command}"
        if not os.path.isdir(session.cwd):
            app.warn(f"the folder {session.cwd} is gone; restore it first, or use the handoff")
    handoff = _handoff(app.index, session)
    id = session.parent or session.id
    return Resumption(id, session.agent, session.cwd, argv, command, problem, handoff)


def _argv(app: Hippo, session: Session) -> tuple[tuple[str, ...], str | None]:
    if session.owner or session.elsewhere:
        return (), "it ran on another machine"
    if session.agent not in app.providers.names("sources"):
        return (), f"no installed source is named {session.agent}"
    if not (offer := getattr(app.source(session.agent), "resume_command", None)):
        return (), f"the {session.agent} source has no command that reopens a session"
    id = session.parent or session.id
    argv = tuple(offer(id))
    # Quoting keeps text from the shell, but the agent or `cd` would still read it as an option.
    is_option = any(word.startswith("-") and id.endswith(word) for word in argv)
    if is_option or (session.cwd or "").startswith("-"):
        return (), "its id or folder would be taken for an option"
    return argv, None


def _handoff(index: Index, session: Session) -> str:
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
    if answer := next((turn for turn in said if turn.role == "assistant"), None):
        passage = clip(answer.text.strip(), _ANSWER_CHARACTERS)
        lines.append(f"Its last answer: {without_tool_text(index, answer, passage)}")
    lines.append(f"For all of it, run: hippo show session {shlex.quote(session.id)}")
    return "\n".join(lines)
