"""How far each episode has come, so that a sleep can go on where a crash or a review left off."""

from attrs import frozen

from hippo_core import records
from hippo_core.storage import Store
from hippo_facts.episode import Episode

_FOLDER = ".hippo/local/filing"


@frozen
class Secret:
    """Where a value stands in its episode, which stays the only place that has it."""

    note: str
    field: str
    start: int
    end: int

    def value(self, episode: Episode) -> str:
        return episode.statement[self.start : self.end]


@frozen
class Progress:
    """It holds no text of the episode."""

    stamp: str
    """Of the inbox file that it speaks of."""
    secrets: tuple[Secret, ...] = ()
    sealed: int = 0
    """How many of `secrets` are encrypted."""
    held: tuple[str, ...] = ()
    """The proposals that wait for a person."""
    failure: str | None = None
    attempts: int = 0


def load(store: Store, id: str) -> Progress:
    return records.load(Progress, store, f"{_FOLDER}/{id}.json") or Progress("")


def save(store: Store, id: str, progress: Progress) -> None:
    records.refuse_newer(store, f"{_FOLDER}/{id}.json")
    store.write(f"{_FOLDER}/{id}.json", records.dump(progress))


def keep_only(store: Store, ids: set[str]) -> None:
    for path in store.walk(_FOLDER):
        if path.removeprefix(f"{_FOLDER}/").removesuffix(".json") not in ids:
            records.refuse_newer(store, path)
            store.delete(path)
