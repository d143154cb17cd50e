"""Hands a session's digests to whatever shows the session."""

from collections.abc import Iterator

from hippo_core.app import Hippo
from hippo_core.sessions import ShownDigest, ShownLesson, ShownQuote
from hippo_dream.digests.entry import entry_id
from hippo_dream.digests.record import Digest, Lesson, has_digest, load_digest


def shown_digests(app: Hippo, session: str) -> Iterator[ShownDigest]:
    """There is one for each workspace whose dreams read the session."""
    for workspace in app.all_workspaces():
        with app.as_warning():
            digest = load_digest(workspace, session) if has_digest(workspace, session) else None
            if digest and not digest.is_empty:
                lessons = tuple(_shown(digest, lesson) for lesson in digest.lessons)
                ids = tuple(entry_id(session, text) for text in (digest.outcome, *digest.open))
                yield ShownDigest(digest.turns, digest.outcome, digest.open, lessons, ids)


def _shown(digest: Digest, lesson: Lesson) -> ShownLesson:
    return ShownLesson(
        entry_id(digest.session, lesson.text),
        lesson.kind,
        lesson.text,
        tuple(ShownQuote(quote.ordinal, quote.words) for quote in lesson.quotes),
        lesson.files,
        lesson.notes,
        lesson.needs_landing,
    )
