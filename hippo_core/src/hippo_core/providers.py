"""What a plugin's entry module imports in order to announce what it offers."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

import pluggy
from attrs import field, frozen

API_VERSION = 1
"""An entry module sets `HIPPO_API` to the number that it needs."""

hookimpl = pluggy.HookimplMarker("hippo")

Settings = Mapping[str, Any]
_Factory = TypeVar("_Factory", bound=Callable[..., object], covariant=True)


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
    """One row of `hippo doctor`."""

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
