"""`pack.toml`."""

from typing import Any, NamedTuple

from hippo_core.records import PROTOCOL
from hippo_core.settings import load_toml
from hippo_packs.contents import Files, Finding
from hippo_packs.documents import read_toml, table

FILE = "pack.toml"
THEME_FILE = "theme.css"
_RESERVED = ["core", "hippo", "builtin", "local", "registry", "official", "test", "tests"]


def _matching(pattern: str, description: str) -> dict[str, object]:
    return {"type": "string", "pattern": rf"^(?:{pattern})\Z", "description": description}


NAME = _matching(
    r"(?=.{2,40}\Z)[a-z][a-z0-9]*(?:-[a-z0-9]+)*",
    "2 to 40 lowercase letters, digits and single dashes, with a letter first, "
    f"and none of {', '.join(_RESERVED)}",
) | {"not": {"enum": _RESERVED}}

_SCHEMA = table(
    {
        "protocol": {"const": PROTOCOL},
        "name": NAME,
        "version": _matching(r"[0-9]+\.[0-9]+\.[0-9]+", "three numbers, such as 1.0.0"),
        "description": _matching(r"(?=.*\S)[^\r\n]{1,160}", "one line of at most 160 characters"),
        "authors": {
            "type": "array",
            "items": _matching(r"[^\r\n]+", "a name on one line"),
            "minItems": 1,
            "maxItems": 5,
            "description": "a list of one to five names",
        },
        "license": _matching(r"[A-Za-z0-9][A-Za-z0-9.+-]*", "an SPDX id, such as MIT"),
    },
    kind={"const": "theme", "description": '"theme", or left out for a pack of passes'},
)


class Manifest(NamedTuple):
    name: str
    version: str
    description: str


def read_manifest(files: Files) -> Manifest:
    """What can be read of it, valid or not, with `-` for the rest."""
    values = _values(files)
    return Manifest(*(str(values.get(key, "-")) for key in Manifest._fields))


def is_theme(files: Files) -> bool:
    return _values(files).get("kind") == "theme"


def manifest_errors(files: Files) -> list[Finding]:
    return read_toml(FILE, files[FILE], _SCHEMA)[1] if FILE in files else []


def _values(files: Files) -> dict[str, Any]:
    try:
        return load_toml(files.get(FILE, ""))
    except ValueError:
        return {}
