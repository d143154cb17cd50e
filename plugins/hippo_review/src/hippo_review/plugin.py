"""Announces the reviewers."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from hippo_core.providers import Provider, Settings, hookimpl

if TYPE_CHECKING:
    from hippo_core.review import Reviewer

HIPPO_API = 1


def _model(settings: Settings) -> Reviewer:
    from hippo_review.model import ModelReviewer

    return ModelReviewer()


def _verbatim(settings: Settings) -> Reviewer:
    from hippo_review.verbatim import VerbatimReviewer

    return VerbatimReviewer()


def _human(settings: Settings) -> Reviewer:
    from hippo_review.human import HumanReviewer

    return HumanReviewer()


@hookimpl
def hippo_reviewers() -> list[Provider[Callable[[Settings], Reviewer]]]:
    return [
        Provider("model", "A model in a fresh context judges the change by its evidence", _model),
        Provider(
            "verbatim", "Confirms only additions copied word for word from evidence", _verbatim
        ),
        Provider("human", "Holds the change for `hippo review`", _human),
    ]
