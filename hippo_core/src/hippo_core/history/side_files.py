"""Files that are kept beside history for one session, and that are erased with it."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from hippo_core.app import Hippo

_DERIVED, _DELIVERED = "derived", "delivered"


def derived_file(app: Hippo, name: str, session: str) -> Path:
    """Where to cache what you work out from a session. Put the format's version in `name`.

    `forget` and a secret's scrub delete the file.
    """
    return app.home / _DERIVED / name / _file_name(session)


def delivery_file(app: Hippo, session: str) -> Path:
    return app.home / _DELIVERED / "1" / _file_name(session)


def erase_derived(app: Hippo, sessions: Iterable[str]) -> None:
    _erase(app.home / _DERIVED, sessions)


def erase_deliveries(app: Hippo, sessions: Iterable[str]) -> None:
    _erase(app.home / _DELIVERED, sessions)


def _erase(folder: Path, sessions: Iterable[str]) -> None:
    for session in sessions:
        for file in folder.glob(f"*/{_file_name(session)}"):
            file.unlink(missing_ok=True)


def _file_name(session: str) -> str:
    return sha256(session.encode(errors="replace")).hexdigest()[:32]
