"""What this hippo offers and promises to keep, one line for each thing.

    .venv/bin/python tests/compatibility/surface.py

adds the new lines to surface.txt. It removes none: a line that is there is a promise.
"""

import ast
import inspect
import pkgutil
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Protocol

import click

import hippo_core
from hippo_activity.days import daily
from hippo_cli.root import root
from hippo_core import hookspecs
from hippo_core.app import Hippo
from hippo_core.environment import only_variables
from hippo_core.plugins import KIND_NAMES
from hippo_core.settings import PROVIDER_TABLES
from hippo_mcp.toolbox import Toolbox
from hippo_web.handling import Handler
from hippo_web.hookspecs import hippo_pages
from hippo_web.serving import authentication as keys

LIST = Path(__file__).with_name("surface.txt")
# All that the top of core shows is public. The hooks have lines of their own.
CORE = [found.name for found in pkgutil.iter_modules(hippo_core.__path__)]
MODULES = [
    *(f"hippo_core.{name}" for name in (*CORE, "testing.contracts") if name != "hookspecs"),
    *("hippo_cli.commanding", "hippo_cli.doctor", "hippo_cli.output"),
    *("hippo_web.handling", "hippo_web.hookspecs"),
]
HANDED = ("Hippo", "Workspace", "Scratch", "Plugins", "Providers", "Meter", "Visit")
"""hippo builds these and hands them over, so how they are built is not promised."""


def offered():
    app = Hippo()
    context = click.Context(root, info_name="hippo", obj=app)
    return {
        *_commands(context),
        *_routes(app),
        *_tools(app),
        *_hooks(app),
        *_settings(app),
        *_python(),
    }


def _commands(context):
    path, command = f"command {context.command_path}", context.command
    yield path
    arguments = [p for p in command.params if isinstance(p, click.Argument)]
    for parameter in command.params:
        if parameter in arguments:
            names = [f"argument {arguments.index(parameter) + 1}"]
        else:
            names = [] if parameter.hidden else [*parameter.opts, *parameter.secondary_opts]
        for name in names:
            yield f"{path} {name}"
            yield from (f"{path} {name}={c}" for c in _choices(context, parameter))
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            if not (inner := command.get_command(context, name)).hidden:
                yield from _commands(click.Context(inner, context, name))


def _choices(context, parameter):
    offered = (item.value for item in parameter.shell_complete(context, "") if item.type == "plain")
    return getattr(parameter.type, "choices", None) or list(offered)


def _routes(app):
    for page in app.plugins.call(hippo_pages):
        found = vars(import_module(page.module)).values()
        yield from (f"route {h.method} {h.path}" for h in found if isinstance(h, Handler))
    yield f"route GET {keys.SIGN_IN_PATH}"
    yield from (f"route POST {p}" for p in (keys.MCP_PATH, keys.SIGN_IN_PATH, keys.SIGN_OUT_PATH))


def _tools(app):
    for name, tool in Toolbox(app, ("read", "remember", "curate", "local")).tools.items():
        yield f"tool {name} needs({', '.join(sorted(tool.parameters.get('required', ())))})"
        yield from (f"tool {name} {key}" for key in tool.parameters["properties"])


def _hooks(app):
    for module in (hookspecs, *app.plugins.call(hookspecs.hippo_hookspecs)):
        for name, hook in vars(module).items():
            if name.startswith("hippo_"):
                yield f"hook {name}"
                yield from (f"hook {name} {key}" for key in inspect.signature(hook).parameters)


def _settings(app):
    for name, setting in app.declared_settings.items():
        yield f"setting {'workspace' if setting.is_shared else 'machine'} {name}"
    for kind in KIND_NAMES:
        for name in app.providers.names(kind):
            yield f"provider {kind} {name}"
            for key in app.providers.select(kind, name).settings_schema.get("properties", {}):
                yield f"setting machine {PROVIDER_TABLES[kind]}.{name}.{key}"


def public_names(module):
    """Its `__all__`, or else what it defines without an underscore."""
    if hasattr(module, "__all__"):
        return module.__all__
    names = []
    for node in ast.parse(inspect.getsource(module)).body:
        targets = [*getattr(node, "targets", ()), getattr(node, "target", None)]
        names += [getattr(node, "name", "_"), *(getattr(t, "id", "_") for t in targets)]
    return [name for name in names if not name.startswith("_")]


def _python():
    yield from _function("python hippo_activity.days.daily", daily)
    for module in map(import_module, MODULES):
        for name in public_names(module):
            path, value = f"python {module.__name__}.{name}", getattr(module, name)
            if inspect.isclass(value):
                yield from _class(path, value)
            else:
                yield from _function(path, value) if inspect.isfunction(value) else [path]


def _class(path, kind):
    yield path
    if kind.__name__.endswith("Contract"):
        return
    if kind.__name__ in HANDED:
        names = [n for n in dir(Hippo() if kind is Hippo else kind) if not n.startswith("_")]
    else:
        names = [n for n in (*vars(kind), *inspect.get_annotations(kind)) if not n.startswith("_")]
        if issubclass(kind, Exception):
            yield from (f"{path} is {base.__name__}" for base in kind.__mro__[1:-3])
        if ("__init__" in vars(kind) and Protocol not in kind.__bases__) or issubclass(kind, tuple):
            yield from _function(path, kind)
    for name in names:
        member = inspect.getattr_static(kind, name, None)
        if inspect.isfunction(member):
            yield from _function(f"{path}.{name}", member)
        else:
            yield f"{path}.{name}"


def _function(path, function):
    """A new optional parameter adds a line. A new required one, or a new order, changes one."""
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    stars = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    needed = [p.name for p in parameters if p.default is p.empty and p.kind not in stars]
    yield f"{path}({', '.join(needed)})"
    for position, p in enumerate(parameters, 1):
        if p.kind in stars:
            yield f"{path} {stars[p.kind]}{p.name}"
        elif p.default is not p.empty:
            yield f"{path} {p.name}=" + ("" if p.kind is p.KEYWORD_ONLY else f" at {position}")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as home,
        only_variables({"HOME": home, "HIPPO_HOME": home}),
    ):
        lines = offered() | set(LIST.read_text().splitlines() if LIST.exists() else ())
    LIST.write_text("".join(f"{line}\n" for line in sorted(lines)))
