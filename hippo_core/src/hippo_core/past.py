"""What a view of history needs beyond the `Index` protocol."""

from hippo_core.app import Hippo
from hippo_core.history.deliveries import Delivered, deliveries
from hippo_core.history.lookup import find_session, find_turn
from hippo_core.history.side_files import derived_file

__all__ = ["Delivered", "catch_up", "deliveries", "derived_file", "find_session", "find_turn"]


def catch_up(app: Hippo) -> None:
    """Index what is new, or raise `BusyError` at once. Vectors wait for the next full `ingest`."""
    from hippo_core.history.ingest import ingest

    ingest(app, wait=0, embed=False)
