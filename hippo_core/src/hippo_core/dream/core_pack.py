"""A workspace's copy of the core pack: writing it, refreshing it, and trusting its persona."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hippo_core import records, shipped
from hippo_core.app import Hippo
from hippo_core.files import write_atomic
from hippo_core.gate.changes import digest
from hippo_core.settings import PROTOCOL
from hippo_core.workspace import Workspace

PACKS = ".hippo/packs"
CORE_PASSES = ("verify", "consolidate")
_WRITTEN = f"{PACKS}/core/.shipped.json"


def write_core_pack(workspace: Workspace) -> Iterator[str]:
    """Add missing files and refresh those that nobody edited. Yields the paths written."""
    records.refuse_newer(workspace.store, _WRITTEN)
    written: dict[str, str | None] = {}
    with suppress(ValueError, LookupError, TypeError):
        written = dict(json.loads(workspace.store.read(_WRITTEN) or b"")["files"])
    before = dict(written)
    for name, text in shipped.core_pack().items():
        path = f"{PACKS}/core/{name}"
        present = _plain(workspace.store.read(path))
        if present not in (None, text) and digest(present) != written.get(name):
            continue
        if present != text:
            workspace.store.write(path, text.encode())
            yield path
        written[name] = digest(text)
    if written != before:
        manifest = json.dumps({"protocol": PROTOCOL, "files": written}, indent=2)
        workspace.store.write(_WRITTEN, f"{manifest}\n".encode())


def is_trusted_persona(app: Hippo, workspace: Workspace, text: str) -> bool:
    """A clone must not choose its own reviewer, so an edited persona needs this person's word."""
    return text in shipped.core_pack().values() or _acceptance(app, workspace, text).exists()


def unaccepted_personas(app: Hippo, workspace: Workspace) -> dict[str, str]:
    paths = workspace.store.walk(f"{PACKS}/core/personas")
    texts = {path: _plain(workspace.store.read(path)) or "" for path in paths}
    return {
        path: text for path, text in texts.items() if not is_trusted_persona(app, workspace, text)
    }


def accept_persona(app: Hippo, workspace: Workspace, text: str) -> None:
    write_atomic(_acceptance(app, workspace, text), b"")


def _acceptance(app: Hippo, workspace: Workspace, text: str) -> Path:
    return app.home / "accepted" / f"persona-{digest(ascii(str(workspace.root)) + text)}"


def _plain(data: bytes | None) -> str | None:
    return None if data is None else data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
