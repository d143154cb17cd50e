"""`pack.toml`."""

from typing import NamedTuple

from hippo_packs.contents import Files, Finding
from hippo_packs.documents import PROTOCOL, read_toml, table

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


def read_manifest(files: Files) -> tuple[Manifest, list[Finding]]:
    """What can be read of it, with `-` for the rest, and what is wrong with it."""
    values, errors = read_toml(FILE, files[FILE], _SCHEMA) if FILE in files else ({}, [])
    return Manifest(*(str(values.get(key, "-")) for key in Manifest._fields)), errors


def is_theme(files: Files) -> bool:
    return read_toml(FILE, files.get(FILE, ""), {})[0].get("kind") == "theme"
