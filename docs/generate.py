"""Writes the reference pages that come from the code. `make docs` runs it; a test checks it."""

import json
import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

import attrs
import click

from hippo_cli.root import root
from hippo_core.app import Hippo
from hippo_core.plugins import KIND_NAMES
from hippo_core.settings import PROVIDER_TABLES, Config, WorkspaceSettings

DOCS = Path(__file__).parent
_GENERATED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def pages() -> dict[Path, str]:
    """Each page that has generated parts, with those parts up to date."""
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, HIPPO_HOME=home):
        app = Hippo()
        top = click.Context(root, info_name="hippo", obj=app, **root.context_settings)
        parts = {
            "commands": "\n".join(_commands(top)),
            "machine": _settings(Config),
            "workspace": _settings(WorkspaceSettings),
            "providers": _table(["Key", "Meaning"], _provider_settings(app)),
        }
    texts = {page: page.read_text(encoding="utf-8") for page in DOCS.glob("*.md")}
    return {
        page: _GENERATED.sub(lambda found: f"{found[1]}{parts[found[2]]}{found[3]}", text)
        for page, text in texts.items()
        if _GENERATED.search(text)
    }


def _commands(context: click.Context) -> Iterator[str]:
    context.terminal_width = 96
    depth = "#" * max(2, len(context.command_path.split()))
    yield f"{depth} {context.command_path}\n\n```text\n{context.get_help()}\n```\n"
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            if (command := group.get_command(context, name)) and not command.hidden:
                yield from _commands(
                    click.Context(command, context, name, **command.context_settings)
                )


def _settings(kind: Any) -> str:
    rows = (
        [f"`{f.name}`", f"`{json.dumps(f.default)}`".replace("`null`", ""), f.metadata["doc"]]
        for f in attrs.fields(kind)
        if f.metadata
    )
    return _table(["Key", "Default", "Meaning"], rows)


def _provider_settings(app: Hippo) -> Iterator[list[str]]:
    for kind in KIND_NAMES:
        for name in app.plugins.names(kind):
            schema = app.plugins.select(kind, name).settings_schema
            for key, described in schema.get("properties", {}).items():
                yield [f"`{PROVIDER_TABLES[kind]}.{name}.{key}`", described["description"]]


def _table(heads: list[str], rows: Iterator[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [heads, ["---"] * len(heads), *rows])


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")
