"""Loads the installed plugins and calls their hooks, keeping each one's failure to itself."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import pluggy

from hippo_core import hookspecs
from hippo_core.entry_points import EntryPoint
from hippo_core.errors import HippoError
from hippo_core.providers import API_VERSION, Check, Checkout, Provider, Settings
from hippo_core.settings import BACKEND_KEY

ProviderKind = Literal["sources", "models", "stores", "indexes", "reviewers"]

KIND_NAMES: dict[ProviderKind, str] = {
    "sources": "session source",
    "models": "model backend",
    "stores": "store",
    "indexes": "index",
    "reviewers": "reviewer",
}
_ITEM_TYPES: dict[str, type] = {f"hippo_{kind}": Provider for kind in KIND_NAMES} | {
    "hippo_checkout": Checkout,
    "hippo_doctor": Check,
    "hippo_opening": str,
    "hippo_tool_failed": str,
}


class Offer(NamedTuple):
    plugin: str
    provider: Provider[Any]


class Plugins:
    def __init__(self, entry_points: Sequence[EntryPoint]) -> None:
        self.entry_points = [point for point in entry_points if point.group == "hippo.plugins"]
        self.failures: dict[str, str] = {}
        self._offers: dict[ProviderKind, list[Offer]] = {}
        self._checkouts: dict[Path, Checkout | None] = {}
        self._manager = pluggy.PluginManager("hippo")
        self._manager.add_hookspecs(hookspecs)
        for point in self.entry_points:
            try:
                self._register(point)
            except (Exception, SystemExit) as error:
                self._fail(point.name, error)

    def _register(self, point: EntryPoint) -> None:
        module = point.load()
        needed = getattr(module, "HIPPO_API", 1)
        if needed > API_VERSION:
            raise HippoError(f"it needs plugin API {needed} and this hippo has {API_VERSION}")
        if self._manager.get_plugin(point.name) is module:
            return
        if self._manager.has_plugin(point.name):
            raise HippoError(f"{point.distribution} reuses the name of another plugin")
        try:
            self._manager.register(module, point.name)
            self._manager.check_pending()
        except pluggy.PluginValidationError:
            self._manager.unregister(module)
            raise

    def _fail(self, plugin: str, error: BaseException) -> None:
        cause = str(error) if isinstance(error, HippoError) else f"{type(error).__name__}: {error}"
        self.failures[plugin] = " ".join(cause.split())

    def collect(self, hook: str, **arguments: Any) -> Iterator[tuple[str, Any]]:
        """Each item that the hook's implementations return, with its plugin's name."""
        everyone = getattr(self._manager.hook, hook).get_hookimpls()
        for implementation in everyone:
            others = [other.plugin for other in everyone if other is not implementation]
            try:
                answer = self._manager.subset_hook_caller(hook, others)(**arguments)
                items = _items(hook, answer)
            except (Exception, SystemExit) as error:
                self._fail(implementation.plugin_name, error)
            else:
                yield from ((implementation.plugin_name, item) for item in items)

    def implement(self, hook: str) -> bool:
        return bool(getattr(self._manager.hook, hook).get_hookimpls())

    def hooks_of(self, plugin: str) -> list[str]:
        module = self._manager.get_plugin(plugin)
        callers = self._manager.get_hookcallers(module) if module else None
        return sorted(caller.name for caller in callers or ())

    def offers(self, kind: ProviderKind) -> list[Offer]:
        if kind not in self._offers:
            self._offers[kind] = [Offer(*found) for found in self.collect(f"hippo_{kind}")]
        return self._offers[kind]

    def clashes(self) -> Iterator[str]:
        """A line for each name that several providers claim."""
        for kind in KIND_NAMES:
            for name in self.names(kind):
                try:
                    self.select(kind, name)
                except HippoError as error:
                    yield str(error)

    def names(self, kind: ProviderKind) -> list[str]:
        return sorted({offer.provider.name for offer in self.offers(kind)})

    def select(self, kind: ProviderKind, name: str | None) -> Provider[Any]:
        """The provider of this name or, given None, the default one."""
        found = [
            offer
            for offer in self.offers(kind)
            if (offer.provider.name == name if name else offer.provider.default)
        ]
        if len(found) > 1:
            raise HippoError(
                f"the plugins {' and '.join(offer.plugin for offer in found)} both offer the "
                f"{KIND_NAMES[kind]} {repr(name) if name else 'to use by default'}; uninstall one"
            )
        if not found:
            raise HippoError(self._missing(kind, name))
        return found[0].provider

    def configured(
        self, kind: ProviderKind, name: str, tables: Mapping[str, Settings]
    ) -> tuple[Provider[Any], dict[str, Any]]:
        """The provider that `name` stands for, and its settings among the `tables` of its kind."""
        values = dict(tables.get(name, {}))
        if kind != "models" or name in self.names(kind):
            return self.select(kind, name), values
        if BACKEND_KEY in values:
            return self.select(kind, str(values.pop(BACKEND_KEY)) or name), values
        named = ", ".join(other for other, table in tables.items() if BACKEND_KEY in table)
        hint = f"your named models are {named}; " if named else ""
        raise HippoError(
            f"{self._missing(kind, name)}; {hint}to make it a named model, "
            f"set models.{name}.{BACKEND_KEY}"
        )

    def _missing(self, kind: ProviderKind, name: str | None) -> str:
        what, available = KIND_NAMES[kind], ", ".join(self.names(kind))
        if not available:
            message = f"no {what} is installed; install a plugin that offers {name or 'one'}"
        elif name:
            message = f"no {what} is named {name!r}; choose from {available}"
        else:
            message = f"no {what} is selected; choose from {available} with `hippo config set`"
        if self.failures:
            message += f" (failed to load: {', '.join(self.failures)})"
        return f"{message}; see `hippo plugins`"

    def checkout(self, path: Path) -> Checkout | None:
        if path not in self._checkouts:
            # pluggy keeps the implementation with the first say at the end.
            answers = [checkout for _, checkout in self.collect("hippo_checkout", path=path)]
            self._checkouts[path] = answers[-1] if answers else None
        return self._checkouts[path]

    def project(self, path: Path) -> str:
        """What identifies the project that a folder belongs to."""
        checkout = self.checkout(path)
        return str(checkout.project if checkout else path.resolve())

    def in_main_checkout(self, path: Path) -> Path:
        """The same place in the repository's main working copy."""
        path = path.resolve()
        checkout = self.checkout(path)
        if checkout is None or not path.is_relative_to(checkout.root):
            return path
        return checkout.project / path.relative_to(checkout.root)


def _items(hook: str, answer: Any) -> list[Any]:
    if hook == "hippo_checkout":
        items = [] if answer is None else [answer]
    else:
        items = [item for result in answer for item in result]
    wanted = _ITEM_TYPES.get(hook, object)
    if not all(isinstance(item, wanted) for item in items):
        raise HippoError(f"{hook} must return {wanted.__name__} objects")
    return items


def settings_errors(table: str, provider: Provider[Any], settings: Settings) -> Iterable[str]:
    """A line for each fault. `table` is the full name in `config.toml`, such as `models.claude`."""
    from jsonschema import Draft202012Validator

    for error in Draft202012Validator(provider.settings_schema).iter_errors(settings):
        message = error.message
        if isinstance(error.schema, dict) and "pattern" in error.schema:
            # Text of the wrong form may be a key in the wrong place, so it is not repeated.
            wanted = error.schema.get("description", error.schema["pattern"])
            message = f"the value has the wrong form ({str(wanted).rstrip('.')})"
        yield f"{'.'.join([table, *map(str, error.path)])}: {message}"
