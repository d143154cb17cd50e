"""The context that a running agent gets through its hooks."""

from collections.abc import Callable, Sequence
from math import inf

from hippo_core.app import Hippo
from hippo_core.sources import HookCall, HookEvent
from hippo_core.workspace import Workspace
from hippo_recall.context.fitting import fit_most
from hippo_recall.context.loaded import Loaded
from hippo_recall.context.parts import Context, Part
from hippo_recall.settings import ContextSettings

# No agent shows its model more of a hook's output.
_MOST_TOKENS = 2225


def context_at(
    app: Hippo, workspace: Workspace, event: HookEvent, call: HookCall, fits: Callable[[str], bool]
) -> str:
    parts: list[Part] = []
    loaded = Loaded(workspace, call.cwd, call.loads)
    if event == "session-start" or call.needs_opening:
        from hippo_recall.context.opening import opening_parts

        parts += opening_parts(app, workspace, call.session, loaded)
    budget = min(ContextSettings.of(workspace).context_tokens, _MOST_TOKENS)
    if event == "session-start":
        context = _shrunk(parts, budget, fits)
    else:
        from hippo_recall.context.matches import asking_for_context, matching_parts

        asking = asking_for_context(app, workspace, call.cwd, call.session)
        for task in filter(None, (call.missed_prompt, call.prompt)):
            known = {(part.kind, part.ref) for part in parts if part.strength < inf}
            matches = matching_parts(app, asking, task, loaded)
            parts += [p for p in matches if (p.kind, p.ref) not in known]
        context = _shrunk(parts, budget, fits)
        call.on_delivery.append(lambda: context.delivered(app, asking))
    call.on_delivery.append(lambda: context.record(app, call.session, event))
    return context.text


def _shrunk(parts: Sequence[Part], budget: int, fits: Callable[[str], bool]) -> Context:
    """An agent's own format can lengthen the text, as by escaping it."""
    while parts and budget:
        context = fit_most(parts, budget)
        if fits(context.text):
            return context
        budget = budget * 4 // 5
    return Context([])
