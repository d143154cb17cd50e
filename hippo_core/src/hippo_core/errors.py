"""The errors that hippo shows to people."""


class HippoError(Exception):
    """A failure whose one-line message names the cause and the next step."""


class NotYoursError(HippoError):
    """The session is a teammate's, and only its owner may change it."""


class BusyError(HippoError):
    """Another process holds a lock that this work needs."""
