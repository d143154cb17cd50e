"""For someone who has just set hippo up: what learning from the backlog would cost."""

from collections.abc import Iterator

from hippo_core.app import Hippo
from hippo_core.remarks import Project, Remark
from hippo_core.text import count
from hippo_dream.dreamt import Dreamt
from hippo_dream.estimate import rough_cost
from hippo_dream.remarks import undreamt
from hippo_dream.settings import DreamSettings


def introduce(app: Hippo, project: Project) -> Iterator[Remark]:
    dreamt = project.workspace and Dreamt.load(project.workspace)
    if unread := [s for s in project.sessions if not (dreamt and s.id in dreamt.done)]:
        calls, tokens, nights = rough_cost(app, unread)
        runs = f", over {nights:,} days at your caps" if nights > 1 else ""
        price = (
            f"Learning from {count(len(unread), 'session')} would take roughly "
            f"{count(_rounded(calls), 'model call')} and {_rounded(tokens):,} tokens{runs}."
        )
        step = next((remark.step for remark in undreamt(app, project)), None)
        yield Remark("Backlog", price, step=step)
    if project.workspace and not DreamSettings.of(project.workspace).catch_all_note:
        advice = "`hippo config set catch_all_note PATH` gives them one"
        yield Remark("Lessons", f"Those that belong in none of your notes have no place; {advice}.")


def _rounded(number: int) -> int:
    return round(number, 2 - len(str(number)))
