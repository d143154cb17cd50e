"""What hippo does on each of an agent's events."""

import os
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from hippo_cli.hook_guard import prompt_marker
from hippo_core.app import Hippo
from hippo_core.home import PROBE_MARK
from hippo_core.hookspecs import hippo_agent_context, hippo_tool_failed
from hippo_core.redaction import redact
from hippo_core.sources import AgentHooks, Entry, HookCall, HookEvent
from hippo_core.text import clip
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
    if app.config.exclude and app.exclusion.bars_hook(call) and event == "tool-failure":
        return ""
    workspace = app.open_workspace(root)
    if event == "session-start" or (event == "prompt" and _is_first_prompt(call, payload)):
        return _context(app, workspace, hooks, event, call)
    if event == "tool-failure":
        return _on_failure(app, workspace, hooks, call, app.providers.select("sources", agent).name)
    if event == "session-end":
        _ingest_later(app)
    return ""


def _is_first_prompt(call: HookCall, payload: Mapping[str, Any]) -> bool:
    marker = Path(prompt_marker(str(payload.get("session_id") or call.session)))
    if not call.prompt or marker.exists():
        return False
    marker.parent.mkdir(exist_ok=True)
    marker.touch()
    return True


def _context(
    app: Hippo, workspace: Workspace, hooks: AgentHooks, event: HookEvent, call: HookCall
) -> str:
    def fits(text: str) -> bool:
        return len(hooks.render(event, text)) <= _MAX_OUTPUT_CHARACTERS

    whole = ""
    for text in filter(
        None, app.plugins.call(hippo_agent_context, app, workspace, event, call, fits)
    ):
        longer = f"{whole}\n\n{redact(text)}".strip()
        if fits(longer):
            whole = longer
    return hooks.render(event, whole) if whole else ""


def _on_failure(
    app: Hippo, workspace: Workspace, hooks: AgentHooks, call: HookCall, agent: str
) -> str:
    from hippo_core.history import asks_hippo

    failure = call.failure
    if not failure or asks_hippo(Entry("", "tool_use", "agent", failure.call, None, failure.tool)):
        return ""
    text = "\n\n".join(app.plugins.call(hippo_tool_failed, app, workspace, call, agent))
    return hooks.render("tool-failure", clip(text and redact(text), _MAX_OUTPUT_CHARACTERS // 2))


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
