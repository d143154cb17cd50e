"""The errors that hippo shows to people."""


class HippoError(Exception):
    """A failure whose one-line message names the cause and the next step."""


class BusyError(HippoError):
    """Another process holds a lock that this work needs."""
