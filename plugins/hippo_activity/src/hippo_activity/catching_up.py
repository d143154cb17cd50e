"""Brings history up to date for a view of sessions that may still be running."""

from hippo_core.app import Hippo
from hippo_core.errors import BusyError, HippoError, ReadOnlyError, describe
from hippo_core.history import ingest


def index_new_turns(app: Hippo) -> None:
    """If that cannot be done, the view shows what is indexed."""
    if app.confined:
        return  # A key reads no transcripts.
    try:
        ingest(app, wait=0)
    except BusyError:
        app.warn("an ingest is running, so the latest turns may be missing")
    except ReadOnlyError:
        app.warn(f"newer history could not be indexed, since {app.home} is read-only here")
    except (HippoError, OSError) as error:
        app.warn(f"the latest turns may be missing: {describe(error)}")
