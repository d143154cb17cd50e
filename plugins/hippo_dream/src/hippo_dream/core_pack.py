"""A workspace's copy of the core pack: writing it, refreshing it, and trusting its persona."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from hippo_core import records
from hippo_core.app import Hippo
from hippo_core.files import write_atomic
from hippo_core.gate import digest
from hippo_core.text import count, with_lf
from hippo_core.workspace import Workspace
from hippo_dream import shipped

PACKS = ".hippo/packs"
CORE_PASSES = ("verify", "consolidate")
_WRITTEN = f"{PACKS}/core/.shipped.json"


@frozen
class _Shipped:
    files: dict[str, str | None]
    """The hash of each file as hippo last wrote it."""


def set_up_core_pack(app: Hippo, workspace: Workspace) -> Iterator[str]:
    """For `hippo init`. Running it again in a workspace is how a person accepts a persona."""
    if written := list(_write_core_pack(workspace)):
        yield f"wrote {count(len(written), 'file')} in {PACKS}/core/"
    for path, text in unaccepted_personas(app, workspace).items():
        if workspace.root in app.registered_roots:
            write_atomic(_acceptance(app, workspace, text), b"")
            yield f"accepted the edited reviewer persona {path}"
        else:
            app.warn(f"{path} was edited; read it, then run `hippo init` again to accept it")


def _write_core_pack(workspace: Workspace) -> Iterator[str]:
    """Add missing files and refresh those that nobody edited. Yields the paths written."""
    written = _written(workspace)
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
        workspace.store.write(_WRITTEN, records.dump(_Shipped(written)))


def _written(workspace: Workspace) -> dict[str, str | None]:
    with suppress(records.DamagedError):
        if earlier := records.load(_Shipped, workspace.store, _WRITTEN):
            return dict(earlier.files)
    return {}


def read_pack_file(workspace: Workspace, pack: str, name: str) -> bytes | None:
    """A file of core that nobody edited reads as hippo ships it today, without a new `init`."""
    data = workspace.store.read(f"{PACKS}/{pack}/{name}")
    if pack == "core" and data and digest(_plain(data)) == _written(workspace).get(name):
        return shipped.core_pack().get(name, "").encode() or data
    return data


def is_trusted_persona(app: Hippo, workspace: Workspace, text: str) -> bool:
    """A clone must not choose its own reviewer, so an edited persona needs this person's word."""
    return text in shipped.core_pack().values() or _acceptance(app, workspace, text).exists()


def unaccepted_personas(app: Hippo, workspace: Workspace) -> dict[str, str]:
    paths = workspace.store.walk(f"{PACKS}/core/personas")
    names = {path: path.removeprefix(f"{PACKS}/core/") for path in paths}
    texts = {path: _plain(read_pack_file(workspace, "core", names[path])) or "" for path in paths}
    return {
        path: text for path, text in texts.items() if not is_trusted_persona(app, workspace, text)
    }


def _acceptance(app: Hippo, workspace: Workspace, text: str) -> Path:
    return app.home / "accepted" / f"persona-{digest(ascii(str(workspace.root)) + text)}"


def _plain(data: bytes | None) -> str | None:
    return None if data is None else with_lf(data.decode("utf-8-sig", "replace"))
