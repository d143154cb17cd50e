"""A secret field's files: its ciphertext, the earlier and offered ones, and their labels."""

import re
from codecs import BOM_UTF8
from contextlib import suppress
from hashlib import sha256
from typing import Final, Literal, NamedTuple, Self

import pyrage
from attrs import frozen

from hippo_core.errors import HippoError
from hippo_core.records import DamagedError, dump, read_record
from hippo_core.storage import Store
from hippo_facts.entity import SECRET_SCHEME, Claim, Fact
from hippo_facts.keys import identity_file
from hippo_facts.names import field_name
from hippo_facts.vault import Vault

Kind = Literal["previous", "offered"]
PREVIOUS: Final = "previous"
OFFERED: Final = "offered"
EPISODES = "_episodes"

_LABEL_VERSION = 1


@frozen
class _Label:
    by: str
    at: str
    sha256: str
    episode: str | None = None


class Ciphertext(NamedTuple):
    """The bytes of a `.age` file. A `.json` beside it labels them, unless `age` made them."""

    path: str
    data: bytes
    by: str | None = None
    at: str | None = None
    episode: str | None = None

    @classmethod
    def read(cls, store: Store, path: str) -> Self | None:
        data = store.read(path)
        if data is None:
            return None
        with suppress(DamagedError):
            file = _label_path(path)
            label = read_record(_Label, store.read(file) or b"", file, version=_LABEL_VERSION)
            if label.sha256 == _digest(data):
                return cls(path, data, label.by, label.at, label.episode)
        return cls(path, data)

    def write(self, store: Store) -> None:
        # The label goes first, so that a crash cannot leave a new value without one.
        if self.by and self.at:
            label = _Label(self.by, self.at, _digest(self.data), self.episode)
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

    @property
    def label(self) -> tuple[str | None, ...]:
        return self.by, self.at, self.episode

    def describes(self, claim: Claim) -> bool:
        """Whether the label tells of this very report."""
        if self.episode:
            return self.episode in claim.src
        return bool(self.by) and (self.by, self.at) == (claim.by, claim.at)

    def is_copy_of(self, other: "Ciphertext") -> bool:
        return _digest(self.data) == _digest(other.data)


class SealedField:
    """All of one field's ciphertexts. Its note says which of them is the value.

    A new one is offered before the note changes, and takes its place afterwards. So whatever a
    note refers to is on disk: after a crash, an approval or a revert.
    """

    def __init__(self, vault: Vault, reference: str) -> None:
        self._store, self.path = vault.store, path_of(vault, reference)

    @property
    def current(self) -> Ciphertext | None:
        return Ciphertext.read(self._store, self.path)

    def numbered(self, kind: Kind) -> dict[int, Ciphertext]:
        """Oldest first."""
        folder = self._folder(kind)
        paths = (each[len(folder) + 1 :] for each in self._store.walk(folder))
        numbers = sorted(int(path[:-4]) for path in paths if re.fullmatch(r"\d+\.age", path))
        read = {n: Ciphertext.read(self._store, f"{folder}/{n}.age") for n in numbers}
        return {number: each for number, each in read.items() if each}

    def of(self, claim: Claim) -> Ciphertext | None:
        """The ciphertext of this report. One that `age` wrote has no label, and fits any."""
        current = self.current
        others = (*self.numbered(PREVIOUS).values(), *self.numbered(OFFERED).values())
        fitting = [each for each in (current, *reversed(others)) if each and each.describes(claim)]
        if fitting:
            return max(fitting, key=lambda each: (bool(each.episode), each.at == claim.at))
        return current if current and not current.by else None

    def offer(self, new: Ciphertext, *, is_value: bool = True) -> Ciphertext:
        """Write it where it displaces nothing, or over an earlier try at the same episode."""
        current = self.current
        others = (*self.numbered(OFFERED).values(), *self.numbered(PREVIOUS).values())
        tries = [e.path for e in (current, *others) if e and new.episode and e.label == new.label]
        free = self.path if is_value and current is None else self._next(OFFERED)
        new = new._replace(path=tries[0] if tries else free)
        new.write(self._store)
        return new

    def promote(self, chosen: Ciphertext) -> bool:
        """Make it the field's own file. Says whether another had to make way."""
        if chosen.path == self.path:
            return False
        current = self.current
        replaces = bool(current and not current.is_copy_of(chosen))
        if current and replaces:
            self._keep(current)
        chosen._replace(path=self.path).write(self._store)
        chosen.delete(self._store)
        return replaces

    def retire(self, offered: Ciphertext) -> None:
        if not ((current := self.current) and current.is_copy_of(offered)):
            self._keep(offered)
        offered.delete(self._store)

    def _keep(self, ciphertext: Ciphertext) -> None:
        if not any(map(ciphertext.is_copy_of, self.numbered(PREVIOUS).values())):
            ciphertext._replace(path=self._next(PREVIOUS)).write(self._store)

    def _next(self, kind: Kind) -> str:
        return f"{self._folder(kind)}/{max(self.numbered(kind), default=0) + 1}.age"

    def _folder(self, kind: Kind) -> str:
        return f"{self.path.removesuffix('.age')}.{kind}"


def reference_to(slug: str, field: str) -> str:
    return f"{SECRET_SCHEME}{slug}/{field_name(field)}"


def is_on_disk(vault: Vault, fact: Fact) -> bool:
    """Whether the fact refers to a ciphertext that is there."""
    with suppress(HippoError):
        field = SealedField(vault, fact.value) if fact.is_secret else None
        return bool(field and (field.current or field.of(fact.claim)))
    return False


def episode_path(vault: Vault, id: str) -> str:
    """Of the sealed text of an episode that the chronicle does not hold in full."""
    return f"{vault.config.secrets}/{EPISODES}/{id}.age"


def path_of(vault: Vault, reference: str) -> str:
    """The workspace path of `secret://<entity>/<field>`."""
    parts = reference.removeprefix(SECRET_SCHEME).split("/")
    if len(parts) != 2 or any(p[:1] in ("", ".") or "\\" in p for p in parts):
        raise HippoError(f"{reference} is not {SECRET_SCHEME}ENTITY/FIELD; correct the note")
    return f"{vault.config.secrets}/{parts[0]}/{parts[1]}.age"


def mismatch_warning(ciphertext: Ciphertext) -> str:
    by = ciphertext.by or "an unknown reporter"
    return (
        f"{ciphertext.path} holds a value from {by} that its note does not "
        "record, as after a hand edit or a revert; compare `hippo secrets show --previous`, "
        "and `hippo secrets set` the right one"
    )


def _label_path(path: str) -> str:
    return f"{path.removesuffix('.age')}.json"


def _digest(data: bytes) -> str:
    """Of the ciphertext, whichever line ends git gave it. That says nothing of the value."""
    return sha256(b"".join(data.split())).hexdigest()
