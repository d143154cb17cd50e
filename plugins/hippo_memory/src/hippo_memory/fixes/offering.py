"""Offers a session each known fix once."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from hippo_core.app import Hippo
from hippo_core.failures import Cause
from hippo_core.sources import HookCall
from hippo_core.storage import Index, Scope
from hippo_memory.fixes.finding import find_fix
from hippo_memory.fixes.likeness import leading
from hippo_memory.meetings import Meetings


def offer(app: Hippo, call: HookCall, causes: Sequence[Cause], met: Meetings) -> str | None:
    scope = Scope(project=app.project(call.cwd), not_session=call.session)
    is_other = _outside_family(app.index, call.session)
    for cause in leading(causes):
        if met.was_told(cause.key):
            return None
        fix = find_fix(app.index, scope, cause, call.failure.call if call.failure else "", is_other)
        if fix and (session := app.index.session(fix.failed.call.session)):
            from hippo_memory.fixes.telling import changes, describe

            done = "\n".join(changes(fix, session))
            if not met.was_told(done):
                call.on_delivery.append(partial(met.note_told, cause.key, done))
                return describe(app, fix, cause, session)
    return None


def _outside_family(index: Index, session: str) -> Callable[[str], bool]:
    """A session's sub-agents, and the one that it was forked from, are not its past."""

    @cache
    def top(id: str) -> str:
        seen = {id}
        while (found := index.session(id)) and (above := found.parent or found.forked_from):
            if above in seen:
                break
            seen.add(id := above)
        return id

    return lambda other: top(other) != top(session)
