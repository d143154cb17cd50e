"""How far each episode has come, so that a sleep can go on where a crash or a review left off."""

from collections.abc import Iterable

from attrs import frozen

from hippo_core import records
from hippo_core.storage import Store
from hippo_facts.episode import Episode

FOLDER = ".hippo/local/filing"


@frozen
class Secret:
    """Where a value stands in its episode, which stays the only place that has it."""

    note: str
    field: str
    start: int
    end: int
    sure: bool = True
    """False if it is sealed only for being in a marked episode, and reads like everyday words."""

    def value(self, episode: Episode) -> str:
        return episode.statement[self.start : self.end]


@frozen
class Progress:
    """It holds no text of the episode."""

    stamp: str
    """Of the inbox file that it speaks of."""
    secrets: tuple[Secret, ...] = ()
    held: tuple[str, ...] = ()
    """The proposals that wait for a person."""
    failure: str | None = None
    attempts: int = 0
    notes: tuple[str, ...] = ()
    """The entity notes that it changes."""


def load(store: Store, id: str) -> Progress:
    return records.load(Progress, store, f"{FOLDER}/{id}.json") or Progress("")


def save(store: Store, id: str, progress: Progress) -> None:
    records.refuse_newer(store, f"{FOLDER}/{id}.json")
    store.write(f"{FOLDER}/{id}.json", records.dump(progress))


def keep_only(store: Store, paths: Iterable[str], ids: set[str]) -> None:
    """Of these records, which are named for their episodes, delete those of any other."""
    for path in paths:
        if path.rpartition("/")[2].removesuffix(".json") not in ids:
            records.refuse_newer(store, path)
            store.delete(path)
