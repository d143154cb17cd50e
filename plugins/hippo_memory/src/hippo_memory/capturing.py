"""What happens when any agent's tool call fails: a memory is kept, and a known fix is told."""

from collections.abc import Iterator
from datetime import timedelta

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.failures import causes_in
from hippo_core.history import all_erased
from hippo_core.redaction import redact
from hippo_core.shell import is_shell
from hippo_core.sources import HookCall, ToolFailure
from hippo_core.text import one_line
from hippo_core.workspace import Workspace
from hippo_memory.failures import Gist, bare_call, gist_of
from hippo_memory.meetings import WAIT_SECONDS, Meetings, digest
from hippo_memory.memory import Memory
from hippo_memory.places import store_for
from hippo_memory.remembering import MAX_TAG_CHARACTERS, label, remember
from hippo_memory.settings import MemorySettings
from hippo_memory.store import MemoryStore

MAX_A_SESSION = 5
_ERROR_CHARACTERS, _CALL_CHARACTERS = 500, 160


def on_failure(app: Hippo, workspace: Workspace, call: HookCall, agent: str) -> Iterator[str]:
    # Many failures say nothing, and need not wait for the redactor.
    if not (call.failure and causes_in(call.failure.error)):
        return
    erased, settings = all_erased(app), MemorySettings.of(app)
    causes = causes_in(redact(erased.clean(call.failure.error)))
    met = Meetings(store_for(app, workspace), call.session)
    if (
        settings.capture_errors
        and call.session not in erased.sessions
        and (gist := gist_of(causes))
    ):
        asked = redact(erased.clean(call.failure.call))
        with app.as_warning():
            _capture(met, agent, ToolFailure(label(call.failure.tool), gist.text, asked), gist)
    if settings.recall_fixes:
        from hippo_memory.fixes.offering import offer

        if text := offer(app, call, causes, met):
            yield text


def _capture(met: Meetings, agent: str, failure: ToolFailure, gist: Gist) -> None:
    # Each agent has its own name for the shell.
    key = digest(f"{'shell' if is_shell(failure.tool) else failure.tool.lower()}\n{gist.signature}")
    store = met.store
    with store.writing(WAIT_SECONDS):
        if met.has(key):
            return
        if known := _memory_of(store, key):
            store.update(known.used(clock.now()))
            met.note(key)
            return
        # Some agents keep one session for weeks, so the limit is renewed after a day.
        lately = clock.format_time(clock.now() - timedelta(days=1))
        counting = "SELECT count(memory) FROM captures WHERE session = ? AND at > ?"
        ((kept,),) = store.sql(counting, met.session, lately)
        if kept < MAX_A_SESSION:
            memory = remember(
                store,
                _text(failure),
                tags=["error", *(name[:MAX_TAG_CHARACTERS] for name in (agent, failure.tool))],
                confidence="observed",
                reporter=agent,
                source="capture",
                session=met.session,
            )
            met.note(key, memory.id)


def _text(failure: ToolFailure) -> str:
    text = f"Tool '{failure.tool}' failed: {one_line(failure.error, _ERROR_CHARACTERS)}"
    call = one_line(bare_call(failure.call), _CALL_CHARACTERS)
    return f"{text}\nCall: {call}" if call else text


def _memory_of(store: MemoryStore, key: str) -> Memory | None:
    """The memory that an earlier session made of this error, or the one it was merged into."""
    found = store.select("WHERE id IN (SELECT memory FROM captures WHERE key = ?)", key)
    if found and found[0].merged_into:
        return store.get(found[0].merged_into) or found[0]
    return found[0] if found else None
