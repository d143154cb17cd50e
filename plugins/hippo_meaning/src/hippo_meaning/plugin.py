"""Announces the search by meaning."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from hippo_core.app import Hippo
from hippo_core.providers import Check, hookimpl
from hippo_core.settings import SettingsGroup
from hippo_core.stored_data import StoredData
from hippo_meaning.settings import MeaningSettings

if TYPE_CHECKING:
    from hippo_recall.meaning import Meaning

HIPPO_API = 1


@hookimpl
def hippo_meaning(app: Hippo) -> "Meaning | None":
    if not MeaningSettings.of(app).embedding_model:
        return None
    from hippo_meaning.search import MeaningSearch

    return MeaningSearch(app)


@hookimpl
def hippo_doctor(app: Hippo) -> list[Check]:
    if not MeaningSettings.of(app).embedding_model:
        return []
    from hippo_meaning.search import MeaningSearch

    return [MeaningSearch(app).examine()]


@hookimpl
def hippo_settings() -> list[type[SettingsGroup]]:
    return [MeaningSettings]


@hookimpl
def hippo_stored_data() -> list[StoredData]:
    from hippo_meaning.stored import StoredVectors

    return [StoredVectors()]


@hookimpl
def hippo_items_erased(app: Hippo, texts: Collection[str]) -> None:
    from hippo_meaning.stored import erase_vectors

    erase_vectors(app, lambda vectors: vectors.forget_texts(texts))
