"""`pack.toml`."""

from typing import Any, NamedTuple

from hippo_core.records import PROTOCOL
from hippo_core.settings import load_toml
from hippo_packs.contents import Files, Finding, error
from hippo_packs.documents import read_toml, table

FILE = "pack.toml"
THEME_FILE = "theme.css"
DESKTOP_THEME_FILE = "theme.json"
_THEME_CONTRACT = 1
_THEME_KEYS = ("theme_contract", "desktop_theme_format")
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
    kind={"enum": ["theme", "passes"], "description": '"theme", or "passes" as when left out'},
    **{
        key: {"type": "integer", "minimum": 1, "description": "a whole number from 1"}
        for key in _THEME_KEYS
    },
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


def follows_contract(files: Files) -> bool:
    return "theme_contract" in _values(files)


def newer_contract(files: Files) -> int | None:
    found = _values(files).get("theme_contract")
    return found if isinstance(found, int) and found > _THEME_CONTRACT else None


def manifest_errors(files: Files) -> list[Finding]:
    if FILE not in files:
        return []
    values, errors = read_toml(FILE, files[FILE], _SCHEMA)
    if not is_theme(files):
        problem = 'only a theme has it; put kind = "theme" beside it'
        errors += [error(FILE, f"{key}: {problem}") for key in _THEME_KEYS if key in values]
    elif newer := newer_contract(files):
        problem = (
            f"theme_contract: {newer} is newer than the {_THEME_CONTRACT} that this hippo reads; "
            "upgrade hippo, or take an earlier version of the theme"
        )
        errors.append(error(FILE, problem))
    return errors


def _values(files: Files) -> dict[str, Any]:
    try:
        return load_toml(files.get(FILE, ""))
    except ValueError:
        return {}
