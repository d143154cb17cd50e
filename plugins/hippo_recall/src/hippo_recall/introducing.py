"""For someone who has just set hippo up: where the work stopped, and a search that finds things."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePath

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.history import in_reading_order
from hippo_core.quoting import without_tool_text
from hippo_core.recallable import Asking
from hippo_core.remarks import NextStep, Project, Remark
from hippo_core.storage import Scope, Session
from hippo_core.terms import terms
from hippo_core.text import count, one_line
from hippo_core.work import work_of
from hippo_recall.sessions.handoffs import Handoffs
from hippo_recall.trail.names import subject_words, without_addresses
from hippo_recall.trail.wording import conclusion, request

_LATEST, _SEARCHED, _LAST_TURNS, _LINE_CHARACTERS = 5, 60, 20, 150
_ALIKE_CHARACTERS = 24
_LANDED = {True: ", which landed", False: ", which has not landed", None: ""}


def introduce(app: Hippo, project: Project) -> Iterator[Remark]:
    if project.sessions:
        yield _last_work(app, project)
    elif project.workspace:
        step = NextStep("hippo context", "see what each new session is handed")
        text = f"Write what every session should know in {project.workspace.settings.entry_note}."
        yield Remark("Notes", text, step=step)
    if words := _common_subject(app, project.sessions[:_SEARCHED]):
        yield Remark("Search", f"Try `hippo recall {words}`.")


def _last_work(app: Hippo, project: Project) -> Remark:
    """A quick question at the end of a day is not where the work stopped."""
    latest = project.sessions[:_LATEST]
    pairs = list(zip(latest, work_of(app, latest), strict=True))
    session, work = next((pair for pair in pairs if pair[1].files), pairs[0])
    facts = [clock.age(session.ended)] if session.ended else []
    facts += [f"on the branch {session.branch}"] if session.branch else []
    if work.files:
        facts.append(f"a change to {count(len(work.files), 'file')}{_LANDED[work.landed]}")
    began = session.title or request(session.task or "")
    said = {"Began": began, "Ended": _ending(app, project, session)}
    lines = [f"{name}: {one_line(text, _LINE_CHARACTERS)}" for name, text in said.items() if text]
    lines.append(f"`hippo show session {shlex.quote(session.id)}`")
    text = ", ".join(facts)
    return Remark("Last work", f"{text[:1].upper()}{text[1:]}.", lines)


def _ending(app: Hippo, project: Project, session: Session) -> str:
    for handoff in Handoffs(app, Asking(project.workspace, Scope())).of(session.id):
        if handoff.session == session.id:
            return handoff.text
    for turn in reversed(
        in_reading_order(app.index.around(session.id, session.turns, _LAST_TURNS))
    ):
        if turn.role == "assistant" and (gist := conclusion(turn.text, _LINE_CHARACTERS)):
            return without_tool_text(app.index, turn, gist)
    return ""


def _common_subject(app: Hippo, sessions: Sequence[Session]) -> str:
    """Two words that tasks have side by side. Those in the names of edited files say the most."""
    mentions = (mention for session in sessions for _, mention in app.index.mentions(session.id))
    names = {PurePath(mention.target).stem for mention in mentions if mention.action == "edit"}
    own = set(terms(" ".join(names)))
    scores = Counter[tuple[str, str]]()
    # Tasks that start alike are a button's or a script's.
    tasks = {(s.task or "")[:_ALIKE_CHARACTERS]: s.title or s.task or "" for s in sessions}
    for task in tasks.values():
        words = re.sub(r"[^\w\s./@-]", " . ", without_addresses(task).lower()).split()
        fit = [w if w.isalpha() and w[2:] and subject_words(w) else "" for w in words]
        for pair in dict.fromkeys(filter(all, pairwise(fit))):
            scores[pair] += 2 ** len(own.intersection(terms(" ".join(pair))))
    return " ".join(scores.most_common(1)[0][0]) if scores else ""
