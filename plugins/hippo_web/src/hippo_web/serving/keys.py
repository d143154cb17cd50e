"""The keys to a served workspace. Only their hashes are kept."""

import re
import secrets
from hashlib import sha256
from unicodedata import normalize

from attrs import frozen

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.records import PathText, RecordFile
from hippo_web.hookspecs import Scope, hippo_human_names

_FORMAT = 1
_PREFIX = "hippo_key_"
_NAME = re.compile(r"(?=.{1,40}\Z)[a-z0-9]+(-[a-z0-9]+)*")
_RESERVED = ("human", "owner", "curator", "unknown", "hippo", "hippocampus", "cli", "mcp")


@frozen
class Key:
    name: str
    scope: Scope
    workspace: PathText
    created: str
    sha256: str
    """A key is 256 random bits, so a slow hash would add nothing."""


@frozen
class _Keys:
    keys: list[Key]


def digest(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()


class Keyring:
    """The current workspace's keys. Every use reads the file, so a revocation counts at once."""

    def __init__(self, app: Hippo) -> None:
        self._app = app
        remedy = "remove it and add the keys again"
        self._file = RecordFile(_Keys, app.home / "keys.json", _FORMAT, remedy)
        self._workspace = PathText(str(app.require_workspace_root()))

    def held(self) -> list[Key]:
        return [key for key in self._read() if key.workspace == self._workspace]

    def with_digest(self, offered: str) -> Key | None:
        found = [
            k for k in self.held() if secrets.compare_digest(k.sha256.encode(), offered.encode())
        ]
        return found[0] if found else None

    def add(self, name: str, scope: Scope) -> str:
        """Returns the key, which nothing can show again."""
        self._check_name(name)
        secret, now = _PREFIX + secrets.token_hex(32), clock.format_time(clock.now())
        with self._app.lock("keys"):
            if any(key.name == name for key in self.held()):
                raise HippoError(f"{name} has a key already; run `hippo keys revoke {name}` first")
            added = Key(name, scope, self._workspace, now, digest(secret))
            self._file.save(_Keys([*self._read(), added]))
        return secret

    def revoke(self, name: str) -> None:
        with self._app.lock("keys"):
            named = [key for key in self.held() if key.name == name]
            if not named:
                raise HippoError("this workspace has no key of that name; see `hippo keys list`")
            self._file.save(_Keys([key for key in self._read() if key not in named]))

    def _check_name(self, name: str) -> None:
        if not _NAME.fullmatch(name):
            raise HippoError(
                "a key's name is up to 40 lower-case letters, digits and dashes, such as ci-codex"
            )
        if name in _RESERVED:
            raise HippoError(f"the name {name} is reserved; choose another, such as {name}-agent")
        people = self._app.plugins.call(hippo_human_names, self._app.require_workspace())
        if _letters(name) in map(_letters, [self._app.owner, *people]):
            raise HippoError(f"{name} is your own name, which no key may take; try {name}-remote")

    def _read(self) -> list[Key]:
        stored = self._file.load()
        return stored.keys if stored else []


def _letters(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", normalize("NFKD", name).casefold())
