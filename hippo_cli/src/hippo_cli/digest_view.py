"""A session's digest, for people."""

from hippo_cli.output import say, style
from hippo_core.sessions import ShownDigest, ShownLesson
from hippo_core.storage import Session


def print_digest(digest: ShownDigest, session: Session) -> None:
    is_partial = digest.turns < session.turns
    read = f"{digest.turns:,} of its {session.turns:,} turns" if is_partial else "this session"
    say("\n", style("digest", bold=True), f" (a model's reading of {read}, not evidence)")
    if digest.outcome:
        _line(2, f"outcome: {digest.outcome}")
    for text in digest.open:
        _line(2, f"open: {text}")
    for lesson in digest.lessons:
        _print_lesson(lesson)


def _print_lesson(lesson: ShownLesson) -> None:
    _line(2, f"{lesson.kind}: {lesson.text} [{lesson.id}]")
    for quote in lesson.quotes:
        _line(4, f'turn {quote.ordinal}: "{quote.words}"')
    for label, paths in (("files", lesson.files), ("notes", lesson.notes)):
        if paths:
            _line(4, f"{label}: {', '.join(paths)}")
    if lesson.needs_landing:
        _line(4, "holds only if the work landed")


def _line(indent: int, text: str) -> None:
    """With a line break of its own, a model's text could pass for a turn."""
    say(" " * indent, " ".join(text.split()))
