"""What happens when any agent's tool call fails: a memory is kept, and a known fix is told.

Each hook is a process of its own, so what a session has met is in the store's `captures` table.
"""

from collections.abc import Iterator
from datetime import timedelta
from hashlib import blake2b

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.history import all_erased
from hippo_core.redaction import redact
from hippo_core.sources import HookCall, ToolFailure
from hippo_core.storage import Scope
from hippo_core.text import one_line
from hippo_core.workspace import Workspace
from hippo_memory.failures import Gist, bare_call, gist_of, is_shell
from hippo_memory.fixes import describe, find_fix
from hippo_memory.memory import Memory
from hippo_memory.places import store_for
from hippo_memory.remembering import MAX_TAG_CHARACTERS, label, remember
from hippo_memory.settings import MemorySettings
from hippo_memory.store import MemoryStore

MAX_A_SESSION = 5
_ERROR_CHARACTERS, _CALL_CHARACTERS = 500, 160
_WAIT_SECONDS = 2  # The hook has five in all.
_SESSION_LIFE = timedelta(days=90)


def on_failure(app: Hippo, workspace: Workspace, call: HookCall, agent: str) -> Iterator[str]:
    erased = all_erased(app)
    if not call.failure or not (gist := gist_of(redact(erased.clean(call.failure.error)))):
        return
    failure = ToolFailure(
        label(call.failure.tool), gist.text, redact(erased.clean(call.failure.call))
    )
    store, session = store_for(app, workspace), label(call.session)
    if MemorySettings.of(app).capture_errors and call.session not in erased.sessions:
        with app.as_warning():
            _capture(store, session, agent, failure, gist)
    if not MemorySettings.of(app).recall_fixes:
        return
    key = _key("fix", gist)
    if _has_met(store, session, key):
        return
    scope = Scope(project=app.project(call.cwd), not_session=call.session)
    if fix := find_fix(app.index, scope, gist, failure.call):
        call.on_delivery.append(lambda: _note_told(store, session, key))
        earlier = app.index.session(fix.failed.result.session)
        yield describe(app.index, fix, earlier.agent if earlier else "an agent")


def _note_told(store: MemoryStore, session: str, key: str) -> None:
    with store.writing(_WAIT_SECONDS):
        if not _has_met(store, session, key):
            _note(store, session, key)


def _capture(
    store: MemoryStore, session: str, agent: str, failure: ToolFailure, gist: Gist
) -> None:
    # Each agent has its own name for the shell.
    key = _key("shell" if is_shell(failure.tool) else failure.tool.lower(), gist)
    with store.writing(_WAIT_SECONDS):
        if _has_met(store, session, key):
            return
        if known := _memory_of(store, key):
            store.update(known.used(clock.now()))
            _note(store, session, key)
            return
        # Some agents keep one session for weeks, so the limit is renewed after a day.
        lately = clock.format_time(clock.now() - timedelta(days=1))
        counting = "SELECT count(memory) FROM captures WHERE session = ? AND at > ?"
        ((kept,),) = store.sql(counting, session, lately)
        if kept < MAX_A_SESSION:
            memory = remember(
                store,
                _text(failure),
                tags=["error", *(name[:MAX_TAG_CHARACTERS] for name in (agent, failure.tool))],
                confidence="observed",
                reporter=agent,
                source="capture",
                session=session,
            )
            _note(store, session, key, memory.id)


def _text(failure: ToolFailure) -> str:
    text = f"Tool '{failure.tool}' failed: {one_line(failure.error, _ERROR_CHARACTERS)}"
    call = one_line(bare_call(failure.call), _CALL_CHARACTERS)
    return f"{text}\nCall: {call}" if call else text


def _key(kind: str, gist: Gist) -> str:
    """A digest, so that a forgotten memory's text does not stay behind."""
    return blake2b(f"{kind}\n{gist.signature}".encode(), digest_size=12).hexdigest()


def _has_met(store: MemoryStore, session: str, key: str) -> bool:
    return bool(store.sql("SELECT 1 FROM captures WHERE session = ? AND key = ?", session, key))


def _note(store: MemoryStore, session: str, key: str, memory: str | None = None) -> None:
    now, long_ago = map(clock.format_time, (clock.now(), clock.now() - _SESSION_LIFE))
    store.sql("DELETE FROM captures WHERE memory IS NULL AND at < ?", long_ago)
    store.sql("INSERT INTO captures VALUES (?, ?, ?, ?)", session, key, memory, now)


def _memory_of(store: MemoryStore, key: str) -> Memory | None:
    """The memory that an earlier session made of this error, or the one it was merged into."""
    found = store.select("WHERE id IN (SELECT memory FROM captures WHERE key = ?)", key)
    if found and found[0].merged_into:
        return store.get(found[0].merged_into) or found[0]
    return found[0] if found else None
