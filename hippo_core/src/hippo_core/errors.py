"""The errors that hippo shows to people."""


class HippoError(Exception):
    """A failure whose one-line message names the cause and the next step."""


class NotYoursError(HippoError):
    """The session is a teammate's, and only its owner may change it."""


class BusyError(HippoError):
    """Another process holds a lock that this work needs."""


def describe(error: BaseException) -> str:
    """The cause, as a part of a message. An unexpected error also gives its type."""
    return str(error) if isinstance(error, HippoError) else f"{type(error).__name__}: {error}"
