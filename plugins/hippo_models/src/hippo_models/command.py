"""Any program that reads a prompt on stdin and prints a reply, as a model."""

import os
import re
from itertools import pairwise
from pathlib import Path

from hippo_agent_kit.programs import DEFAULT_TIMEOUT, Program
from hippo_core.models import ModelUnavailableError, Reply, Request
from hippo_core.providers import Settings
from hippo_core.redaction import redact

_PLACEHOLDER = "{system_prompt}"
_HIDDEN = "…"
_OPTION = re.compile(r"-[A-Za-z]|--[A-Za-z][\w-]*")
_MODEL_OPTIONS = ("-m", "--model")
_PATH = re.compile(r"~?/[^\0\n]*")
_NAME = re.compile(r"(?!-)(?:[A-Za-z\d]{1,16}(?:[-_.:/]|$)){1,8}")
"""Short words, as in a subcommand, a file or a model. A key has a longer run of characters."""


class CommandBackend:
    def __init__(self, settings: Settings) -> None:
        if not settings.get("command"):
            raise ModelUnavailableError(
                "the command backend has no program; "
                """name one: hippo config set model_command '["program", "argument"]'"""
            )
        name, *self._args = settings["command"]
        self._program = Program(
            name,
            setting="model_command (or reviewer_command_override)",
            timeout_setting="models.command.timeout",
            timeout=settings.get("timeout", DEFAULT_TIMEOUT),
        )

    def complete(self, request: Request) -> Reply:
        args = [arg.replace(_PLACEHOLDER, request.system) for arg in self._args]
        prompt = request.prompt
        if request.system and not any(_PLACEHOLDER in arg for arg in self._args):
            prompt = f"{request.system}\n\n{prompt}"
        output = self._program.run(args, prompt, os.environ)
        if output.failed:
            raise output.error(
                login="log in to it, or check its key",
                otherwise="try the command by hand; it runs in an empty folder, so it needs "
                "absolute paths",
                secrets=self._possible_keys(),
            )
        return output.reply()

    def describe(self) -> str:
        return redact(" ".join([Path(self._program.name).name, *self._public_args()]))

    def account(self) -> str:
        self._program.locate()
        return f"whichever account {Path(self._program.name).name} uses"

    def _public_args(self) -> list[str]:
        return [_public(arg, before) for before, arg in pairwise(["", *self._args])]

    def _possible_keys(self) -> list[str]:
        pairs = zip(self._args, self._public_args(), strict=True)
        hidden = [arg for arg, shown in pairs if _HIDDEN in shown and not _PATH.fullmatch(arg)]
        return hidden + [arg.partition("=")[2] for arg in hidden]


def _public(arg: str, before: str) -> str:
    """What a team may read of an argument. A key can look like anything, so doubt hides it."""
    if arg == _PLACEHOLDER or _OPTION.fullmatch(arg):
        return arg
    option, equals, value = arg.partition("=")
    if equals:
        return f"{option}={_public(value, option)}" if _OPTION.fullmatch(option) else _HIDDEN
    if _OPTION.fullmatch(before) and before not in _MODEL_OPTIONS:
        return _HIDDEN
    if _PATH.fullmatch(arg):
        arg = Path(arg).name if os.path.isfile(arg) else _HIDDEN
    return arg if len(arg) <= 32 and _NAME.fullmatch(arg) else _HIDDEN
