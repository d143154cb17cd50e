"""The workspace's packs, and the first-party ones that it lacks."""

from functools import cache

from hippo_core.errors import HippoError
from hippo_core.workspace import Workspace
from hippo_dream.passes import pass_files
from hippo_dream.settings import DreamSettings
from hippo_packs.installed import InstalledPacks
from hippo_packs.manifest import Manifest, read_manifest
from hippo_packs.sources import first_party_names, read_first_party
from hippo_web.handling import Values, Visit, view


@view("/packs", "packs.html")
def packs(visit: Visit) -> Values:
    workspace = visit.app.workspace
    present = _installed(workspace) if workspace else []
    names = {pack["name"] for pack in present}
    offered = [pack for pack in _first_party() if pack.name not in names]
    return {"packs": present, "offered": offered}


def _installed(workspace: Workspace) -> list[Values]:
    # Without the packs' lock, which `hippo add` holds for as long as its review takes.
    installed, files = InstalledPacks(workspace), list(pass_files(workspace))
    off = DreamSettings.of(workspace).passes_off
    found: list[Values] = []
    for name in installed.names():
        passes = [(pass_, pass_ not in off) for pack, pass_ in files if pack == name]
        try:
            listing, about = installed.listing(name)._asdict(), _description(installed, name)
        except HippoError as error:
            listing, about = {"version": "-", "state": "broken", "source": "-"}, str(error)
        found.append({**listing, "name": name, "description": about, "passes": passes})
    return found


def _description(installed: InstalledPacks, name: str) -> str:
    if name == "core":
        return "The passes that every workspace starts with."
    return read_manifest(installed.contents(name).files).description


@cache
def _first_party() -> list[Manifest]:
    return [read_manifest(read_first_party(name).files) for name in first_party_names()]
