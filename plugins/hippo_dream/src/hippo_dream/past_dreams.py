"""Reads the heads of dreams' reports back. Bare `hippo` asks, so it loads little."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from hippo_core import clock
from hippo_core.text import with_lf
from hippo_core.workspace import Workspace
from hippo_dream.stored import REPORTS

_NAME = r"(\d{4}-\d\d-\d\d)-dream(?:-(\d+))?\.md"


class PastDream(NamedTuple):
    at: datetime
    calls: int
    tokens: int
    backlog: int
    """The sessions that it left to `--backlog`."""
    is_complete: bool
    """It was no dry run, and did not fail."""
    left_work: bool


def past_dreams(workspace: Workspace) -> Iterator[PastDream]:
    """Newest first. A report that someone has rewritten is passed over."""
    names = (re.fullmatch(f"{REPORTS}/{_NAME}", path) for path in workspace.store.walk(REPORTS))
    for name in sorted(filter(None, names), key=lambda n: (n[1], int(n[2] or 1)), reverse=True):
        text = with_lf((workspace.store.read(name[0]) or b"").decode("utf-8-sig", "replace"))
        head = dict(re.findall(r"(?m)^([a-z ]+): (.*)", text.partition("\n\n")[0]))
        with suppress(KeyError, ValueError):
            at = clock.parse_time(head["window"].partition(" to ")[2])
            calls, tokens = _numbers(head["spent"])
            (backlog,) = _numbers(head.get("backlog", "0"))
            is_complete = head["status"] == "ok" and "dry run" not in head
            yield PastDream(at, calls, tokens, backlog, is_complete, "\n\n## Pending" in text)


def _numbers(text: str) -> list[int]:
    return [int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*", text)]
