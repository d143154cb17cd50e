"""What hippo does on each of an agent's events."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast

from attrs import evolve

from hippo_cli.hook_marks import Marks, remove_old_marks
from hippo_cli.hook_said import Conversation
from hippo_cli.hook_text import MAX_OUTPUT_CHARACTERS, Moment, gathered
from hippo_core.app import Hippo
from hippo_core.home import PROBE_MARK
from hippo_core.hookspecs import hippo_agent_context, hippo_agent_follow_up, hippo_tool_failed
from hippo_core.redaction import redact
from hippo_core.sources import AgentHooks, Entry, HookCall, HookEvent
from hippo_core.text import clip
from hippo_core.watching import Watched
from hippo_core.workspace import Workspace


class Answer(NamedTuple):
    """What to print, and what to record once it is printed."""

    text: str
    app: Hippo
    call: HookCall | None = None
    settle: Callable[[], None] = lambda: None

    def keep_books(self) -> None:
        for action in self.call.on_delivery if self.call else ():
            with self.app.as_warning():
                action()


def answer(name: str, agent: str | None, payload: Mapping[str, Any], marks: Marks | None) -> Answer:
    app = Hippo(warn=lambda message: print(f"hippo hook: {message}", file=sys.stderr))
    event, hooks = cast(HookEvent, name), app.agent_hooks(agent)
    if os.environ.get(PROBE_MARK):
        return Answer(PROBE_MARK, app)
    if hooks is None:
        return Answer("", app, None, lambda: marks.settle(event, answered=False) if marks else None)
    if other := _other_caller(app, hooks, payload):
        agent, hooks = other
        event = _own_event(hooks, payload) or event
    if event in ("file-touch", "tool-failure"):
        return _after_call(app, agent, hooks, event, payload, marks)
    call = hooks.parse(event, payload)
    root = app.registered_root_for(call.cwd) if call else None
    if not (call and root) or (event == "prompt" and not (call.prompt or call.plan)):
        return Answer("", app, None, lambda: marks.settle(event, answered=False) if marks else None)
    workspace, is_barred = app.open_workspace(root), _is_barred(app, call)
    if event == "session-end":
        _ingest_later(app)
        remove_old_marks()
        return Answer("", app)
    if marks is None:
        marks = Marks(call.session)
        marks.owe(event)
    due = _due(event, call, marks, Conversation(app, agent, hooks, payload))
    # Without a record of what it was given, a session would hear the same at every prompt.
    asked = [each for each in due if not (is_barred and each.hook is hippo_agent_follow_up)]
    text = gathered(app, workspace, asked, partial(hooks.render, event))
    printed = text and hooks.render(event, text)
    return Answer(printed, app, None if is_barred else call, partial(_settle, marks, due))


def _other_caller(
    app: Hippo, named: AgentHooks, payload: Mapping[str, Any]
) -> tuple[str, AgentHooks] | None:
    """The agent that ran this hook, if it is not the one whose settings hold it."""
    if not hasattr(named, "is_caller") or named.is_caller(payload):
        return None
    for name in app.providers.names("sources"):
        with app.as_warning():
            hooks = app.agent_hooks(name)
            if hooks and hasattr(hooks, "is_caller") and hooks.is_caller(payload):
                return name, hooks
    return None


def _own_event(hooks: AgentHooks, payload: Mapping[str, Any]) -> HookEvent | None:
    """One agent's event after a call may be for touches, and another's for failures too."""
    events: Mapping[HookEvent, str] = getattr(hooks, "events", {})
    fired = str(payload.get("hook_event_name")).lower()
    return next((event for event, name in events.items() if name.lower() == fired), None)


def _is_barred(app: Hippo, call: HookCall) -> bool:
    return bool(app.config.exclude) and app.exclusion.bars_hook(call)


def _due(
    event: HookEvent, call: HookCall, marks: Marks, conversation: Conversation
) -> list[Moment]:
    """The moments whose context this event carries."""
    due = []
    if call.compacted and not marks.compacted:
        marks.note_compaction()
    compacted = call.compacted or marks.compacted
    if event == "session-start" or compacted or "session-start" in marks.missed:
        said = conversation.said() if compacted and not call.parent else ()
        start = evolve(call, compacted=compacted, said=said)
        due.append(Moment(hippo_agent_context, "session-start", start))
    if event != "prompt":
        return due
    is_first, missed = not marks.had_prompt, None
    if "prompt" in marks.missed:
        missed = (
            conversation.first_prompt() if is_first else conversation.prompt_before(call.prompt)
        )
    opens = call.needs_opening and is_first and not due
    call = evolve(call, missed_prompt=missed, needs_opening=opens, compacted=False)
    return [*due, Moment(hippo_agent_context if is_first else hippo_agent_follow_up, event, call)]


def _settle(marks: Marks, due: Sequence[Moment]) -> None:
    for moment in due:
        marks.settle(moment.event, answered=True)


def _after_call(
    app: Hippo,
    agent: str | None,
    hooks: AgentHooks,
    event: HookEvent,
    payload: Mapping[str, Any],
    marks: Marks | None,
) -> Answer:
    """One call can both fail and be the first to touch a file."""
    failed = hooks.parse(event, payload) if event == "tool-failure" else None
    touch = hooks.parse("file-touch", payload) if getattr(hooks, "touch_events", ()) else None
    call = failed or touch
    root = app.registered_root_for(call.cwd) if call else None
    if not (call and root):
        return Answer("", app)
    if _is_barred(app, evolve(call, files=touch.files) if touch else call):
        return Answer("", app)
    workspace, text, touched = app.open_workspace(root), "", []
    marks, render = marks or Marks(call.session), partial(hooks.render, event)
    if failed:
        text = _on_failure(app, workspace, failed, app.providers.select("sources", agent).name)
    if touch:
        touched, watched = marks.untouched(map(str, touch.files)), Watched(str(root))
        own = [Path(file) for file in touched if _belongs_to(app, root, Path(file))]
        files = tuple(file for file in own if str(file) in watched)
        # One that is not watched yet may be later. One from elsewhere need not be looked at again.
        touched = [file for file in touched if Path(file) in files or Path(file) not in own]
        touch = evolve(touch, files=files, on_delivery=call.on_delivery)
        due = [Moment(hippo_agent_follow_up, "file-touch", touch)] if files else []
        text = gathered(app, workspace, due, render, text)
    return Answer(text and render(text), app, call, partial(marks.note_touches, touched))


def _belongs_to(app: Hippo, root: Path, file: Path) -> bool:
    folder = file.parent.resolve()
    return folder.is_relative_to(root) or app.project(folder) == app.project(root)


def _on_failure(app: Hippo, workspace: Workspace, call: HookCall, agent: str) -> str:
    from hippo_core.history import asks_hippo

    failure = call.failure
    if not failure or asks_hippo(Entry("", "tool_use", "agent", failure.call, None, failure.tool)):
        return ""
    text = "\n\n".join(app.plugins.call(hippo_tool_failed, app, workspace, call, agent))
    return clip(text and redact(text), MAX_OUTPUT_CHARACTERS // 2)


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
