"""Selects among the providers that plugins announce."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal

from hippo_core import hookspecs
from hippo_core.errors import HippoError
from hippo_core.plugins.calling import Answer, Plugins
from hippo_core.providers import Provider, Settings
from hippo_core.settings import BACKEND_KEY

ProviderKind = Literal["sources", "models", "stores", "indexes", "reviewers"]

KIND_NAMES: dict[ProviderKind, str] = {
    "sources": "session source",
    "models": "model backend",
    "stores": "store",
    "indexes": "index",
    "reviewers": "reviewer",
}
_HOOKS: dict[ProviderKind, Callable[[], Iterable[Provider[Any]]]] = {
    "sources": hookspecs.hippo_sources,
    "models": hookspecs.hippo_models,
    "stores": hookspecs.hippo_stores,
    "indexes": hookspecs.hippo_indexes,
    "reviewers": hookspecs.hippo_reviewers,
}


class Providers:
    def __init__(self, plugins: Plugins) -> None:
        self._plugins = plugins
        self._offers: dict[ProviderKind, list[Answer[Provider[Any]]]] = {}

    def offers(self, kind: ProviderKind) -> list[Answer[Provider[Any]]]:
        if kind not in self._offers:
            self._offers[kind] = self._plugins.answers(_HOOKS[kind])
        return self._offers[kind]

    def path_variables(self, kind: ProviderKind) -> list[str]:
        return sorted({name for offer in self.offers(kind) for name in offer.item.path_variables})

    def clashes(self) -> Iterator[str]:
        """A line for each name that several providers claim."""
        for kind in KIND_NAMES:
            for name in self.names(kind):
                try:
                    self.select(kind, name)
                except HippoError as error:
                    yield str(error)

    def names(self, kind: ProviderKind) -> list[str]:
        return sorted({offer.item.name for offer in self.offers(kind)})

    def select(self, kind: ProviderKind, name: str | None) -> Provider[Any]:
        """The provider of this name or, given None, the default one."""
        found = [
            offer
            for offer in self.offers(kind)
            if (offer.item.name == name if name else offer.item.default)
        ]
        if len(found) > 1:
            raise HippoError(
                f"the plugins {' and '.join(offer.plugin for offer in found)} both offer the "
                f"{KIND_NAMES[kind]} {repr(name) if name else 'to use by default'}; uninstall one"
            )
        if not found:
            raise HippoError(self._missing(kind, name))
        return found[0].item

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
        if self._plugins.failures:
            message += f" (failed to load: {', '.join(self._plugins.failures)})"
        return f"{message}; see `hippo plugins`"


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
