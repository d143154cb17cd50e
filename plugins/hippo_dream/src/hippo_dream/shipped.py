"""The texts that ship with this plugin: the proposer's instructions and the core pack."""

from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable


def persona(name: str) -> str:
    return (files("hippo_dream") / "data" / name).read_text(encoding="utf-8")


def core_pack() -> dict[str, str]:
    """The text of each file, by its path in the pack."""
    return dict(_texts(files("hippo_dream") / "data" / "core", ""))


def _texts(folder: Traversable, prefix: str) -> Iterator[tuple[str, str]]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _texts(entry, f"{prefix}{entry.name}/")
        elif not entry.name.startswith("."):
            yield prefix + entry.name, entry.read_text(encoding="utf-8")
