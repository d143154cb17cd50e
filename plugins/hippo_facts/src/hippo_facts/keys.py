"""The age identity on this machine, and the public key that a vault seals with."""

import os
import re
from pathlib import Path

from attrs import frozen
from pyrage import IdentityError, RecipientError, x25519

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.records import PathText, RecordFile

_DEFAULT_IDENTITY = "~/.config/hippocampus/age-identity.txt"
_OTHER_KINDS = ("AGE-PLUGIN-", "AGE-SECRET-KEY-PQ-1")
_OTHER_FILES = ("age-encryption.org/", "-----BEGIN")
"""An identity under a passphrase, or an SSH key."""


@frozen
class _Recipients:
    workspaces: dict[PathText, str]
    """The public key that each last sealed with, by its folder."""


def identity_file() -> Path:
    return Path(os.environ.get("HIPPO_AGE_IDENTITY_FILE") or _DEFAULT_IDENTITY).expanduser()


def read_identities() -> list[x25519.Identity]:
    """The keys in the identity file, less those that only `age` itself can use."""
    file = identity_file()
    try:
        lines = [line.strip() for line in file.read_text("utf-8-sig", "replace").splitlines()]
    except FileNotFoundError:
        raise HippoError(
            f"there is no identity at {file}; put yours there, or set HIPPO_AGE_IDENTITY_FILE"
        ) from None
    except OSError as error:
        raise HippoError(f"cannot read the identity {file}: {error.strerror}") from None
    is_other_file = bool(lines) and lines[0].startswith(_OTHER_FILES)
    keys = [
        _parse_identity(line, f"line {number} of {file}")
        for number, line in enumerate(() if is_other_file else lines, start=1)
        if line and not line.startswith(("#", *_OTHER_KINDS))
    ]
    if keys:
        return keys
    if is_other_file or any(line.startswith(_OTHER_KINDS) for line in lines):
        raise HippoError(
            f"{file} has no plain AGE-SECRET-KEY-1 identity, and hippo cannot use a plugin, a "
            "post-quantum or SSH key or a passphrase; set HIPPO_AGE_IDENTITY_FILE to another file"
        )
    raise HippoError(f"{file} is not a plain AGE-SECRET-KEY-1 identity; restore it from a backup")


def _parse_identity(line: str, place: str) -> x25519.Identity:
    try:
        return x25519.Identity.from_str(line)
    except IdentityError:
        raise HippoError(
            f"{place} is not a plain AGE-SECRET-KEY-1 identity; restore the file from a backup"
        ) from None


def own_recipients() -> list[str]:
    """The public halves of this machine's identity. Sealing needs none, so this never fails."""
    try:
        return [str(key.to_public()) for key in read_identities()]
    except HippoError:
        return []


def create_identity() -> str:
    """Write a new identity that only its owner can read, and return its public key."""
    file, key = identity_file(), x25519.Identity.generate()
    if os.path.lexists(file):
        raise HippoError(
            f"{file} exists, and replacing it would lose every secret that it opens; "
            "run `hippo secrets keygen --reuse` to use it"
        )
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with open(file, "x", opener=lambda name, flags: os.open(name, flags, 0o600)) as out:
            out.write(f"{key}\n")
            out.flush()
            os.fsync(out.fileno())
    except OSError as error:
        raise HippoError(f"cannot create {file}: {error.strerror}") from None
    return str(key.to_public())


def parse_recipient(text: str) -> x25519.Recipient:
    try:
        return x25519.Recipient.from_str(text.strip())
    except RecipientError:
        # A plain key has no second `1`, which ends the name of a plugin or of another kind.
        if re.fullmatch(r"age1[\w.+-]+1[a-z0-9]{30,}|ssh-.+", text.strip()):
            raise HippoError(
                "the recipient is a plugin's, a post-quantum or an SSH key, which hippo cannot "
                "seal for; run `hippo secrets keygen --reuse` for a plain age1… key"
            ) from None
        # Not quoted, since the usual mistake is to paste the private half.
        raise HippoError(
            "the recipient is not an age1… public key; run `hippo secrets keygen --reuse`"
        ) from None


def last_recipient(app: Hippo, root: Path) -> str | None:
    """The key that a workspace last sealed with on this machine."""
    known = _recipients(app).load()
    return known.workspaces.get(PathText(str(root))) if known else None


def record_recipient(app: Hippo, root: Path, recipient: str) -> None:
    file, folder = _recipients(app), PathText(str(root))
    with app.lock("recipients"):
        workspaces = known.workspaces if (known := file.load()) else {}
        if workspaces.get(folder) != recipient:
            file.save(_Recipients({**workspaces, folder: recipient}))


def _recipients(app: Hippo) -> RecordFile[_Recipients]:
    return RecordFile(_Recipients, app.home / "recipients.json", version=1, remedy="remove it")
