"""The errors that hippo shows to people."""

import errno


class HippoError(Exception):
    """A failure whose one-line message names the cause and the next step."""


class NotYoursError(HippoError):
    """The session is a teammate's, and only its owner may change it."""


class BusyError(HippoError):
    """Another process holds a lock that this work needs."""


class ReadOnlyError(HippoError):
    """This process may not write there, as in an agent's sandbox. Its argument is the place."""

    def __str__(self) -> str:
        return (
            f"{self.args[0]} is read-only here; run this where hippo may write, "
            "such as outside the agent's sandbox"
        )


def is_denied(error: BaseException) -> bool:
    """Whether a write failed for lack of permission, in the file system or in SQLite."""
    return (
        isinstance(error, ReadOnlyError | PermissionError)
        or getattr(error, "errno", None) == errno.EROFS
        or getattr(error, "sqlite_errorname", "").startswith("SQLITE_READONLY")
    )


def describe(error: BaseException) -> str:
    """The cause, as a part of a message. An unexpected error also gives its type."""
    return str(error) if isinstance(error, HippoError) else f"{type(error).__name__}: {error}"
