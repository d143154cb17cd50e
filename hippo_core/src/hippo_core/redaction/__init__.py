"""The one redactor. All text passes it on the way to the index, a record, a report or a model.

The rules and RE2 load on first use: many runs import this module and redact nothing.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, cast

from hippo_core.redaction.hidden import hidden_characters

if TYPE_CHECKING:
    from hippo_core.storage import Redacted

__all__ = ["hidden_characters", "is_everyday", "redact", "secret_lines"]


def redact(text: str) -> Redacted:
    """Write `[redacted:<kind>]` over secrets, email addresses and binary payloads.

    NULs and lone surrogates become U+FFFD, so the result can always be encoded and stored.
    Everything else stays exactly as it was, and redacting the result changes nothing.
    """
    from hippo_core.redaction.overwriting import overwritten

    return cast("Redacted", overwritten(text).text)


def is_everyday(value: str, *, is_credential: bool) -> bool:
    """Whether a value is likely to stand in other texts with another meaning.

    Any short run of words or digits is. A credential is only if its words are common ones.
    So is the local machine's address.
    """
    from hippo_core.redaction.repeats import is_wordlike
    from hippo_core.redaction.words import is_common

    if re.fullmatch(r"(?:localhost|127\.0\.0\.1|0\.0\.0\.0)(?::\d+)?", value):
        return True
    is_known = all(map(is_common, re.split(r"[ ._-]", value)))
    return is_wordlike(value) and (is_known or not is_credential)


def secret_lines(text: str) -> list[tuple[int, str]]:
    """The line and kind of each secret. Email addresses and binary payloads are none."""
    from hippo_core.redaction.finding import spans_in

    data = text.replace("\0", "\ufffd").encode(errors="replace")
    found: dict[int, str] = {}
    for span in spans_in(data):
        if span.kind not in ("email", "binary"):
            found.setdefault(data.count(b"\n", 0, span.start) + 1, span.kind)
    return list(found.items())
