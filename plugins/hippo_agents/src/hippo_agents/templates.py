"""Finds a command's arguments in a prompt, where an agent stores the filled template unmarked."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from hippo_agents.saved import saved_text

_GAP = re.compile(r"(\$ARGUMENTS|\$\d+|\$\{path\}|!`[^`]+`)")
_ARGUMENT = re.compile(r"\$\w+")
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?:.*?\n)??---[ \t]*(?:\n|\Z)", re.DOTALL)
TELLING_CHARACTERS = 16
"""A template with less fixed text would fit prompts that a person typed."""


class Templates(ABC):
    @abstractmethod
    def written(self) -> Iterator[str]:
        """The templates, with gaps such as `$ARGUMENTS` and `$1`. It is called once, on use."""

    def arguments_in(self, prompt: str) -> str | None:
        """What a person typed after the command, or None if no template gave this prompt."""
        found = (_filled_in(pieces, prompt) for pieces in self._templates)
        return next((arguments for arguments in found if arguments is not None), None)

    @cached_property
    def _templates(self) -> list[list[str]]:
        """Each as fixed texts with a gap between every two, the most telling first."""
        templates = {template.strip() for template in self.written()}
        split = [_GAP.split(template) for template in sorted(templates)]
        for pieces in split:
            if not any(map(_ARGUMENT.match, pieces[1::2])):
                pieces[-1] += "\n\n"
                pieces += ["$ARGUMENTS", ""]
        telling = (pieces for pieces in split if _fixed_length(pieces) >= TELLING_CHARACTERS)
        return sorted(telling, key=_fixed_length, reverse=True)


def templates_in(folder: Path, pattern: str) -> Iterator[str]:
    return (template for _, template in template_files(folder, pattern))


def template_files(folder: Path, pattern: str) -> Iterator[tuple[Path, str]]:
    with suppress(OSError, ValueError, RuntimeError):
        for file in sorted(folder.glob(pattern)) if folder.is_dir() else ():
            # Dotfiles are often links, and nothing of a template is stored.
            yield file, _FRONT_MATTER.sub("", saved_text(file.resolve()))


def _fixed_length(pieces: list[str]) -> int:
    return sum(len(fixed.strip()) for fixed in pieces[::2])


def _filled_in(pieces: list[str], prompt: str) -> str | None:
    """The arguments in the gaps. Searching for each fixed text in turn cannot backtrack."""
    first, *between, last = pieces[::2]
    # The agent trims the result, so an empty gap at either end takes the space beside it along.
    empty = "".join(pieces[::2])
    before, after = empty[: -len(empty.lstrip())], empty[len(empty.rstrip()) :]
    prompt = before + prompt.replace("\r\n", "\n").strip() + after
    if not (prompt.startswith(first) and prompt.endswith(last)):
        return None
    start, end, gaps = len(first), len(prompt) - len(last), []
    for fixed in between:
        if (found := prompt.find(fixed, start, end)) < 0:
            return None
        gaps.append(prompt[start:found])
        start = found + len(fixed)
    if start > end:
        return None
    arguments: dict[str, str] = {}
    for at, text in zip(range(1, len(pieces), 2), [*gaps, prompt[start:end]], strict=True):
        # Nothing tells where a command's output ends and the person's words begin.
        follows_output = at > 1 and pieces[at - 2][0] == "!" and not pieces[at - 1].strip()
        if _ARGUMENT.match(pieces[at]) and not follows_output:
            arguments.setdefault(pieces[at], text.strip())
    numbered = (arguments[name] for name in sorted(arguments, key=lambda name: (len(name), name)))
    return arguments.get("$ARGUMENTS") or " ".join(filter(None, numbered))
