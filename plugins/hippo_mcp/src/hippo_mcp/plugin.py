"""Adds the MCP server to `hippo setup` and `hippo doctor`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from hippo_core.app import Hippo
from hippo_core.providers import Check, hookimpl

if TYPE_CHECKING:
    from hippo_core.settings import SettingsGroup
    from hippo_core.setup_steps import SetupStep

HIPPO_API = 1


@hookimpl
def hippo_setup(app: Hippo, program: Sequence[str]) -> Iterable[SetupStep]:
    from hippo_mcp.installing import setup_steps

    return setup_steps(app, program)


@hookimpl
def hippo_settings() -> list[type[SettingsGroup]]:
    from hippo_mcp.settings import McpSettings

    return [McpSettings]


@hookimpl
def hippo_doctor(app: Hippo) -> Iterable[Check]:
    from hippo_mcp.doctor import examine

    return [examine(app)]
