"""Announces the search by meaning."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hippo_core.providers import Check, hookimpl

if TYPE_CHECKING:
    from hippo_core.app import Hippo
    from hippo_core.meaning import Meaning

HIPPO_API = 1


@hookimpl
def hippo_meaning(app: Hippo) -> list[Meaning]:
    from hippo_meaning.search import MeaningSearch

    return [MeaningSearch(app)]


@hookimpl
def hippo_doctor(app: Hippo) -> list[Check]:
    if not app.config.embedding_model:
        return []
    from hippo_meaning.search import MeaningSearch

    return [MeaningSearch(app).examine()]
