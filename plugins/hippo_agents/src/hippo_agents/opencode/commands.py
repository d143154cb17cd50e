"""Finds a command's arguments in a prompt. OpenCode stores the filled template, unmarked."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hippo_agent_kit.folders import agent_folder
from hippo_agent_kit.json_values import as_object, parse_json, text_at
from hippo_agents.saved import saved_text
from hippo_agents.templates import Templates, templates_in

# `/review` and two versions of `/init`. A shell's gap stands for the text that is left out here.
_BUILT_IN = (
    "You are a code reviewer. Your job is!`…`\n\n---\n\nInput: $ARGUMENTS\n\n---\n\n## !`…`",
    "Create or update `AGENTS.md` for this repository.\n\n!`…`(honor these):\n$ARGUMENTS\n\n"
    "## How to investigate!`…`",
    "Please analyze this codebase and create an AGENTS.md file containing:\n!`…`"
    "improve it if it's located in ${path}\n\n$ARGUMENTS",
)


class Commands(Templates):
    """Those that a session in this folder can use, as their files are now."""

    def __init__(self, cwd: str | None) -> None:
        self._project = [Path(cwd), *Path(cwd).parents] if cwd and os.path.isabs(cwd) else []

    def written(self) -> Iterator[str]:
        yield from _BUILT_IN
        own = agent_folder("XDG_CONFIG_HOME", "~/.config") / "opencode"
        bases = dict.fromkeys([*self._project, Path.home()])
        folders = [own, agent_folder("OPENCODE_CONFIG_DIR", own), *(b / ".opencode" for b in bases)]
        for folder in dict.fromkeys(folders):
            yield from templates_in(folder, "command*/**/*.md")
            yield from templates_in(folder, "skill*/*/SKILL.md")
        for folder in (base / name for base in bases for name in (".claude", ".agents")):
            yield from templates_in(folder, "skills/*/SKILL.md")
        for folder in dict.fromkeys([*folders, *self._project]):
            yield from _configured(folder / "opencode.json")
            yield from _configured(folder / "opencode.jsonc")


def _configured(file: Path) -> list[str]:
    if not os.path.isfile(file) or "template" not in (text := saved_text(file.resolve())):
        return []
    if (settings := parse_json(text)) is None:
        import json5

        with suppress(ValueError, RecursionError):
            settings = json5.loads(text)
    commands = as_object(as_object(settings).get("command"))
    return [text_at(command, "template") for command in commands.values()]
