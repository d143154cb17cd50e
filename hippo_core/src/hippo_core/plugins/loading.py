"""Imports the plugins, keeping each one's failure to itself."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import pluggy

from hippo_core.errors import HippoError, describe
from hippo_core.plugins.entry_points import EntryPoint
from hippo_core.providers import API_VERSION


class _Manager(pluggy.PluginManager):
    def parse_hookimpl_opts(self, plugin: object, name: str) -> Any:
        """pluggy inspects each name with a care that slows every start, and few are hooks."""
        if isinstance(plugin, ModuleType) and not hasattr(getattr(plugin, name), "hippo_impl"):
            return None
        return super().parse_hookimpl_opts(plugin, name)


def load(points: Sequence[EntryPoint]) -> tuple[pluggy.PluginManager, dict[EntryPoint, str]]:
    """The plugins that work, and why each other one does not."""
    manager, broken = _Manager("hippo"), {}
    # pluggy calls the last to register first.
    for point in reversed(points):
        try:
            _register(manager, point)
        except (Exception, SystemExit) as error:
            broken[point] = describe(error)
    return manager, broken


def _register(manager: pluggy.PluginManager, point: EntryPoint) -> None:
    module = point.load()
    needed = getattr(module, "HIPPO_API", 1)
    if needed > API_VERSION:
        raise HippoError(f"it needs plugin API {needed} and this hippo has {API_VERSION}")
    if manager.get_plugin(point.name) is module:
        return
    if manager.has_plugin(point.name):
        raise HippoError(f"{point.distribution} reuses the name of another plugin")
    manager.register(module, point.name)


def mismatches(
    manager: pluggy.PluginManager, specs: Iterable[tuple[str, ModuleType]]
) -> Iterator[tuple[str, str]]:
    """Each plugin with a hook that is unknown, wraps others or has a wrong argument, and why."""
    judge = pluggy.PluginManager("hippo")
    for name, module in specs:
        try:
            judge.add_hookspecs(module)
        except ValueError as error:
            yield name, str(error)
    for name, plugin in manager.list_name_plugin():
        try:
            judge.register(plugin, name)
            judge.check_pending()
            for hook in judge.get_hookcallers(plugin) or ():
                for implementation in hook.get_hookimpls():
                    refuse_wrapper(hook.name, implementation)
        except (pluggy.PluginValidationError, HippoError) as error:
            yield name, str(error)
        judge.unregister(plugin, name)


def refuse_wrapper(hook: str, implementation: pluggy.HookImpl) -> None:
    """A wrapper could drop another plugin's answer, such as the paths that it reserves."""
    if implementation.wrapper or implementation.hookwrapper:
        raise HippoError(f"its {hook} is a wrapper, which hippo refuses; make it a plain hook")


def words_in_source(point: EntryPoint) -> set[str]:
    """A plugin that cannot be imported counts as implementing each hook that its package names."""
    from importlib.util import find_spec

    words: set[str] = set()
    with suppress(ImportError, OSError, ValueError):
        spec = find_spec(re.split(r"[.:]", point.target)[0])
        folders = spec.submodule_search_locations if spec else None
        files = [file for folder in folders or () for file in Path(folder).rglob("*.py")]
        if not files and spec and spec.origin:
            files = [Path(spec.origin)]
        for file in files:
            source = file.read_text(encoding="utf-8", errors="replace")
            words.update(re.findall(r"\w+", source))
    return words
