"""Starts a new pack from one that already checks and tests."""

from pathlib import Path

from hippo_core.errors import HippoError
from hippo_core.files import write_atomic
from hippo_dream.core_pack import CORE_PASSES
from hippo_packs.contents import read_folder
from hippo_packs.documents import schema_problems
from hippo_packs.manifest import NAME

_STARTER = Path(__file__).with_name("starter")
_STAND_IN = "my-pack"


def write_scaffold(name: str, folder: Path) -> None:
    for problem in schema_problems(name, NAME):
        raise HippoError(f"a pack's name {problem}")
    if name in CORE_PASSES:
        raise HippoError(f"{name} is the name of a core pass; choose another")
    if folder.exists():
        raise HippoError(f"{folder} exists already; choose another name, or move it away")
    for path, text in read_folder(_STARTER).files.items():
        write_atomic(folder / path.replace(_STAND_IN, name), text.replace(_STAND_IN, name).encode())
