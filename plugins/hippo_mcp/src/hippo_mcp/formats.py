"""Reads and changes one server's entry in a settings text. All other text stays as it is."""

import re
from collections.abc import Mapping
from typing import Any, Protocol


class Format(Protocol):
    @property
    def name(self) -> str: ...

    def parse(self, text: str) -> Any:
        """Raises `ValueError`."""

    def put(self, text: str, section: str, key: str, entry: Mapping[str, Any]) -> str: ...

    def remove(self, text: str, section: str, key: str) -> str:
        """Take out the entry, and its section if that leaves it empty."""


class Toml:
    name = "TOML"

    def parse(self, text: str) -> Any:
        from hippo_core.settings import load_toml

        return load_toml(text)

    def put(self, text: str, section: str, key: str, entry: Mapping[str, Any]) -> str:
        import tomlkit

        document = tomlkit.parse(text)
        servers: Any = document.get(section, {})
        if isinstance(servers, tomlkit.items.InlineTable):
            servers[key] = dict(entry)
            changed = tomlkit.dumps(document)
        elif key in servers:
            for name, value in entry.items():
                if servers[key].get(name) != value:
                    servers[key][name] = value
            changed = tomlkit.dumps(document)
        else:
            # At the end, since tomlkit would come between a table and the comment above it.
            gap = "\n" if text.endswith("\n") else "\n\n" * bool(text)
            changed = text + gap + tomlkit.dumps({section: {key: entry}})
        return re.sub(r"\r?\n", "\r\n", changed) if "\r\n" in text else changed

    def remove(self, text: str, section: str, key: str) -> str:
        import tomlkit

        # By lines, since tomlkit would also take the comment above the next table.
        header = rf"""[ \t]*\[ *{section} *\. *["']?{key}["']? *(?:\..*)?\].*\n?"""
        setting = r"(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*[^\s#\[].*\n?"
        changed, tables = re.subn(rf"(?m)(?:^\r?\n)?^{header}(?:{setting})*", "", text)
        if tables:
            return changed
        document: Any = tomlkit.parse(text)
        del document[section][key]
        return tomlkit.dumps(document)
