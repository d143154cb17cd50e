"""Announces what this plugin offers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hippo_core.providers import hookimpl

if TYPE_CHECKING:
    from hippo_core.stored_data import StoredData

HIPPO_API = 1


@hookimpl
def hippo_stored_data() -> list[StoredData]:
    from hippo_activity.stored import Summaries

    return [Summaries()]
