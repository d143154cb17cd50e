"""Divides a wave's unfinished work into the passes' calls."""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from attrs import evolve

from hippo_core.notes import read_note
from hippo_dream.digests.record import Lesson
from hippo_dream.passes import Pass
from hippo_dream.reading.lines import Line
from hippo_dream.state import DreamState, Marks, Progress
from hippo_dream.wave import Wave
from hippo_dream.window import SessionSoFar

HANDOFF_CHARACTERS = 3000
QUOTED_CHARACTERS = 900
NOTES_SHARE = 0.5
# For the turns that match a note, and what people have reverted.
_SPARE_SHARE = 0.15
_USUAL_BUDGET, _LEAST_READ = 60_000, 1000
_LESSONS_IN_A_CALL = 20
# What a row takes beside its texts.
_BYTES_FOR_A_SESSION, _BYTES_FOR_A_ROW = 400, 150
_BYTES_FOR_A_NOTE = 3000


class Job(NamedTuple):
    """What one pass has left to do for the notes that share its calls."""

    pass_: Pass
    sessions: dict[str, list[SessionSoFar]]
    """By note."""

    @property
    def subject(self) -> str:
        first, *others = self.sessions
        return f"{len(self.sessions)} notes" if others else first

    @property
    def label(self) -> str:
        return f"{self.pass_.name} {self.subject}"

    @property
    def all_sessions(self) -> list[SessionSoFar]:
        return list(dict.fromkeys(session for own in self.sessions.values() for session in own))

    def notes_of(self, session: SessionSoFar) -> list[str]:
        return [note for note, own in self.sessions.items() if session in own]


class Share(NamedTuple):
    """What one call shows of a session."""

    session: SessionSoFar
    seen: Progress | None
    reaches: Progress
    lessons: Sequence[Lesson]
    lines: Sequence[Line] = ()
    """All of them that are new, where the night is shown whole."""

    @property
    def size(self) -> int:
        record = self.session.record
        story = f"{record.task or ''}{(record.handoff or '')[:HANDOFF_CHARACTERS]}"
        texts = [*(line.text for line in self.lines), *(lesson.text for lesson in self.lessons)]
        quoted = 0 if self.lines else sum(len(lesson.quotes) for lesson in self.lessons)
        return (
            _BYTES_FOR_A_SESSION
            + len(story.encode())
            + sum(len(text.encode()) + _BYTES_FOR_A_ROW for text in texts)
            + quoted * QUOTED_CHARACTERS
        )


class Task(NamedTuple):
    """The work of one call."""

    job: Job
    shares: Sequence[Share]
    budget: int
    reading: Sequence[SessionSoFar] = ()
    """The sessions for which it stands in for a reading call. Not all need point at its notes."""

    @property
    def is_last(self) -> bool:
        """Whether it finishes its job."""
        finished = [share for share in self.shares if share.reaches == share.session.progress]
        return len(finished) == len(self.job.all_sessions)

    @property
    def marks(self) -> Marks:
        marks = {
            note: {share.session.id: share.reaches for share in self.shares if share.session in own}
            for note, own in self.job.sessions.items()
        }
        return {note: seen for note, seen in marks.items() if seen}


class Plan(NamedTuple):
    jobs: list[Job]
    waiting: dict[str, list[SessionSoFar]]
    """The damaged notes that have work, which is put off."""

    @property
    def sessions(self) -> set[SessionSoFar]:
        lists = (*(job.all_sessions for job in self.jobs), *self.waiting.values())
        return {session for own in lists for session in own}


def plan(wave: Wave, state: DreamState, passes: Sequence[Pass], damaged: Container[str]) -> Plan:
    """In the order of the passes; calls that have failed go last."""
    jobs: list[Job] = []
    waiting: dict[str, list[SessionSoFar]] = {}
    for pass_ in passes:
        work = _unfinished(wave, state, pass_.name)
        concerned = [path for path in sorted(work) if _concerns(wave, pass_, path)]
        for path in filter(damaged.__contains__, concerned):
            waiting.setdefault(path, []).extend(work[path])
        sound = [path for path in concerned if path not in damaged]
        size = 1 if pass_.per_note else max(1, pass_.input_budget_bytes // _BYTES_FOR_A_NOTE)
        for start in range(0, len(sound), size):
            jobs.append(Job(pass_, {path: work[path] for path in sound[start : start + size]}))
    return Plan(sorted(jobs, key=lambda job: state.setbacks.get(job.label, 0)), waiting)


def _unfinished(wave: Wave, state: DreamState, pass_: str) -> dict[str, list[SessionSoFar]]:
    """For each note, the sessions that point at it and hold something new for this pass."""
    found: dict[str, list[SessionSoFar]] = {}
    for session in wave.sessions:
        for note in dict.fromkeys(_pointed_at(wave, session, pass_)):
            if session.has_news_for(state, pass_, note):
                found.setdefault(note, []).append(session)
    return found


def reading_budget(passes: Sequence[Pass], room: int) -> int:
    """A team that lowered the budget of core's passes for a small model means the reader too."""
    budgets = [pass_.input_budget_bytes for pass_ in passes if pass_.is_core]
    return max(_LEAST_READ, min(room, *budgets or [_USUAL_BUDGET]))


def size_if_whole(wave: Wave, sessions: Sequence[SessionSoFar], budget: int) -> int:
    """Of a pass's prompt that shows all that was said, and the largest note that it points at."""
    paths = {path for session in sessions for path in (*wave.named_notes(session), *session.read)}
    largest = max((_room_for_notes(wave, [path], budget) for path in paths), default=0)
    shares = (
        Share(s, None, s.progress, [*new_lessons(wave, s, s.done)], _lines_shown(wave, s, s.done))
        for s in sessions
    )
    return largest + sum(share.size for share in shares)


def _lines_shown(wave: Wave, session: SessionSoFar, seen: Progress | None) -> list[Line]:
    """On a night that is shown whole. Once a digest speaks for them, nobody pays for them again."""
    if not (wave.unread(session) or wave.digests[session.id].is_empty):
        return []
    return wave.lines_from(session, wave.unseen_from(session, seen))


def _room_for_notes(wave: Wave, paths: Iterable[str], budget: int) -> int:
    size = sum(len(wave.window.workspace.store.read(path) or b"") for path in paths)
    return min(size, int(budget * NOTES_SHARE))


def next_task(wave: Wave, state: DreamState, job: Job, room: int, *, whole: bool) -> Task | None:
    """None while its sessions wait to be read."""
    budget = min(job.pass_.input_budget_bytes, room)
    ready = [
        session
        for session in job.all_sessions
        if (whole or not wave.unread(session))
        and any(session.has_news_for(state, job.pass_.name, note) for note in job.notes_of(session))
    ]
    taken: dict[str, Share] = {}
    free = budget * (1 - _SPARE_SHARE) - _room_for_notes(wave, job.sessions, budget)
    for share in (part for session in ready for part in _shares(wave, state, job, session, whole)):
        grown = taken | {share.session.id: share}
        size = sum(own.size for own in grown.values() if not own.lines)
        lessons = sum(len(own.lessons) for own in grown.values() if not own.lines)
        is_full = size > free or lessons > _LESSONS_IN_A_CALL
        if taken and is_full:
            break
        taken = grown
    shares = sorted(taken.values(), key=lambda share: (share.session.last_active, share.session.id))
    return Task(job, shares, budget) if shares else None


def _shares(
    wave: Wave, state: DreamState, job: Job, session: SessionSoFar, whole: bool
) -> Iterator[Share]:
    """Ever more of the session, since a long one can hold more lessons than a call."""
    name, present = job.pass_.name, session.progress
    notes = job.notes_of(session)
    marks = [session.seen_by(state, name, note) for note in notes]
    seen = min(marks, key=lambda mark: mark.turns if mark else -1)
    lessons = [
        lesson
        for lesson in new_lessons(wave, session, seen)
        if name != "consolidate" or _home_for_adding(wave, session, lesson) in notes
    ]
    if whole and (lines := _lines_shown(wave, session, seen)):
        yield Share(session, seen, present, lessons, lines)
        return
    if not (seen and seen.has_landed_by(present)):
        for read_to, _ in list(groupby(lessons, lambda lesson: lesson.read_to))[:-1]:
            partway = evolve(present, turns=read_to, handoff=seen.handoff if seen else None)
            yield Share(session, seen, partway, [one for one in lessons if one.read_to <= read_to])
    yield Share(session, seen, present, lessons)


def new_lessons(wave: Wave, session: SessionSoFar, seen: Progress | None) -> Iterator[Lesson]:
    present = session.progress
    for lesson in wave.digests[session.id].lessons:
        waited = lesson.needs_landing and seen and seen.has_landed_by(present)
        is_new = seen is None or lesson.read_to > seen.turns or waited
        if is_new and not (lesson.needs_landing and present.unlanded):
            yield lesson


def homeless_lessons(wave: Wave, session: SessionSoFar) -> int:
    new = new_lessons(wave, session, session.done) if session.teaches_catch_all else ()
    return sum(lesson.kind != "change" and not wave.home_of(session, lesson) for lesson in new)


def _home_for_adding(wave: Wave, session: SessionSoFar, lesson: Lesson) -> str | None:
    return None if lesson.kind == "change" else wave.home_of(session, lesson)


def _pointed_at(wave: Wave, session: SessionSoFar, pass_: str) -> Iterator[str]:
    yield from wave.named_notes(session)
    if pass_ == "verify":
        yield from session.read
    for lesson in new_lessons(wave, session, session.done):
        yield from filter(None, [_home_for_adding(wave, session, lesson)])
        if pass_ != "consolidate":
            yield from (path for path in lesson.notes if path in wave.names)
        # Earlier lessons stand there under no title that the reader could have linked.
        if pass_ == "verify" and session.teaches_catch_all:
            yield from wave.catch_alls


def _concerns(wave: Wave, pass_: Pass, path: str) -> bool:
    app, workspace = wave.window.app, wave.window.workspace
    if not pass_.matches_path(path, workspace.settings.notes_dir):
        return False
    note = None
    with app.as_warning():
        note = read_note(workspace, path)
    return note is not None and pass_.matches_type(note)
