"""How `setup` and `init` end: with what hippo can tell of this project, and no model."""

import re
import shutil
import textwrap
from collections import Counter

from hippo_cli.attention import next_steps, remarks_on, say_next
from hippo_cli.output import say, style
from hippo_core.app import Hippo
from hippo_core.remarks import Project, Remark
from hippo_core.text import count

_WIDEST = 100
_GLUE = "\N{NO-BREAK SPACE}"


def show_first_look(app: Hippo, project: Project | None) -> None:
    remarks = remarks_on(app, project, "introduction")
    if project:
        say("\n", style(f"In {project.root}", bold=True))
        remarks.insert(0, Remark("Indexed", _indexed(app, project)))
        _say_remarks(remarks)
    say_next(next_steps(app, project, remarks)[0])


def _indexed(app: Hippo, project: Project) -> str:
    if not (sessions := project.sessions):
        return "No session of this project." if app.index.sessions() else "Nothing yet."
    agents = Counter(session.agent for session in sessions).most_common()
    by = ", ".join(f"{n:,} of {agent}" for agent, n in agents) if agents[1:] else agents[0][0]
    times = [time for session in sessions for time in (session.started, session.ended) if time]
    days = dict.fromkeys(f"{time.astimezone():%Y-%m-%d}" for time in (min(times), max(times)))
    return f"{count(len(sessions), 'session')} ({by}), {' to '.join(days)}."


def _say_remarks(remarks: list[Remark]) -> None:
    indent = max(len(remark.topic) for remark in remarks) + 4
    room = max(40, min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST) - indent)
    for remark in remarks:
        first, *rest = _wrapped(remark.text, room)
        say(style(f"  {remark.topic}".ljust(indent), fg="cyan"), first)
        for line in rest:
            say(" " * indent, line)
        for example in remark.examples:
            for line in _wrapped(example, room, "  ", "    "):
                say(" " * indent, style(line, dim=True))


def _wrapped(text: str, room: int, first: str = "", later: str = "") -> list[str]:
    """What stands between backticks stays on one line, to be copied."""
    whole = re.sub("`[^`]+`", lambda found: found[0].replace(" ", _GLUE), text)
    wrapper = textwrap.TextWrapper(
        room, first, later, break_long_words=False, break_on_hyphens=False
    )
    return [line.replace(_GLUE, " ") for line in wrapper.wrap(whole)] or [""]
