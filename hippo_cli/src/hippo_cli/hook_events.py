"""What hippo does on each of an agent's events."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast

from attrs import evolve

from hippo_cli.hook_marks import Marks, remove_old_marks
from hippo_core.app import Hippo
from hippo_core.errors import describe
from hippo_core.home import PROBE_MARK
from hippo_core.hookspecs import hippo_agent_context, hippo_tool_failed
from hippo_core.redaction import redact
from hippo_core.sources import AgentHooks, Entry, HookCall, HookEvent, Transcript
from hippo_core.text import beginning, clip
from hippo_core.workspace import Workspace

# Agents show their model only a preview of output over 10,000 characters.
_MAX_OUTPUT_CHARACTERS = 8900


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
    call = hooks.parse(event, payload) if hooks else None
    root = app.registered_root_for(call.cwd) if call else None
    if not (hooks and call and root) or (event == "prompt" and not call.prompt):
        return Answer("", app, None, lambda: marks.settle(event, answered=False) if marks else None)
    if app.config.exclude and app.exclusion.bars_hook(call) and event == "tool-failure":
        return Answer("", app)
    workspace = app.open_workspace(root)
    if event == "tool-failure":
        source = app.providers.select("sources", agent).name
        return Answer(_on_failure(app, workspace, hooks, call, source), app, call)
    if event == "session-end":
        _ingest_later(app)
        remove_old_marks()
        return Answer("", app)
    if marks is None:
        marks = Marks(call.session)
        marks.owe(event)
    due = _due(event, marks)
    if "prompt" in due and "prompt" in marks.missed:
        call = evolve(call, missed_prompt=_first_prompt(app, agent, payload))
    text = _context(app, workspace, due, call, partial(hooks.render, event))
    return Answer(text, app, call, partial(_settle, marks, due))


def _due(event: HookEvent, marks: Marks) -> list[HookEvent]:
    """The events whose context this one carries."""
    starts = event == "session-start" or "session-start" in marks.missed
    due: list[HookEvent] = ["session-start"] if starts else []
    return [*due, "prompt"] if event == "prompt" and not marks.had_prompt else due


def _settle(marks: Marks, due: Sequence[HookEvent]) -> None:
    for event in due:
        marks.settle(event, answered=True)


def _first_prompt(app: Hippo, agent: str | None, payload: Mapping[str, Any]) -> str | None:
    """From the agent's transcript, so that hippo need not store a prompt to make up for it."""
    path = payload.get("transcript_path")
    if not (isinstance(path, str) and os.path.isfile(path)):
        return None
    try:
        entries = app.source(agent).read(Transcript(Path(path), ""), None).entries
    except Exception as error:
        app.warn(f"cannot read the first prompt from {path}: {describe(error)}")
        return None
    return next((entry.text for entry in entries if entry.origin == "human"), None)


def _context(
    app: Hippo,
    workspace: Workspace,
    due: Sequence[HookEvent],
    call: HookCall,
    render: Callable[[str], str],
) -> str:
    whole, room = "", _MAX_OUTPUT_CHARACTERS

    def joined(text: str) -> str:
        return f"{whole}\n\n{text}".strip()

    def fits(text: str) -> bool:
        return len(render(joined(text))) <= room

    for event in due:
        # A late start block leaves room for the prompt's matches.
        room = _MAX_OUTPUT_CHARACTERS if event == due[-1] else _MAX_OUTPUT_CHARACTERS * 2 // 3
        texts = app.plugins.call(hippo_agent_context, app, workspace, event, call, fits)
        for text in filter(None, texts):
            whole = joined(_fitting(redact(text), fits))
    return render(whole) if whole else ""


def _fitting(text: str, fits: Callable[[str], bool]) -> str:
    if fits(text):
        return text
    sizes = range(_MAX_OUTPUT_CHARACTERS, 0, -200)
    starts = (beginning(text, size, "a hook can print no more") for size in sizes)
    return next(filter(fits, starts), "")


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
