"""What is left to learn from, and what dreams have cost."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import takewhile

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.remarks import NextStep, Project, Remark, Urgency
from hippo_core.text import count
from hippo_core.workspace import Workspace
from hippo_dream.past_dreams import PastDream, past_dreams
from hippo_dream.stored import FIRST_WINDOW

_DREAM = NextStep("hippo dream", "bring the notes and documents up to date", Urgency.DUE)
_BACKLOG = NextStep("hippo dream --backlog", "learn from past sessions", Urgency.SOMETIME)
_NO_MODEL = NextStep("hippo doctor", "see how to give dreams a model", Urgency.DUE)
_DAYS = 30


def undreamt(app: Hippo, project: Project) -> list[Remark]:
    remarks = list(_undreamt(project))
    if remarks and not _has_model(app):
        return [remark._replace(step=_NO_MODEL) for remark in remarks]
    return remarks


def _has_model(app: Hippo) -> bool:
    try:
        app.model().account()
    except HippoError:
        return False
    return True


def _undreamt(project: Project) -> Iterator[Remark]:
    if not project.workspace:
        return
    last = next((past for past in past_dreams(project.workspace) if past.is_complete), None)
    now, ends = clock.now(), [session.ended for session in project.sessions if session.ended]
    start = last.at if last else now - FIRST_WINDOW
    new = sum(start < end <= now for end in ends)
    old = last.backlog if last else sum(end <= start for end in ends)
    if new:
        yield Remark("Dreams", f"{count(new, 'new session')} that no dream has read.", step=_DREAM)
    elif last and last.left_work and not old:
        yield Remark("Dreams", "The last dream left work for the next.", step=_DREAM)
    if old:
        price = "`hippo dream --backlog --estimate` has the price"
        step = _BACKLOG if last else _BACKLOG._replace(urgency=Urgency.DUE)
        yield Remark("Backlog", f"{count(old, 'session')} in the backlog; {price}.", step=step)


def cost(app: Hippo, workspace: Workspace) -> Remark:
    today, cap = app.meter.tokens_today(), app.config.max_model_tokens
    lines = [f"Today, in all workspaces: {today:,} of the {cap:,} tokens allowed"]
    paid = (past for past in past_dreams(workspace) if past.calls)
    if not (last := next(paid, None)):
        return Remark("Cost", "No dream has called a model here.", lines)
    start = clock.now() - timedelta(days=_DAYS)
    if earlier := list(takewhile(lambda past: past.at >= start, paid)):
        dreams = count(len(earlier) + 1, "dream")
        lines.insert(0, f"The last {_DAYS} days: {_spent([last, *earlier])}, in {dreams}")
    return Remark("Cost", f"The last dream took {_spent([last])}, {clock.age(last.at)}.", lines)


def _spent(dreams: Sequence[PastDream]) -> str:
    calls, tokens = sum(past.calls for past in dreams), sum(past.tokens for past in dreams)
    return f"{count(calls, 'model call')} and {count(tokens, 'token')}"
