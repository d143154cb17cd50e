"""The context that a running agent gets through its hooks: nothing twice, and within a budget."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from attrs import frozen

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.sources import HookCall, HookEvent
from hippo_core.workspace import Workspace
from hippo_recall.context.fitting import fit_most
from hippo_recall.context.given import Given
from hippo_recall.context.parts import Context, Part
from hippo_recall.context.situation import Situation
from hippo_recall.context.watching import watch_files
from hippo_recall.deliveries import (
    COMPACTION,
    TASK,
    Delivered,
    entries,
    record_delivery,
    since_compaction,
)
from hippo_recall.settings import ContextSettings
from hippo_recall.trail.names import subject_words

# No agent shows its model more of a hook's output.
_MOST_TOKENS = 2225
_FOLLOW_UP_TOKENS, _LEAST_TOKENS = 500, 80
_LOOKED_AT = 2000
# The rest is kept for files, since what is known about one is the likeliest to matter.
_PROMPTS_SHARE = 3 / 4


@frozen
class _Receipt:
    """Records a context once it is printed. One hook may print those of two moments."""

    app: Hippo
    session: str
    given: Sequence[Delivered]

    def __call__(self) -> None:
        record_delivery(self.app, self.session, self.given)


def context_at(
    app: Hippo,
    workspace: Workspace,
    event: HookEvent,
    call: HookCall,
    fits: Callable[[str], bool],
    *,
    is_follow_up: bool = False,
) -> str:
    history = entries(app, call.session)
    history += (e for each in call.on_delivery if isinstance(each, _Receipt) for e in each.given)
    held = [] if call.compacted else since_compaction(history)
    given = Given(key for part in held for key in part.keys)
    situation = Situation(app, workspace, call.cwd, call.session, call.loads, given=given)
    # A greeting does not use up the closer look that the task gets.
    has_task = any(part.kind == TASK for part in history)
    is_first = event != "file-touch" and not (is_follow_up and has_task and not call.plan)
    if not (budget := budget_at(workspace, event, held, is_first=is_first)):
        return ""
    if call.compacted:
        parts = _after_compaction(situation, call, history)
    else:
        parts = parts_at(situation, event, call, is_first=is_first)
    context = _shrunk(given.without_repeats(parts), budget, fits)
    marks = [COMPACTION] if call.compacted else []
    if not has_task and any(subject_words(task[:_LOOKED_AT]) for task in _tasks(call)):
        marks.append(TASK)
    told = [Delivered(clock.now(), event, mark, "", 0) for mark in marks] + context.told(event)
    call.on_delivery.append(_Receipt(app, call.session, told))
    call.on_delivery.append(lambda: context.delivered(situation.offered))
    if event != "file-touch":
        call.on_delivery.append(lambda: watch_files(situation))
    return context.text


def budget_at(
    workspace: Workspace, event: HookEvent, held: Iterable[Delivered] = (), *, is_first: bool = True
) -> int:
    settings = ContextSettings.of(workspace)
    most = min(settings.context_tokens, _MOST_TOKENS if is_first else _FOLLOW_UP_TOKENS)
    if event == "session-start":
        return min(most, settings.session_context_tokens)
    total = settings.session_context_tokens * (_PROMPTS_SHARE if event == "prompt" else 1)
    left = int(total) - sum(part.tokens for part in held)
    return min(most, left) if left >= _LEAST_TOKENS else 0


def parts_at(
    situation: Situation, event: HookEvent, call: HookCall, *, is_first: bool = True
) -> Iterator[Part]:
    if event == "file-touch":
        from hippo_recall.context.touches import touch_parts

        yield from touch_parts(situation, call.files)
        return
    if event == "session-start" or call.needs_opening:
        from hippo_recall.context.opening import start_parts

        yield from start_parts(situation)
    if event == "prompt":
        from hippo_recall.context.matches import matching_parts

        for task in _tasks(call):
            yield from matching_parts(situation, task, is_first=is_first)


def _tasks(call: HookCall) -> list[str]:
    return [task for task in (call.missed_prompt, call.plan, call.prompt) if task]


def _after_compaction(
    situation: Situation, call: HookCall, history: Sequence[Delivered]
) -> Iterator[Part]:
    from hippo_recall.context.compaction import given_again, remark_parts
    from hippo_recall.context.opening import start_parts

    had_work = {part.ref for part in history if part.kind == "work"}
    yield from (p for p in start_parts(situation) if p.kind != "work" or p.ref in had_work)
    yield from remark_parts(call.said)
    yield from given_again(situation, history)


def _shrunk(parts: Sequence[Part], budget: int, fits: Callable[[str], bool]) -> Context:
    """An agent's own format can lengthen the text, as by escaping it."""
    while parts and budget:
        context = fit_most(parts, budget)
        if fits(context.text):
            # That some matches found no room is not worth a message of its own.
            return context if context.parts else Context([])
        budget = budget * 4 // 5
    return Context([])
