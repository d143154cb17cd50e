"""TOML as a `Format` of settings, for one server's table in a section."""

import re
from collections.abc import Mapping
from typing import Any

from hippo_agent_kit.settings_file import Keys
from hippo_core.settings import load_toml


class Toml:
    name = "TOML"
    parse = staticmethod(load_toml)

    def change(self, text: str, keys: Keys, value: Any) -> str:
        section, key = keys
        if value is None:
            return self._remove(text, section, key)
        return self._put(text, section, key, value)

    def _put(self, text: str, section: str, key: str, entry: Mapping[str, Any]) -> str:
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
            above = text.removesuffix("\n") + "\n\n" if text else ""
            changed = above + tomlkit.dumps({section: {key: entry}})
        return re.sub(r"\r?\n", "\r\n", changed) if "\r\n" in text else changed

    def _remove(self, text: str, section: str, key: str) -> str:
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
