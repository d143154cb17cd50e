"""What a plugin's entry module imports in order to announce what it offers."""

from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

import pluggy
from attrs import field, frozen

API_VERSION = 1
"""An entry module sets `HIPPO_API` to the number that it needs."""

hookimpl = pluggy.HookimplMarker("hippo")

Settings = Mapping[str, Any]
_Factory = TypeVar("_Factory", bound=Callable[..., object], covariant=True)
_Spec = TypeVar("_Spec", bound=Callable[..., object])


class OnFailure(Enum):
    """What it means if a plugin raises in a hook, answers wrongly, or could not be loaded."""

    STOP = "stop"
    """The work that asked fails. For a hook that guards something."""
    WARN = "warn"
    """The work goes on with the other plugins' answers, and a warning names this one."""


def hookspec(answer: type | str, on_failure: OnFailure) -> Callable[[_Spec], _Spec]:
    """Declare a hook, to be called through `app.plugins`.

    `answer` is the class of each item that it returns; for a protocol, give `object`. A dotted
    name spares a start the import.
    """

    def declare(spec: _Spec) -> _Spec:
        vars(spec).update(answer=answer, on_failure=on_failure)
        return pluggy.HookspecMarker("hippo")(spec)

    return declare


@frozen
class FoundModel:
    """A model on this machine, which `hippo setup` offers and `hippo doctor` names."""

    name: str
    """As a person knows it: `qwen3:8b in Ollama`."""
    terms: str
    """Where the text goes and who pays, to follow "which": `runs on this machine at no charge`."""
    settings: Mapping[str, str] = field(factory=dict)
    """What to put in the backend's table, each value as `hippo config set` takes it."""
    obstacle: str = ""
    """Why it cannot be chosen yet, with the next step."""


@frozen
class Provider(Generic[_Factory]):
    """A named source, model backend, store, index or reviewer."""

    name: str
    summary: str
    create: _Factory
    """Builds the object. Import the implementation inside it: every command loads every plugin."""
    settings_schema: Mapping[str, Any] = field(
        factory=lambda: {"type": "object", "additionalProperties": False}
    )
    """JSON Schema of the provider's table in `config.toml`."""
    default: bool = False
    """Used where no setting or flag names one of its kind. hippo's bundle sets it; leave it off."""
    find: Callable[[], Iterable[FoundModel]] = tuple
    """For a model backend: what it could use here. Reads the disk and opens no connection."""
    path_variables: tuple[str, ...] = ()
    """Environment variables that say where its files are, never one that holds a key.

    hippo writes them into its scheduled job and, for a source, into MCP clients' settings.
    """


@frozen
class Checkout:
    """A working copy of a repository."""

    root: Path
    project: Path
    """The main working copy, which all of the repository's worktrees share."""
    merged: int | None = field(default=None, eq=False)
    """A number that changes whenever other people's work has come in, if the plugin can tell."""


@frozen
class Check:
    """One row of `hippo doctor`. Several with one name are shown as one row."""

    check: str
    status: Literal["ok", "warn", "problem"]
    detail: str
    """Names the fix, unless the status is `ok`."""


@frozen
class Finding:
    """What `hippo check` says about a file. A `problem` fails the check."""

    path: str
    """From the workspace's folder."""
    line: int
    status: Literal["warn", "problem"]
    detail: str
