"""Turns what reaches the model in a person's name into entries: prompts, goals, plans."""

from collections.abc import Callable
from pathlib import Path

from hippo_agent_kit.json_values import text_at
from hippo_agents.codex.harness import (
    ACCEPTANCE,
    POINTER,
    answers_in,
    is_injected,
    plan_in,
    typed_text,
)
from hippo_agents.codex.line import Line
from hippo_agents.codex.records import Goal
from hippo_agents.codex.thread import Thread, mark_of
from hippo_agents.saved import plan_entries, saved_text
from hippo_core.sources import Entry

_CAPTION = "The next image "


def prompt_entries(
    parts: list[str],
    thread: Thread,
    line: Line,
    rollout: Path,
    proposed_plan: Callable[[int], str],
) -> list[Entry]:
    """`proposed_plan` gives the plan on a line of the rollout."""
    parts = [part for part in parts if part and not is_injected(part)]
    whole = "\n".join(parts)
    if not whole.strip():
        return []
    plan_line, is_template = thread.plan_line, thread.awaits_template
    thread.plan_line, thread.awaits_template = None, False
    if plan := plan_in(whole).strip():
        if thread.delegated:
            return [line.entry("user", "agent", whole)]
        return plan_entries(line.key, plan, line.ts, line.cwd)
    is_acceptance = plan_line is not None and whole.strip() == ACCEPTANCE
    if is_acceptance or POINTER.fullmatch(whole):
        plan = proposed_plan(plan_line or 0) if is_acceptance else attachment(whole, rollout)
        accepted = plan_entries(line.beside("plan").key, plan, line.ts, line.cwd)
        return [line.entry("user", "system", whole), *accepted]
    own = [parts[0], *(part for part in parts[1:] if not part.startswith(_CAPTION))]
    typed = "\n".join(filter(None, map(typed_text, own)))
    if thread.delegated:
        return [line.entry("user", "agent", typed or whole)]
    if is_template or not typed.strip() or thread.says_again("prompt", typed):
        return [line.entry("user", "system", whole)]
    tool = "request_user_input_async" if answers_in(whole) else None
    return [line.entry("user", "human", typed, tool_name=tool)]


def goal_entries(goal: Goal, thread: Thread, line: Line, rollout: Path) -> list[Entry]:
    """Codex repeats the goal whenever its status or its count of tokens changes."""
    objective = goal.objective.strip()
    if not objective or not thread.is_new_goal(objective) or thread.inherits(goal):
        return []
    if thread.delegated or thread.goal_call or mark_of(objective) == thread.agents_goal:
        return [line.entry("user", "agent", objective)]
    if thread.says_again("goal", objective):
        return []
    if POINTER.fullmatch(objective):
        saved = attachment(objective, rollout).strip()
        return [line.entry("user", "human" if saved else "system", saved or objective)]
    return [line.entry("user", "human", objective)]


def review_entries(target: object, thread: Thread, line: Line) -> list[Entry]:
    """A review's prompt is a template, unless a person typed instructions."""
    instructions = text_at(target, "instructions")
    # With items, the instructions follow as a prompt. Without, only the reviewer gets them.
    thread.awaits_template = not (instructions and thread.has_items)
    if not instructions or thread.has_items:
        return []
    return [line.entry("user", "agent" if thread.delegated else "human", instructions)]


def attachment(pointer: str, rollout: Path) -> str:
    """From the Codex folder that holds the rollout, wherever that was when this was written."""
    named = POINTER.fullmatch(pointer)
    files = (above / f"attachments/{named[1]}/{named[2]}.md" for above in rollout.parents if named)
    return next(filter(None, map(saved_text, files)), "")
