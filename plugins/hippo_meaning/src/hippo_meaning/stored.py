"""What this plugin stores: downloaded models, and each one's vectors."""

from collections.abc import Callable, Collection

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.stored_data import StoredData
from hippo_meaning.vectors import Vectors, cache_files, open_vectors

FOLDER = "meaning"


class StoredVectors(StoredData):
    """Erases what any model derived, also when none is set and its libraries are missing."""

    rebuildable_in_home = (FOLDER,)

    def erase_derived(self, app: Hippo, sessions: Collection[str]) -> None:
        erase_vectors(app, lambda vectors: vectors.forget(sessions))


def erase_vectors(app: Hippo, erase: Callable[[Vectors], None]) -> None:
    for file in cache_files(app.home / FOLDER):
        try:
            with open_vectors(file, wait=30) as vectors:
                erase(vectors)
        except HippoError:
            # A cache that cannot be edited must neither keep what is erased nor block the rest.
            for part in file.parent.glob(f"{file.name}*"):
                part.unlink(missing_ok=True)
