"""What sessions and their speakers are called on pages."""

import re

from hippo_core.app import Hippo
from hippo_core.storage import Session, Turn
from hippo_core.text import one_line

_LENGTH, _SHORTEST_SENTENCE = 110, 40
_SPEAKERS = {"human": "Person", "agent": "Agent", "tool": "Tool", "system": "System"}
_SENTENCE_END = re.compile(r"""\w\w['")]?[.?!](?= )""")
_TIDYING = (
    (r"!?\[([^\[\]]{1,200})\]\([^()\s]{1,500}\)", r"\1"),
    (r"https?://\S*?/([\w.-]+)(?:/-)?/(?:issues|pulls?|merge_requests)/(\d+)[\w/#?=&-]*", r"\1#\2"),
    (r"https?://(?:www\.)?", ""),
    (r"(?<![\w.:/~$-])~?(?:/[\w.@-]+){2,}(/[\w.@-]+/[\w.@-]+)", r"…\1"),
    (r"\*\*(\w.*?)\*\*", r"\1"),
    (r"`+|^#{1,6} |\\(?=\s|$)", ""),
)


def title_of(app: Hippo, session: Session) -> str:
    """Its own title, or else the start of its task without the markup."""
    text = app.hide_folders(session.title or session.task or _first_words(app, session))[:1000]
    if not session.title:
        for pattern, plain in _TIDYING:
            text = re.sub(pattern, plain, text)
    text = " ".join(text.split())
    if len(text) > _LENGTH:
        ends = [found.end() for found in _SENTENCE_END.finditer(text[: _LENGTH + 1])]
        if ends and ends[-1] >= _SHORTEST_SENTENCE:
            return text[: ends[-1]]
    return one_line(text, _LENGTH) or session.id


def _first_words(app: Hippo, session: Session) -> str:
    """No person gives a sub-agent its task."""
    return next((turn.text for turn in app.index.around(session.id, 0, 1)), "")


def speaker(turn: Turn) -> str:
    if turn.is_prose:
        return _SPEAKERS[turn.origin]
    event = "call" if turn.role == "tool_use" else "error" if turn.failed else "output"
    return f"{turn.tool_name or 'Tool'} {event}"
