"""What is kept of a failed tool call, and when two are the same, whichever agent met them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hippo_memory.causes import Cause

_GIST_LINES = 3

# These pass by themselves, or are a slip in using the agent's own tools.
_PASSING = re.compile(
    r"""\bE(?:CONNRESET|TIMEDOUT|AI_AGAIN)\b|connection\ reset|ERR_SOCKET_CONNECTION_TIMEOUT
    |net::ERR_
    |socket\ hang\ up|navigation\ timeout|timed\ out|temporary\ failure\ in\ name
    |too\ many\ requests|status\ code\ (?:429|50[234])|rate\ limit
    |missing\ required\ parameter|local\ media\ path\ is\ not\ under\ an\ allowed\ directory
    |InputValidationError|validation\ failed\ for\ tool|params\ must\ have
    |string\ to\ replace|could\ not\ find\ the\ exact\ text|has\ not\ been\ read\ yet
    |modified\ since\ read|unexpectedly\ modified|exceeds\ maximum\ allowed
    |(?:sibling|parallel)\ tool\ call
    |apply_patch\ verification|file\ (?:not\ found|does\ not\ exist)|no\ file\ was\ found""",
    re.VERBOSE | re.IGNORECASE,
)
# These say nothing by themselves, though they may have a fix.
_EVERYDAY = re.compile(
    r"""\bE(?:NOENT|ISDIR|ACCES|PERM|CONNREFUSED)\b|no\ such\ file\ or\ directory|is\ a\ directory
    |operation\ not\ permitted|permission\ denied(?!\ (?:for|to|\(publickey))|connection\ refused
    |path\ does\ not\ exist""",
    re.VERBOSE | re.IGNORECASE,
)
_SIDE_ARGUMENT = re.compile(r"\n(?:description|timeout\w*|yieldMs): .*| 2>&1")


class Gist(NamedTuple):
    """The few lines of an error that say what went wrong."""

    text: str
    signature: str
    """The same for errors that differ only in folders, numbers and ids."""


def gist_of(causes: Sequence[Cause]) -> Gist | None:
    """None for noise, and for a failure that says nothing."""
    # Red tests are how work goes, and name nothing to remember. An error that broke one does.
    errors = {cause.key: cause.text for cause in causes if cause.kind != "assertion"}
    keys = list(errors)[:_GIST_LINES]
    text, signature = " ".join(errors[key] for key in keys), "\n".join(keys)
    words = set(re.findall(r"\b[^\W\d]\w+", signature))
    says_something = len(words) > 1 or (len(signature) > 5 and not text.isascii())
    is_noise = is_passing(text) or _EVERYDAY.search(text)
    return Gist(text, signature) if says_something and not is_noise else None


def is_passing(message: str) -> bool:
    return bool(_PASSING.search(message))


def bare_call(call: str) -> str:
    """The call without what an agent words anew each time, and that changes nothing."""
    return _SIDE_ARGUMENT.sub("", call).strip()
