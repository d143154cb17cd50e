"""Tells from the usual payloads that a hook has nothing to do, before hippo is imported.

Where it cannot tell, the agent's own plugin decides.
"""

from __future__ import annotations

import os

from hippo_core.home import home_folder
from hippo_core.watching import Watched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hippo_cli.hook_marks import Marks


def is_outside_workspaces(payload: dict[str, Any]) -> bool:
    if not os.path.exists(os.path.join(home_folder(), "config.toml")):
        return True
    if not isinstance(cwd := payload.get("cwd"), str):
        return False
    folder = os.path.realpath(cwd)
    # A worktree, whose `.git` is a file, may be of a workspace that has not been committed yet.
    while not any(
        os.path.isfile(os.path.join(folder, name)) for name in (".hippo/hippo.toml", ".git")
    ):
        folder, name = os.path.split(folder)
        if not name:
            return True
    return False


def is_idle_call(
    event: str, agent: str | None, payload: dict[str, Any], marks: Marks | None
) -> bool:
    from hippo_cli.hook_outcomes import has_succeeded

    # An agent that runs another's hook for touches may report its failures there too.
    if (succeeded := has_succeeded(agent, payload)) is None:
        succeeded = event == "file-touch" and "tool_input" in payload
    return succeeded and not _touches_news(payload, marks)


def is_later_call(payload: dict[str, Any]) -> bool:
    """Cline's hook for prompts runs before every call, and has use for the model's first only."""
    is_first = payload.get("iteration") == 1 and not payload.get("agent_id")
    return payload.get("hookName") == "tool_call" and not is_first


def is_idle_prompt(prompt: object, marks: Marks | None) -> bool:
    from hippo_cli.hook_small_talk import asks_nothing_new, is_notice

    if not isinstance(prompt, str):
        return False
    if not prompt:
        return True  # Qwen Code runs the prompt's hook for each tool's result too.
    is_owed_nothing = marks and marks.had_prompt and not (marks.missed or marks.compacted)
    return is_notice(prompt) or bool(is_owed_nothing and asks_nothing_new(prompt))


def _touches_news(payload: dict[str, Any], marks: Marks | None) -> bool:
    if not (watched := Watched(os.path.realpath(str(payload.get("cwd", ""))))):
        return False
    from hippo_core.touches import files_touched

    files = [file for file in files_touched(payload) if file in watched]
    return bool(marks.untouched(files) if marks else files)
