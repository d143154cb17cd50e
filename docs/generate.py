"""Writes the reference pages that come from the code. `make docs` runs it; a test checks it."""

import ast
import inspect
import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from hippo_cli.root import HELP_ALL, root
from hippo_core import hookspecs
from hippo_core.app import Hippo
from hippo_core.environment import only_variables
from hippo_core.plugins import KIND_NAMES
from hippo_core.providers import OnFailure
from hippo_core.settings import PROVIDER_TABLES

DOCS = Path(__file__).parent
_GENERATED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def pages() -> dict[Path, str]:
    """Each page that has generated parts, with those parts up to date."""
    with tempfile.TemporaryDirectory() as home, only_variables({"HOME": home, "HIPPO_HOME": home}):
        app = Hippo()
        top = click.Context(root, info_name="hippo", obj=app, **root.context_settings)
        top.meta[HELP_ALL] = True
        parts = {
            "commands": "\n".join(_commands(top)),
            "hooks": "\n".join(_hooks(app)),
            "machine": _settings(app, shared=False),
            "workspace": _settings(app, shared=True),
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


def _hooks(app: Hippo) -> Iterator[str]:
    for module in (hookspecs, *app.plugins.call(hookspecs.hippo_hookspecs)):
        yield f"## Declared in `{module.__name__}`\n"
        source = inspect.getsource(module)
        for node in ast.parse(source).body:
            if isinstance(node, ast.FunctionDef):
                signature = source.splitlines()[node.lineno - 1 : node.body[0].lineno - 1]
                yield _hook(getattr(module, node.name), "\n".join(signature).removesuffix(":"))


def _hook(spec: Any, signature: str) -> str:
    is_first_only = signature.endswith(" | None")
    asked = (
        "The first answer that is not `None` is used."
        if is_first_only
        else "Every plugin is called."
    )
    failure = "**stops** the work" if spec.on_failure is OnFailure.STOP else "is a **warning**"
    return (
        f"### {spec.__name__}\n\n```text\n{signature}\n```\n\n"
        f"{inspect.getdoc(spec)}\n\n{asked} A failure {failure}.\n"
    )


def _settings(app: Hippo, *, shared: bool) -> str:
    rows = (
        [f"`{name}`", f"`{json.dumps(setting.default)}`".replace("`null`", ""), setting.doc]
        for name, setting in app.declared_settings.items()
        if setting.is_shared == shared
    )
    return _table(["Key", "Default", "Meaning"], rows)


def _provider_settings(app: Hippo) -> Iterator[list[str]]:
    for kind in KIND_NAMES:
        for name in app.providers.names(kind):
            schema = app.providers.select(kind, name).settings_schema
            for key, described in schema.get("properties", {}).items():
                yield [f"`{PROVIDER_TABLES[kind]}.{name}.{key}`", described["description"]]


def _table(heads: list[str], rows: Iterator[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [heads, ["---"] * len(heads), *rows])


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")
