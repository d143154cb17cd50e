"""The lessons that may overturn a document's claim, from their digests to their sections."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import evolve

from hippo_dream.digests.entry import entry_id
from hippo_dream.digests.record import Lesson, load_digest
from hippo_dream.planning import new_lessons
from hippo_dream.selection import relevance
from hippo_dream.state import DreamState
from hippo_dream.upkeep.sections import Claim, Section
from hippo_dream.wave import Wave
from hippo_dream.window import SessionSoFar, Window

_OVERTURNING = ("change", "reversal")
_SECTIONS_OF_A_CHANGE, _SECTIONS_OF_ANOTHER = 6, 2
_NEARLY_AS_GOOD = 0.6


class Taught(NamedTuple):
    session: str
    lesson: Lesson

    @property
    def id(self) -> str:
        return entry_id(self.session, self.lesson.text)


def with_lessons_of(state: DreamState, wave: Wave) -> DreamState:
    """They wait in the state, since their sessions are done before the documents are."""
    if not wave.window.workspace.settings.documents:
        return state
    waiting = dict(state.overturning)
    for session in wave.sessions:
        if ids := [Taught(session.id, lesson).id for lesson in _lessons(wave, session)]:
            waiting[session.id] = tuple(dict.fromkeys([*waiting.get(session.id, ()), *ids]))
    return evolve(state, overturning=waiting)


def _lessons(wave: Wave, session: SessionSoFar) -> Iterator[Lesson]:
    """Of work that has not landed, only a person's rule can change a document."""
    has_landed = session.done and session.done.has_landed_by(session.progress)
    for lesson in new_lessons(wave, session, None if has_landed else session.done):
        if lesson.kind == "rule" or not (lesson.kind == "trap" or session.progress.unlanded):
            yield lesson


def lessons_against(
    window: Window, state: DreamState, sections: Sequence[Section]
) -> dict[Section, list[Taught]]:
    """A note hears of its lessons through the sessions that point at it."""
    workspace = window.workspace
    own = [section for section in sections if not workspace.is_note(section.path)]
    texts = [f"{section.heading}\n{section.text}" for section in own]
    found: dict[Section, list[Taught]] = {}
    for taught in _waiting(window, state) if own else ():
        claim, is_change = Claim.of(taught.lesson.text), taught.lesson.kind in _OVERTURNING
        scores, _ = relevance(texts, list(claim.terms))
        ranked = sorted(range(len(own)), key=lambda at: -scores[at])
        for at in ranked[: _SECTIONS_OF_A_CHANGE if is_change else _SECTIONS_OF_ANOTHER]:
            if scores[at] >= _NEARLY_AS_GOOD * scores[ranked[0]] and any(
                _shares_a_subject(claim, Claim.of(line), is_change=is_change)
                for line in texts[at].split("\n")
            ):
                found.setdefault(own[at], []).append(taught)
    return found


def _shares_a_subject(lesson: Claim, line: Claim, *, is_change: bool) -> bool:
    shared = len(lesson.terms & line.terms) + len(lesson.names & line.names)
    return shared >= (2 if is_change else 3) or 0 < len(line.terms) <= 2 * shared > 2


def _waiting(window: Window, state: DreamState) -> Iterator[Taught]:
    for session, ids in state.overturning.items():
        digest = None
        with window.app.as_warning():
            # One that is forgotten or excluded by now is not in the index.
            digest = window.app.index.session(session) and load_digest(window.workspace, session)
        taught = (Taught(session, lesson) for lesson in (digest.lessons if digest else ()))
        yield from (one for one in taught if one.id in ids)
