"""Turns a repository's fixes and reverts into memories, each commit once."""

import re
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.history import all_erased
from hippo_core.redaction import redact
from hippo_core.text import one_line
from hippo_git.commits import commits_since
from hippo_memory.memory import Memory
from hippo_memory.remembering import draft
from hippo_memory.store import MemoryStore

_FIX = re.compile(
    r"""\W{0,40}(?:\[[^\]]*\]\s*|[A-Z]+-\d+:?\s+|(?!(?:chore|docs|feat|style|test)\b)[\w./-]+:\s+)?
    (?:(?:hot|bug)?fix(?:e[sd])?|revert(?:s|ed)?|resolve[sd]|bug(?=[:(]))(?![\w-])
    (?:\([^)]*\))?(?P<lesson>.*)""",
    re.I | re.X,
)
_TRIFLE = re.compile(r"\W*(?:a |the )?(?:typos?|lint\w*|format\w*|whitespace|spelling)\b", re.I)
_TRAILER = re.compile(r"[\w-]+-(?:by|id):|This reverts commit|\(cherry picked", re.I)
_CHARACTERS = 500


def unlearned(app: Hippo, store: MemoryStore, folder: Path, days: int) -> list[Memory] | None:
    """Drafts of the lessons in these days' commits. None if `folder` is in no repository."""
    commits = commits_since(folder, clock.now() - timedelta(days=days))
    if commits is None:
        return None
    drafts: dict[str, Memory] = {}
    erased = all_erased(app)
    for commit in commits:
        source = f"git:{commit.id[:12]}"
        if (text := _lesson(erased.clean(commit.message))) and not store.meta(source):
            tags = ("error", "git-learned")
            memory = draft(text, tags=tags, confidence="observed", reporter="git", source=source)
            # A rebase gives the same commit a new id.
            if not store.with_text(memory.text):
                drafts.setdefault(memory.text, memory)
    return list(drafts.values())


def learn(store: MemoryStore, drafts: Sequence[Memory]) -> None:
    for memory in drafts:
        with store.writing():
            # The mark outlives the memory, so that a forgotten lesson is not learned again.
            if not store.meta(memory.source):
                store.set_meta(memory.source, "learned")
                store.add(memory)


def _lesson(message: str) -> str | None:
    """The subject, with the paragraph that explains it."""
    subject, *body = re.split(r"\n\s*\n", redact(message[: _CHARACTERS * 20]).strip())
    fix = _FIX.match(subject)
    if not fix or _TRIFLE.match(fix["lesson"]):
        return None
    why = next((paragraph for paragraph in body if not _TRAILER.match(paragraph)), "")
    if len(re.findall(r"[^\W\d]", fix["lesson"] + why)) < 6:
        return None
    return one_line(f"{subject.rstrip('.')}. {why}" if why else subject, _CHARACTERS)
