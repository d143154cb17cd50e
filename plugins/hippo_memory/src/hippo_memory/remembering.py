"""The one way in: whatever becomes a memory is redacted and bounded here."""

import os
from collections.abc import Iterable
from datetime import datetime
from typing import TypedDict, Unpack

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.redaction import redact
from hippo_core.text import one_line, with_lf
from hippo_core.workspace import Workspace
from hippo_memory.hookspecs import Report, hippo_remember
from hippo_memory.memory import ERROR_HALF_LIFE_DAYS, HALF_LIFE_DAYS, Confidence, Memory
from hippo_memory.places import store_to_add_to
from hippo_memory.store import MemoryStore

MAX_CHARACTERS, MAX_TAGS, MAX_TAG_CHARACTERS = 4000, 20, 60
_LABEL_CHARACTERS = 200


class Details(TypedDict, total=False):
    tags: Iterable[str]
    """The tag `error` doubles the half-life."""
    pinned: bool
    confidence: Confidence
    reporter: str
    source: str
    session: str | None
    created: datetime | None
    """Decay starts here. The default is now."""


def remember(store: MemoryStore, text: str, **details: Unpack[Details]) -> Memory:
    """Always adds one. `store.with_text(draft(text).text)` tells whether it is there already."""
    memory = draft(text, **details)
    store.add(memory)
    return memory


def keep_report(
    app: Hippo, workspace: Workspace | None, report: Report, **details: Unpack[Details]
) -> tuple[str, Memory | None]:
    """A deliberate `remember`. Gives the line to answer with, and any memory that was made."""
    from hippo_core.history import all_erased

    details["reporter"], erased = report.reporter, all_erased(app)
    facts = (f"{', '.join(report.about)}: {field} = {value}" for field, value in report.facts)
    details["tags"] = [erased.clean(tag) for tag in details.get("tags", ())]
    memory = draft(erased.clean("\n".join([report.text.strip(), *facts])), **details)
    store = store_to_add_to(app, workspace)
    accepted = app.plugins.first(hippo_remember, app, workspace, report) if workspace else None
    if accepted is None and (report.secret or report.facts):
        what, fix = ("a secret", "secrets keygen") if report.secret else ("a fact", "facts init")
        raise HippoError(
            f"nothing was kept: {what} needs a workspace that keeps facts; run `hippo {fix}` in one"
        )
    if accepted and accepted.secret:
        return f"Remembered [{accepted.id}] as a secret, which the next `hippo sleep` seals", None
    store.add(memory)
    return f"Remembered [{memory.id}]", memory


def draft(text: str, **details: Unpack[Details]) -> Memory:
    """The memory, not yet stored."""
    text = with_lf(text).removeprefix("\ufeff").strip()
    if not text:
        raise HippoError("there is nothing to remember; give some text")
    # A marker can be longer than its secret, and what was stored must be importable again.
    if len(text) > MAX_CHARACTERS or len(clean := redact(text)) > MAX_CHARACTERS:
        raise HippoError(
            f"a memory holds at most {MAX_CHARACTERS:,} characters; shorten it or write a note"
        )
    tags = _tags(details.get("tags", ()))
    created = details.get("created") or clock.now()
    return Memory(
        f"mem_{os.urandom(6).hex()}",
        clean,
        created,
        created,
        ERROR_HALF_LIFE_DAYS if "error" in tags else HALF_LIFE_DAYS,
        tags,
        details.get("pinned", False),
        details.get("confidence", "verified"),
        label(details.get("reporter", "cli")),
        label(details.get("source", "remember")),
        label(details.get("session") or "") or None,
    )


def reporter(agent: str | None, *, at_terminal: bool = False) -> str:
    """Only a terminal shows that a person speaks; an agent cannot take that name."""
    if agent := (agent or "").strip():
        return "cli" if agent.lower() == "human" and not at_terminal else agent
    return "human" if at_terminal else "cli"


def split_tags(listed: str, *, error: bool) -> list[str]:
    return ["error", *listed.split(",")] if error else listed.split(",")


def label(text: str) -> str:
    """A name as it is stored, such as a session's."""
    return one_line(redact(text[: _LABEL_CHARACTERS * 8]), _LABEL_CHARACTERS)


def _tags(given: Iterable[str]) -> tuple[str, ...]:
    tags = tuple(dict.fromkeys(filter(None, (label(tag).lower() for tag in given))))
    if len(tags) > MAX_TAGS or any(len(tag) > MAX_TAG_CHARACTERS for tag in tags):
        raise HippoError(
            f"a memory takes at most {MAX_TAGS} tags of {MAX_TAG_CHARACTERS} characters; "
            "give fewer or shorter ones"
        )
    return tags
