"""Finds a command's arguments in a prompt. `qwen -p` stores only what the command expands to."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from hippo_agents.qwen.source import qwen_folder
from hippo_agents.templates import Templates, templates_in

_SKILL = "Base directory for this skill: "
_SKILL_ARGUMENTS = re.compile(r"\n<skill-args>(.*)</skill-args>", re.DOTALL)
_INSERTED = re.compile(r"[!@]\{[^{}]*\}")


class Commands(Templates):
    """Those that a session in this folder can use, as their files are now."""

    def __init__(self, cwd: str | None) -> None:
        self._project = [Path(cwd, ".qwen")] if cwd and os.path.isabs(cwd) else []

    def written(self) -> Iterator[str]:
        for folder in (qwen_folder(), *self._project):
            for template in templates_in(folder, "commands/**/*.md"):
                yield _INSERTED.sub("!`…`", template.replace("{{args}}", "$ARGUMENTS"))

    def arguments_in(self, prompt: str) -> str | None:
        if prompt.startswith(_SKILL):
            return found[1] if (found := _SKILL_ARGUMENTS.search(prompt)) else ""
        return super().arguments_in(prompt)
