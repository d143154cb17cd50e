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
from hippo_core.context.parts import Context, Part, fit_most
from hippo_core.home import PROBE_MARK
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
    workspace = app.open_workspace(root)
    if event == "session-start":
        output, context = _render(hooks, event, _opening(app, workspace, call), workspace)
        context.record(app, call.session, event)
        return output
    if event == "prompt" and _is_first_prompt(call, payload):
        return _brief(app, workspace, hooks, call)
    if event == "tool-failure":
        return _on_failure(app, workspace, hooks, call, app.plugins.select("sources", agent).name)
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


def _brief(app: Hippo, workspace: Workspace, hooks: AgentHooks, call: HookCall) -> str:
    from hippo_core.context.matches import briefing_for, matching_parts

    asking = briefing_for(app, workspace, call.cwd, call.session)
    parts = _opening(app, workspace, call) if call.needs_opening else []
    parts += matching_parts(app, asking, call.prompt or "")
    output, context = _render(hooks, "prompt", parts, workspace)
    context.record(app, call.session, "prompt")
    context.delivered(app, asking)
    return output


def _on_failure(
    app: Hippo, workspace: Workspace, hooks: AgentHooks, call: HookCall, agent: str
) -> str:
    from hippo_core.history.preparation import asks_hippo

    failure = call.failure
    if not failure or asks_hippo(Entry("", "tool_use", "agent", failure.call, None, failure.tool)):
        return ""
    answers = app.plugins.collect(
        "hippo_tool_failed", app=app, workspace=workspace, call=call, agent=agent
    )
    text = "\n\n".join(text for _, text in answers)
    for plugin, cause in app.plugins.failures.items():
        app.warn(f"{plugin}: {cause}")
    return hooks.render("tool-failure", clip(text, _MAX_OUTPUT_CHARACTERS // 2))


def _opening(app: Hippo, workspace: Workspace, call: HookCall) -> list[Part]:
    from hippo_core.context.opening import opening_parts

    return opening_parts(app, workspace, call.session)


def _render(
    hooks: AgentHooks, event: HookEvent, parts: Sequence[Part], workspace: Workspace
) -> tuple[str, Context]:
    """What to print, and the parts that it holds."""
    budget = min(workspace.settings.context_tokens, _MAX_OUTPUT_CHARACTERS // 4)
    while parts and budget:
        context = fit_most(parts, budget)
        if len(output := hooks.render(event, context.text)) <= _MAX_OUTPUT_CHARACTERS:
            return output, context
        budget = budget * 4 // 5
    return "", Context([])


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
