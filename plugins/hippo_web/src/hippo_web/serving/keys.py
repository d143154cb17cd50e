"""The keys to a served workspace. Only their hashes are kept."""

import re
import secrets
from hashlib import sha256
from importlib.util import find_spec
from typing import Any, NamedTuple

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.versioned import VersionedFile

_FORMAT = 1
_PREFIX = "hippo_key_"
_NAME = re.compile(r"(?=.{1,40}\Z)[a-z0-9]+(-[a-z0-9]+)*")
_RESERVED = ("human", "owner", "curator", "unknown", "hippo", "hippocampus", "cli", "mcp")


class Key(NamedTuple):
    name: str
    scope: str
    workspace: str
    created: str
    sha256: str
    """A key is 256 random bits, so a slow hash would add nothing."""


def digest(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()


class Keyring:
    """The current workspace's keys. Every use reads the file, so a revocation counts at once."""

    def __init__(self, app: Hippo) -> None:
        self._app = app
        remedy = "remove it and add the keys again"
        self._file = VersionedFile(app.home / "keys.json", _FORMAT, remedy)
        self._workspace = str(app.require_workspace_root())

    def held(self) -> list[Key]:
        return [key for key in self._read() if key.workspace == self._workspace]

    def with_digest(self, offered: str) -> Key | None:
        found = [
            k for k in self.held() if secrets.compare_digest(k.sha256.encode(), offered.encode())
        ]
        return found[0] if found else None

    def add(self, name: str, scope: str) -> str:
        """Returns the key, which nothing can show again."""
        self._check_name(name)
        secret, now = _PREFIX + secrets.token_hex(32), clock.format_time(clock.now())
        with self._app.lock("keys"):
            if any(key.name == name for key in self.held()):
                raise HippoError(f"{name} has a key already; run `hippo keys revoke {name}` first")
            self._write([*self._read(), Key(name, scope, self._workspace, now, digest(secret))])
        return secret

    def revoke(self, name: str) -> None:
        with self._app.lock("keys"):
            named = [key for key in self.held() if key.name == name]
            if not named:
                raise HippoError("this workspace has no key of that name; see `hippo keys list`")
            self._write([key for key in self._read() if key not in named])

    def _check_name(self, name: str) -> None:
        if not _NAME.fullmatch(name):
            raise HippoError(
                "a key's name is up to 40 lower-case letters, digits and dashes, such as ci-codex"
            )
        if name in _RESERVED:
            raise HippoError(f"the name {name} is reserved; choose another, such as {name}-agent")
        if _letters(name) in map(_letters, self._human_names()):
            raise HippoError(f"{name} is your own name, which no key may take; try {name}-remote")

    def _human_names(self) -> list[str]:
        names = [self._app.owner]
        if find_spec("hippo_facts"):
            from hippo_facts.vault import open_vault

            if vault := open_vault(self._app.require_workspace()):
                names.append(vault.config.human)
        return names

    def _read(self) -> list[Key]:
        return self._file.load(_keys) or []

    def _write(self, keys: list[Key]) -> None:
        self._file.save(keys=[key._asdict() for key in keys])


def _keys(stored: dict[str, Any]) -> list[Key]:
    keys = [Key(**row) for row in stored["keys"]]
    if any(key.scope not in ("read", "remember", "curate") for key in keys):
        raise ValueError
    return [Key(*map(str, key)) for key in keys]


def _letters(name: str) -> str:
    from unicodedata import normalize

    return re.sub(r"[^a-z0-9]", "", normalize("NFKD", name).casefold())
