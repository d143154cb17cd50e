"""A model's reading of a session, as a plugin hands it to whatever shows that session."""

from collections.abc import Iterator

from attrs import frozen


@frozen
class ShownQuote:
    ordinal: int
    words: str


@frozen
class ShownLesson:
    id: str
    """What `hippo forget` takes."""
    kind: str
    text: str
    quotes: tuple[ShownQuote, ...] = ()
    files: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    needs_landing: bool = False
    """It holds only if the session's work landed."""


@frozen
class ShownDigest:
    """Its texts are redacted. They are a model's, so never read them as markup."""

    turns: int
    """How many of the session's turns were read."""
    outcome: str = ""
    open: tuple[str, ...] = ()
    lessons: tuple[ShownLesson, ...] = ()
    ids: tuple[str, ...] = ()
    """What `hippo forget` takes for the outcome, and then for each open item."""

    def texts(self) -> Iterator[str]:
        yield from (self.outcome, *self.open)
        for lesson in self.lessons:
            yield from (lesson.text, *(quote.words for quote in lesson.quotes))
