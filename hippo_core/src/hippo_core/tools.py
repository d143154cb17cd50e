"""What a plugin offers to agents as a tool. A server, such as the MCP one, passes it on."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from attrs import field, frozen

from hippo_core.errors import HippoError

if TYPE_CHECKING:
    from hippo_core.app import Hippo
    from hippo_core.workspace import Workspace

ToolScope = Literal["read", "remember", "curate", "local"]
"""The scope of the key that a caller needs. No key has `local`, which is for this machine."""


@frozen
class ToolCall:
    app: Hippo
    arguments: Mapping[str, Any]
    """They fit the tool's `parameters`."""
    cwd: Path
    """Where the agent works."""
    agent: str
    """The name that its key fixes, or else the one that the agent gave for itself."""
    session: str
    """Stands for this connection, since an agent does not tell a server its session's id."""

    @property
    def project(self) -> str:
        """That of the workspace which the server was given, or else of the agent's folder."""
        app = self.app
        return app.project(app.require_workspace_root() if app.chosen_workspace else self.cwd)

    @property
    def workspace(self) -> Workspace | None:
        """The project's own. The machine's default one may be another project's."""
        app = self.app
        root = app.workspace_root if app.chosen_workspace else app.registered_root_for(self.cwd)
        return app.open_workspace(root) if root else None

    def require_workspace(self) -> Workspace:
        if workspace := self.workspace:
            return workspace
        raise HippoError("this project is no workspace; a person can run `hippo init` in it")


@frozen
class Tool:
    name: str
    description: str
    """Tells a model when to call it."""
    parameters: Mapping[str, Any]
    """JSON Schema of the arguments' object."""
    run: Callable[[ToolCall], str]
    """Returns a compact text, or raises `HippoError`."""
    reads_only: bool = True
    """The result of such a tool is marked as recalled data."""
    scope: ToolScope = field()
    """By default `read`, or `local` for a tool that writes."""
    local_arguments: tuple[str, ...] = ()
    """Optional parameters that the holder of a key is neither shown nor allowed."""
    verbatim: bool = False
    """The result is not redacted, shortened or marked, as when a curator must read a secret."""
    listed: Callable[[ToolCall], bool] = lambda call: True
    """Whether it is worth its tokens in this agent's list. It gets a call with no arguments.

    A tool that is not listed still answers.
    """
    main_arguments: tuple[str, ...] | None = None
    """If given, the only optional parameters that are listed. The others are still accepted."""

    @scope.default
    def _safe_scope(self) -> ToolScope:
        return "read" if self.reads_only else "local"


def unlisted(call: ToolCall) -> bool:
    """For `Tool.listed`, where few agents want the tool."""
    return False


def parameters(required: Mapping[str, Any] | None = None, **optional: Any) -> dict[str, Any]:
    """The schema of an object with these keys and no other."""
    return {
        "type": "object",
        "properties": {**(required or {}), **optional},
        "required": list(required or {}),
        "additionalProperties": False,
    }
