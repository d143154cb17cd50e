"""How a plugin defines a command. Register the result in the entry-point group `hippo.commands`."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

import click

from hippo_core.errors import HippoError

if TYPE_CHECKING:
    from hippo_core.app import Hippo

__all__ = [
    "Command",
    "command",
    "group",
    "json_option",
    "own_command",
    "read_hidden",
    "workspace_option",
]

Section = Literal[
    "Set up",
    "Find past work",
    "Hand over between sessions",
    "Remember",
    "Keep notes true",
    "Work as a team",
    "More",
]
"""The headings of `hippo --help`, in order."""


class Listing(NamedTuple):
    """Where help shows a command."""

    section: Section = "More"
    position: int = 100
    """Lower ones come first in the section."""
    listed: "bool | Callable[[Hippo], bool]" = True
    """Whether `hippo --help` has it, or a test of whether it is in use. `--help-all` has all."""


_MAX_HIDDEN_BYTES = 64 * 1024
_Function = TypeVar("_Function", bound=Callable[..., Any])


def workspace_option(*names: str, hidden: bool = False) -> click.Option:
    def choose(context: click.Context, _: click.Parameter, folder: Path | None) -> None:
        if folder:
            context.obj.workspace_option = folder

    return click.Option(
        [*names, "--workspace", "--vault"],
        type=click.Path(path_type=Path),
        metavar="FOLDER",
        expose_value=False,
        callback=choose,
        hidden=hidden,
        help="The workspace to use, in place of the nearest one.",
    )


def _take_listing(section: Section, options: dict[str, Any]) -> Listing:
    given = {name: options.pop(name) for name in Listing._fields if name in options}
    return Listing(section, **given)


class Command(click.Command):
    def __init__(self, *arguments: Any, section: Section = "More", **options: Any) -> None:
        self.listing = _take_listing(section, options)
        super().__init__(*arguments, **options)
        # Where any word is an argument, a short option would swallow words such as `-werror`.
        takes_any_word = self.context_settings.get("ignore_unknown_options")
        if takes_any_word:
            self.context_settings["help_option_names"] = ["--help"]
        self.params.append(workspace_option(*() if takes_any_word else ("-w",), hidden=True))


class Group(click.Group):
    command_class = Command

    def __init__(self, *arguments: Any, section: Section = "More", **options: Any) -> None:
        self.listing = _take_listing(section, options)
        super().__init__(*arguments, **options)


def command(section: Section, **options: Any) -> Callable[[Callable[..., Any]], Command]:
    """Like `click.command`, and takes the fields of `Listing`.

    With `click.pass_obj`, the function gets the run's `Hippo` first.
    """
    return click.command(cls=Command, section=section, **options)


def group(section: Section, **options: Any) -> Callable[[Callable[..., Any]], Group]:
    return click.group(cls=Group, section=section, **options)


def json_option(function: _Function) -> _Function:
    option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
    return option(function)


def read_hidden(prompt: str, too_long: str) -> str:
    """A value that must stay out of arguments: typed unseen at a terminal, or piped in."""
    if sys.stdin.isatty():
        return str(click.prompt(prompt, hide_input=True, err=True))
    data = sys.stdin.buffer.read(_MAX_HIDDEN_BYTES)
    if len(data) == _MAX_HIDDEN_BYTES:
        raise HippoError(too_long)
    try:
        return data.decode("utf-8-sig").removesuffix("\n").removesuffix("\r")
    except UnicodeDecodeError:
        raise HippoError("the value is not UTF-8 text; convert it first") from None


def own_command() -> list[str]:
    """How to run this installation from anywhere, whatever is on the PATH there."""
    import sysconfig

    for program in (
        Path(os.path.abspath(sys.argv[0])),
        Path(sysconfig.get_path("scripts"), "hippo"),
    ):
        if program.stem == "hippo" and program.is_file():
            return [str(program)]
    return [sys.executable, "-P", "-m", "hippo_cli"]
