"""Bringing transcripts into the index, finding sessions in it, and erasing from it."""

from typing import TYPE_CHECKING

from hippo_core.lazy import exports

if TYPE_CHECKING:
    from hippo_core.history.discovery import discover, is_excluded, unread
    from hippo_core.history.erasing import erase_text
    from hippo_core.history.erasures import Erasure, all_erased, keep_out
    from hippo_core.history.forgetting import (
        erase_again,
        finish_forgetting,
        forget_item,
        forget_items,
        forget_session,
        forget_sessions,
        forget_text,
        with_all_made_from,
    )
    from hippo_core.history.ingesting import Progress, ingest
    from hippo_core.history.lookup import find_session, find_turn, topmost, unique_id
    from hippo_core.history.order import in_reading_order, turns_near
    from hippo_core.history.own_output import asks_hippo
    from hippo_core.history.report import IngestReport
else:
    __getattr__ = exports(
        __name__,
        discovery=["discover", "is_excluded", "unread"],
        erasing=["erase_text"],
        erasures=["Erasure", "all_erased", "keep_out"],
        forgetting=[
            "erase_again",
            "finish_forgetting",
            "forget_item",
            "forget_items",
            "forget_session",
            "forget_sessions",
            "forget_text",
            "with_all_made_from",
        ],
        ingesting=["Progress", "ingest"],
        lookup=["find_session", "find_turn", "topmost", "unique_id"],
        order=["in_reading_order", "turns_near"],
        own_output=["asks_hippo"],
        report=["IngestReport"],
    )

__all__ = [
    "Erasure",
    "IngestReport",
    "Progress",
    "all_erased",
    "asks_hippo",
    "discover",
    "erase_again",
    "erase_text",
    "find_session",
    "find_turn",
    "finish_forgetting",
    "forget_item",
    "forget_items",
    "forget_session",
    "forget_sessions",
    "forget_text",
    "in_reading_order",
    "ingest",
    "is_excluded",
    "keep_out",
    "topmost",
    "turns_near",
    "unique_id",
    "unread",
    "with_all_made_from",
]
