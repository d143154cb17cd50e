"""Runs an agent's hook so that it can neither block nor fail the agent.

A hook with nothing to do leaves from here, before the rest of hippo is imported.
"""

from __future__ import annotations

import _thread
import json
import os
import sys
import time

from hippo_cli.hook_compactions import look_for_compaction
from hippo_cli.hook_idle import (
    is_idle_call,
    is_idle_prompt,
    is_later_call,
    is_outside_workspaces,
)
from hippo_cli.hook_marks import Marks
from hippo_core.home import CHILD_MARK, PROBE_MARK
from hippo_core.payloads import in_usual_names

TYPE_CHECKING = False  # Importing `typing` costs a third of an interpreter start.
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from hippo_cli.hook_events import Answer

EVENTS = ("session-start", "prompt", "file-touch", "tool-failure", "session-end")
_AFTER_CALLS = ("file-touch", "tool-failure")

_PAYLOAD_SECONDS = 0.5
_DEADLINE_SECONDS = 5
_MAX_PAYLOAD_BYTES = 16 * 1024 * 1024


def run_hook(arguments: list[str]) -> NoReturn:
    written: list[Answer] = []
    try:
        if not os.environ.get(CHILD_MARK):
            _thread.start_new_thread(_leave_after, (_DEADLINE_SECONDS, written))
            # Whatever a plugin prints must not mix with the answer, which the agent parses.
            output, sys.stdout = sys.stdout.buffer, sys.stderr
            if answer := _answer(arguments):
                output.write(answer.text.encode(errors="replace"))
                output.flush()
                written.append(answer)
                answer.keep_books()
    except BaseException as error:
        print(f"hippo hook: {error}", file=sys.stderr, flush=True)
    finally:
        _leave(written)


def _leave_after(seconds: float, written: list[Answer]) -> None:
    time.sleep(seconds)
    _leave(written)


def _leave(written: list[Answer]) -> NoReturn:
    """The marks come last, since an agent that kills a hook drops what it printed."""
    try:
        for answer in written:
            answer.settle()
    finally:
        os._exit(0)


def _answer(arguments: list[str]) -> Answer | None:
    words = [word for argument in arguments for word in argument.split("=", 1)]
    agent = words[words.index("--agent") + 1] if "--agent" in words[:-1] else None
    event = next((word for word in words if word in EVENTS), None)
    if event is None:
        raise ValueError(f"name an event: {', '.join(EVENTS)}")
    payload = _read_payload()
    marks = _marks(payload) if payload else None
    if not os.environ.get(PROBE_MARK):
        if payload is None or is_later_call(payload) or is_outside_workspaces(payload):
            return None
        if event in _AFTER_CALLS and is_idle_call(event, agent, payload, marks):
            return None
        # One agent's hooks for a touch and for a failure are no rivals.
        entry = " ".join([sys.argv[0], *(word for word in words if word != event)])
        if marks and not marks.claim(
            _occasion(event, payload), entry, is_end=event == "session-end"
        ):
            return None
        if marks and event in ("session-start", "prompt"):
            look_for_compaction(payload, marks)
        if event == "prompt" and is_idle_prompt(payload.get("prompt"), marks):
            return None
        if marks:
            marks.owe(event)

    from hippo_cli.hook_events import answer

    return answer(event, agent, payload or {}, marks)


def _occasion(event: str, payload: dict[str, Any]) -> str:
    """The same for each of hippo's entries that an agent runs at once. It holds no user's text."""
    if event in _AFTER_CALLS:
        return f"call {payload.get('tool_use_id') or len(str(payload.get('tool_input')))}"
    turn = payload.get("prompt_id") or payload.get("generation_id")
    return f"{event} {turn} {payload.get('source')} {len(str(payload.get('prompt')))}"


def _marks(payload: dict[str, Any]) -> Marks | None:
    session, sub_agent = payload.get("session_id"), payload.get("agent_id")
    return Marks(session, str(sub_agent or "")) if session and isinstance(session, str) else None


def _read_payload() -> dict[str, Any] | None:
    """The JSON object on standard input, which the agent may leave open."""
    found: list[Any] = []
    done, waiting = _thread.allocate_lock(), _thread.allocate_lock()

    def next_bytes() -> bytes:
        with waiting:
            return os.read(0, 1 << 20)

    def read() -> None:
        data = b""
        try:
            while len(data) < _MAX_PAYLOAD_BYTES and (more := next_bytes()):
                data += more
                if more.rstrip().endswith(b"}"):
                    try:
                        return found.append(json.loads(data.decode("utf-8-sig", "replace")))
                    except ValueError:
                        continue
        finally:
            done.release()

    done.acquire()
    _thread.start_new_thread(read, ())
    # Only a silent agent is given up on. On a busy machine, the reader may not have had its turn.
    while not done.acquire(timeout=_PAYLOAD_SECONDS) and (_has_input() or not waiting.locked()):
        pass
    return in_usual_names(found[0]) if found and isinstance(found[0], dict) else None


def _has_input() -> bool:
    import select

    return sys.platform != "win32" and bool(select.select([0], [], [], 0)[0])
