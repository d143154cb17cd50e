"""What hippo does on each of an agent's events."""

import os
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from hippo_cli.hook_guard import prompt_marker
from hippo_core.app import Hippo
from hippo_core.context.parts import Part, fit_most
from hippo_core.home import PROBE_MARK
from hippo_core.sources import AgentHooks, HookCall, HookEvent
from hippo_core.workspace import Workspace

# Agents show their model only a preview of output over 10,000 characters.
_MAX_OUTPUT_CHARACTERS = 8900
_MARKER_SECONDS = 90 * 24 * 3600


def answer(name: str, agent: str | None, payload: Mapping[str, Any]) -> str:
    app = Hippo(warn=lambda message: print(f"hippo hook: {message}", file=sys.stderr))
    event, hooks = cast(HookEvent, name), app.agent_hooks(agent)
    if os.environ.get(PROBE_MARK):
        return PROBE_MARK
    call = hooks.parse(event, payload) if hooks else None
    root = app.registered_root_for(call.cwd) if call else None
    if not (hooks and call and root):
        return ""
    workspace = app.open_workspace(root)
    parts: list[Part] = []
    if event == "session-start":
        parts = _opening(app, workspace, call)
    elif event == "prompt":
        parts = _first_prompt(app, workspace, call, str(payload.get("session_id") or call.session))
    elif event == "session-end":
        _ingest_later(app)
    return _render(hooks, event, parts, workspace.settings.context_tokens) if parts else ""


def _first_prompt(app: Hippo, workspace: Workspace, call: HookCall, key: str) -> list[Part]:
    marker = Path(prompt_marker(key))
    if not call.prompt or marker.exists():
        return []
    marker.parent.mkdir(exist_ok=True)
    marker.touch()

    from hippo_core.context.matches import matching_parts

    matches = matching_parts(app, workspace, call.prompt, cwd=call.cwd, session=call.session)
    return [*_opening(app, workspace, call), *matches] if call.needs_opening else matches


def _opening(app: Hippo, workspace: Workspace, call: HookCall) -> list[Part]:
    from hippo_core.context.opening import opening_parts

    return opening_parts(app, workspace, call.session)


def _render(hooks: AgentHooks, event: HookEvent, parts: Sequence[Part], budget: int) -> str:
    budget = min(budget, _MAX_OUTPUT_CHARACTERS // 4)
    while budget:
        output = hooks.render(event, fit_most(parts, budget).text)
        if len(output) <= _MAX_OUTPUT_CHARACTERS:
            return output
        budget = budget * 4 // 5
    return ""


def _ingest_later(app: Hippo) -> None:
    """Agents kill the end hook within a second or so; a detached process outlives them."""
    import subprocess

    log = app.home / "logs" / "ingest.log"
    log.parent.mkdir(exist_ok=True)
    with log.open("wb") as output:
        subprocess.Popen(
            [sys.executable, "-P", "-m", "hippo_cli", "ingest"],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd=app.home,
            env={**os.environ, "HIPPO_HOME": str(app.home)},
            start_new_session=True,
        )
    for marker in Path(prompt_marker("any")).parent.glob("*"):
        with suppress(OSError):
            if marker.stat().st_mtime < time.time() - _MARKER_SECONDS:
                marker.unlink()
