"""Checks a backup whole, while copying it into a scratch folder."""

import hashlib
import os
import shutil
import stat
import zipfile
import zlib
from pathlib import Path

from hippo_cli.backup import manifest
from hippo_core.errors import HippoError

_MAX_MANIFEST_BYTES = 256 << 20


def unpack(file: Path, stage: Path) -> manifest.Manifest:
    """Raises `NewerFormatError`, or `HippoError`."""
    if not file.is_file():
        raise HippoError(f"there is no file {file}; name one that `hippo backup` wrote")
    try:
        with zipfile.ZipFile(file) as bundle:
            listed = _manifest_of(bundle)
            size = sum(member.file_size for member in bundle.infolist())
            if size > shutil.disk_usage(stage).free:
                raise HippoError(
                    f"{file} unpacks to {size >> 20:,} MiB, more than is free in {stage.parent}; "
                    "make room there"
                )
            for name, entry in listed.files.items():
                _extract(bundle, name, entry, stage / name)
    # zipfile raises RuntimeError for a member that is encrypted, or compressed in a strange way.
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
        raise damaged(file, error) from error
    return listed


def damaged(file: Path, cause: object) -> HippoError:
    return HippoError(f"{file} is damaged or is no backup ({cause}); use another copy")


def _manifest_of(bundle: zipfile.ZipFile) -> manifest.Manifest:
    names = bundle.namelist()
    if manifest.NAME not in names:
        raise ValueError(f"it has no {manifest.NAME}")
    with bundle.open(manifest.NAME) as member:
        listed = manifest.parse(member.read(_MAX_MANIFEST_BYTES))
    if sorted(names) != sorted([manifest.NAME, *listed.files]):
        raise ValueError("its files are not those that it lists")
    for info in bundle.infolist():
        if stat.S_ISLNK(info.external_attr >> 16):
            raise ValueError(f"{info.filename} is a link")
        if info.header_offset < 0:
            raise ValueError("part of it is missing")
    return listed


def _extract(bundle: zipfile.ZipFile, name: str, entry: manifest.Entry, copy: Path) -> None:
    try:
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.touch(mode=0o600, exist_ok=False)
    except (FileExistsError, NotADirectoryError):
        raise ValueError(f"{name} clashes with another of its files") from None
    with bundle.open(name) as member, copy.open("r+b") as out:
        shutil.copyfileobj(member, out)
        out.seek(0)
        if hashlib.file_digest(out, "sha256").hexdigest() != entry.sha256:
            raise ValueError(f"{name} does not match its checksum")
    os.utime(copy, ns=(entry.modified, entry.modified))
