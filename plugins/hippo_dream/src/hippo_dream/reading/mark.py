"""Tells a reading call from a pass's, for whatever stands in for a model."""

import re

from hippo_core.models import Request

READING = "This is the reading step"
_DATA = re.compile(r"^<<<UNTRUSTED [^\n]*>>>$.*?^<<<END ", re.DOTALL | re.MULTILINE)


def is_reading(request: Request) -> bool:
    """By hippo's own words alone, since a note or a turn may hold the phrase too."""
    return any(READING in _DATA.sub("", text) for text in (request.system, request.prompt))
