"""`_hippo/config.yaml`, whose presence makes a notes folder a vault, and the house rules."""

import posixpath
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from hippo_core.errors import HippoError
from hippo_core.notes import Note, as_text, decode_note, front_matter_values
from hippo_core.records import check_version
from hippo_core.storage import Store

VERSION = 1
CONFIG_FILE = "_hippo/config.yaml"
HOUSE_RULES_FILE = "_hippo/curator.md"
REVIEW_PAGE = "_hippo/review.md"
HANDBOOK_PAGE = "HANDBOOK.md"

TEMPLATE = """\
# Makes this folder a vault of facts.
version: 1
human: human  # the name that your own reports carry
timezone: UTC
domains: []  # the tags that the curator may give; empty allows any
relations: []  # the relations that it may state; empty allows any
types:
  character: {folder: characters, description: A person}
  faction: {folder: factions, description: An organisation or group}
  location: {folder: locations, description: A place}
  item:
    folder: items
    description: A document, account or thing
    secret_fields: [number, document_number, iban, card_number, password]
  quest: {folder: quests, description: A goal}
  campaign: {folder: campaigns, description: A long undertaking}
  lore: {folder: lore, description: Any other knowledge}
  party: {folder: party, description: An agent that reports facts}
curator:
  canon_threshold: 2  # how many agents must agree to make a rumor canon
  batch_size: 25
  summaries: true
  stale_after_days: 60
"""
_ITEM_SECRETS = ("number", "document_number", "iban", "card_number", "password")


class EntityType(NamedTuple):
    folder: str
    """A workspace path."""
    description: str = ""
    secret_fields: tuple[str, ...] = ()


class VaultConfig(NamedTuple):
    """Every folder is a workspace path, ready for the store."""

    notes_dir: str
    timezone: str
    human: str
    domains: tuple[str, ...]
    relations: tuple[str, ...]
    types: Mapping[str, EntityType]
    inbox: str
    chronicle: str
    disputes: str
    secrets: str
    canon_threshold: int
    batch_size: int
    summaries: bool
    stale_after_days: int
    recipient: str | None

    def path(self, name: str) -> str:
        """The workspace path of a file of the vault, such as `CONFIG_FILE`."""
        return vault_path(self.notes_dir, name)

    def is_human(self, reporter: str | None) -> bool:
        return reporter in (None, "human", self.human)


def vault_path(notes_dir: str, name: str) -> str:
    return posixpath.normpath(f"{notes_dir}/{name}")


def read_config(store: Store, notes_dir: str) -> VaultConfig | None:
    """None where there is no vault. A bad or newer file raises `HippoError`."""
    path = vault_path(notes_dir, CONFIG_FILE)
    data = store.read(path)
    if data is None:
        return None
    try:
        return _config(_load(decode_note(path, data).text), notes_dir)
    except ValueError as error:
        raise HippoError(f"{path}: {error}") from None


def house_rules(store: Store, config: VaultConfig) -> str:
    """What the owner tells the curator, without comments."""
    path = config.path(HOUSE_RULES_FILE)
    body = decode_note(path, store.read(path) or b"").body
    return re.sub(r"(?s)<!--.*?-->|%%.*?%%", "", body).strip()


def _load(text: str) -> dict[str, Any]:
    text = re.sub(r"(?m)^---[ \t]*(?=\r?$)", "", text)
    try:
        return front_matter_values(Note("", f"---\n{text}\n---\n"))
    except ValueError as error:
        cause = re.sub(r"(?<=line )\d+", lambda line: str(int(line[0]) - 1), str(error))
        raise ValueError(cause.replace("front matter", "the file")) from None


def _config(values: dict[str, Any], notes_dir: str) -> VaultConfig:
    check_version(_number(values, "version", VERSION), VERSION, vault_path(notes_dir, CONFIG_FILE))
    folders, curator = _table(values, "folders"), _table(values, "curator")
    listed = _table(values, "types") or _load(TEMPLATE)["types"]
    inbox, chronicle, disputes, secrets = (
        _folder(notes_dir, as_text(folders.get(name)) or name)
        for name in ("inbox", "chronicle", "disputes", "secrets")
    )
    return VaultConfig(
        notes_dir=notes_dir,
        timezone=as_text(values.get("timezone")) or "UTC",
        human=as_text(values.get("human")) or "human",
        domains=texts(values.get("domains")),
        relations=texts(values.get("relations")),
        types={name.lower(): _type(notes_dir, name, _table(listed, name)) for name in listed},
        inbox=inbox,
        chronicle=chronicle,
        disputes=disputes,
        secrets=secrets,
        canon_threshold=_number(curator, "canon_threshold", 2),
        batch_size=_number(curator, "batch_size", 25),
        summaries=str(curator.get("summaries")).lower() not in ("false", "no", "off"),
        stale_after_days=_number(curator, "stale_after_days", 60),
        recipient=as_text(_table(values, "secrets").get("recipient")),
    )


def _type(notes_dir: str, name: str, values: dict[str, Any]) -> EntityType:
    usual_folder = name if name in ("lore", "party") else f"{name}s"
    return EntityType(
        _folder(notes_dir, as_text(values.get("folder")) or usual_folder),
        as_text(values.get("description")) or "",
        texts(values.get("secret_fields", list(_ITEM_SECRETS) if name == "item" else [])),
    )


def texts(value: object) -> tuple[str, ...]:
    """A YAML list of names, or a single one."""
    return tuple(filter(None, map(as_text, value if isinstance(value, list | dict) else [value])))


def _table(values: dict[str, Any], key: str) -> dict[str, Any]:
    value = values.get(key)
    if isinstance(value, dict):
        return value
    if texts(value):
        raise ValueError(f"{key} must hold `key: value` lines")
    return {}


def _number(values: dict[str, Any], key: str, default: int) -> int:
    written = as_text(values.get(key)) or str(default)
    if not written.isdecimal() or int(written) < 1:
        raise ValueError(f"{key} must be a whole number from 1, not {written!r}")
    return int(written)


def _folder(notes_dir: str, name: str) -> str:
    parts = name.removeprefix("./").rstrip("/").split("/")
    if "\\" in name or not name.isprintable() or any(part[:1] in ("", ".") for part in parts):
        raise ValueError(f"{name!r} is not a visible folder inside the vault; name one")
    return vault_path(notes_dir, name)
