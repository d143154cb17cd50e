"""Takes what a person typed out of a session's prompt."""

import os
import re
from functools import cached_property
from pathlib import Path

from hippo_agents.cline.stores import cline_folder
from hippo_agents.templates import TELLING_CHARACTERS, template_files

_WRAPPED = re.compile(r"\s*<user_input\b[^>]*>(.*)</user_input>\s*", re.DOTALL)
_NOTICE = re.compile(r"\A\s*<mode_notice>.*?</mode_notice>", re.DOTALL)
_COMMAND = re.compile(
    r'<user_command slash="([^"]+)">(?:spawn a team of agents for the following task:)?'
    r"\s*(.*)</user_command>",
    re.DOTALL,
)
_CONTINUATION = re.compile(r"(?:<cline_internal_prompt [^>]*>)?The user approved switching to act ")
_OWN_PROMPTS = ("<cline_internal_prompt ", "[TASK RESUMPTION]", "System-delivered teammate ")


def unwrapped(text: str) -> str | None:
    """The prompt, or None if the text is none: Cline wraps each prompt and none of its notices."""
    found = _WRAPPED.fullmatch(text)
    return _NOTICE.sub("", found[1]).strip() if found else None


def accepts_plan(prompt: str) -> bool:
    return bool(_CONTINUATION.match(prompt))


class Commands:
    """The workflows and skills of a session in this folder, as their files are now.

    Cline puts a command's template in its place, unmarked, and keeps the arguments after it.
    """

    def __init__(self, project: str | None) -> None:
        self._project = Path(project) if project and os.path.isabs(project) else None

    def typed_in(self, prompt: str) -> str | None:
        """None for Cline's own prompts, and for a command without arguments."""
        if prompt.startswith(_OWN_PROMPTS) or accepts_plan(prompt):
            return None
        if command := _COMMAND.fullmatch(prompt):
            return f"/{command[1]} {command[2]}" if command[2] else None
        plain = prompt.replace("\r\n", "\n")
        for template, name in self._templates:
            if plain.startswith(template):
                arguments = plain.removeprefix(template).strip()
                return f"/{name} {arguments}" if arguments else None
        return prompt

    @cached_property
    def _templates(self) -> list[tuple[str, str]]:
        """Each with its command's name, the longest first."""
        folders = [cline_folder(), Path.home() / ".agents"]
        if self._project:
            folders += [self._project / name for name in (".clinerules", ".cline", ".agents")]
        places = [(Path.home() / "Documents/Cline/Workflows", "*.md")]
        places += [(f, files) for f in folders for files in ("workflows/*.md", "skills/*/SKILL.md")]
        names = {
            template.strip(): file.parent.name if file.stem == "SKILL" else file.stem
            for place in places
            for file, template in template_files(*place)
        }
        telling = (each for each in names.items() if len(each[0]) >= TELLING_CHARACTERS)
        return sorted(telling, key=lambda each: -len(each[0]))
