"""What a visitor is told of an error or a warning.

The holder of a key can neither see the host's files nor run its commands. What concerns those goes
to the server's log, where its owner reads it.
"""

import logging
from contextlib import suppress
from functools import lru_cache

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.redaction import redact

_INCOMPLETE = "something could not be read, so this page may be incomplete"
_FAILED = "the server could not do this; tell whoever runs it, whose log says why"


class Telling:
    """For one request. `warnings` is the list that gets those of `app`."""

    def __init__(self, app: Hippo, warnings: list[str]) -> None:
        self._app, self._warnings = app, warnings
        if app.confined:
            # What is said on reading the settings holds for the host, whatever the page.
            with suppress(HippoError, OSError):
                app.require_workspace()
            self._to_log()

    def warnings(self, *, on_page: bool) -> list[str]:
        if not self._app.confined:
            return self._warnings
        return [_INCOMPLETE] if self._to_log() and on_page else []

    def problem(self, error: Exception) -> str:
        message = redact(str(error))
        if not self._app.confined:
            return message
        what, *remedies = message.split("; ")
        own = "; ".join([what, *(each for each in remedies if "`hippo " not in each)])
        if isinstance(error, OSError) or self._app.hide_folders(own) != own:
            _log(message)
            return _FAILED
        return own

    def _to_log(self) -> bool:
        """Whether there was any warning."""
        had_any = bool(self._warnings)
        while self._warnings:
            _log(redact(self._warnings.pop(0)))
        return had_any


@lru_cache(1000)
def _log(line: str) -> None:
    """Once, although each request may say it again."""
    logging.getLogger(__name__).warning("%s", line)
