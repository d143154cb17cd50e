"""A secret field's files: its ciphertext, the earlier ones, and who reported each."""

import re
from codecs import BOM_UTF8
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple, Self

import pyrage
from attrs import frozen

from hippo_core.errors import HippoError
from hippo_core.records import DamagedError, dump, read_record
from hippo_core.storage import Store
from hippo_facts.entity import SECRET_SCHEME, Fact
from hippo_facts.keys import identity_file
from hippo_facts.vault import Vault

_LABEL_VERSION = 1


@frozen
class _Label:
    by: str
    at: str
    sha256: str


class Ciphertext(NamedTuple):
    """The bytes of a `.age` file. A `.json` beside it labels them, unless `age` made them."""

    path: str
    data: bytes
    by: str | None = None
    at: str | None = None

    @classmethod
    def read(cls, store: Store, path: str) -> Self | None:
        data = store.read(path)
        if data is None:
            return None
        with suppress(DamagedError):
            file = _label_path(path)
            label = read_record(_Label, store.read(file) or b"", file, version=_LABEL_VERSION)
            if label.sha256 == _digest(data):
                return cls(path, data, label.by, label.at)
        return cls(path, data)

    def write(self, store: Store) -> None:
        # The label goes first, so that a crash cannot leave a new value without one.
        if self.by and self.at:
            label = _Label(self.by, self.at, _digest(self.data))
            store.write(_label_path(self.path), dump(label, _LABEL_VERSION))
        store.write(self.path, self.data)

    def delete(self, store: Store) -> None:
        store.delete(self.path)
        store.delete(_label_path(self.path))

    def open(self, identities: list[pyrage.x25519.Identity]) -> str:
        try:
            return str(pyrage.decrypt(self.data.removeprefix(BOM_UTF8), identities).decode())
        except UnicodeDecodeError:
            raise HippoError(f"{self.path} holds no text; open it with `age -d`") from None
        except (pyrage.DecryptError, OSError) as error:
            if "no matching keys" in str(error).lower():
                raise HippoError(
                    f"{identity_file()} is not the identity that {self.path} was sealed for; "
                    "set HIPPO_AGE_IDENTITY_FILE to that one"
                ) from None
            raise HippoError(
                f"{self.path} is damaged; restore it from git, or set the value again"
            ) from None

    def describes(self, fact: Fact | None) -> bool:
        """Whether the note tells of this very report, as far as the label can say."""
        if fact is None or not fact.is_secret:
            return False
        return not self.by or (self.by, self.at) == (fact.by, fact.at)


def path_of(vault: Vault, reference: str) -> str:
    """The workspace path of `secret://<entity>/<field>`."""
    parts = reference.removeprefix(SECRET_SCHEME).split("/")
    if len(parts) != 2 or any(p[:1] in ("", ".") or "\\" in p for p in parts):
        raise HippoError(f"{reference} is not {SECRET_SCHEME}ENTITY/FIELD; correct the note")
    return f"{vault.config.secrets}/{parts[0]}/{parts[1]}.age"


def previous_paths(store: Store, path: str) -> dict[int, str]:
    """The field's earlier ciphertexts by number, oldest first."""
    folder = previous_folder(path)
    named = (re.fullmatch(r"(\d+)\.age", each[len(folder) + 1 :]) for each in store.walk(folder))
    return dict(sorted((int(name[1]), f"{folder}/{name[0]}") for name in named if name))


def previous_folder(path: str) -> str:
    return f"{path.removesuffix('.age')}.previous"


def mismatch_warning(ciphertext: Ciphertext) -> str:
    by = ciphertext.by or "an unknown reporter"
    return (
        f"{ciphertext.path} holds a value from {by} that its note does not "
        "record, as after a reverted or held change; compare `hippo secrets show --previous`, "
        "and `hippo secrets set` the right one"
    )


def _label_path(path: str) -> str:
    return f"{path.removesuffix('.age')}.json"


def _digest(data: bytes) -> str:
    """Of the ciphertext, whichever line ends git gave it. That says nothing of the value."""
    return sha256(b"".join(data.split())).hexdigest()
