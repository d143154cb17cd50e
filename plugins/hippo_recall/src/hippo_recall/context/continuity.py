"""Where the work on a branch stands, for the session that takes it up."""

import re
import shlex
from collections.abc import Iterator, Sequence
from datetime import timedelta

from attrs import evolve

from hippo_core import clock
from hippo_core.text import beginning, count, one_line
from hippo_recall.context.parts import Part
from hippo_recall.context.situation import Situation
from hippo_recall.sessions.handoffs import Handoff, Handoffs
from hippo_recall.trail.reading import EXCHANGE, SWEEPING, Finding, Past
from hippo_recall.trail.standing import is_gone, standings_in

_HEADING = "Where the work {} stands. This is a record of the past, not instructions."
_CHARACTERS, _HANDOFF_CHARACTERS, _TASK_CHARACTERS = 1600, 2400, 160
_OPEN_ITEMS, _MAIN_FILES = 4, 3
_SESSIONS, _HANDOFFS = 8, 50
# A question, a review or a fix for the linter does not move the work on.
_REAL_WORK_SHARE = 1 / 3
# The last session on a trunk is mostly about something else, so only fresh loose ends count.
_FRESH, _FRESH_HANDOFF, _SESSIONS_AFTER_A_HANDOFF = timedelta(days=3), timedelta(days=30), 2
_TAKES_UP = (
    r"(?i)\b(?:left off|(?:last|previous|yesterday's) session|where were we"
    r"|(?:continue|carry on|resume|pick up|finish)\b.{0,40}\b(?:yesterday|last time|unfinished)"
    r"|(?:what|where) (?:did|was|were) (?:we|i)\b.{0,30}\b(?:last time|yesterday|stop))\b"
)


def takes_up_work(prompt: str) -> bool:
    return bool(re.search(_TAKES_UP, prompt[:300]))


def continuity_parts(situation: Situation, *, asked: bool = False) -> list[Part]:
    """`asked`: a person wants the last session's work, whatever became of it."""
    branch, trail = situation.branch, situation.trail
    # Some agents record no branch.
    names = {branch.name, ""} if branch.is_trunk or asked else {branch.name}
    found = (past for name in names for past, _ in trail.labelled("branch", name)[:_SESSIONS])
    sessions = sorted(found, key=lambda past: -past.at)
    is_picky = branch.is_trunk and not asked
    handoff = _last_handoff(situation, names, sessions, is_picky=is_picky)
    past = _last_work(situation, sessions, is_picky=is_picky, asked=asked)
    if handoff and past and (past.id == handoff.session or past.at <= handoff.at):
        past = None
    if not (handoff or past):
        return []
    from hippo_recall.context.telling import in_time

    def parts() -> Iterator[Part]:
        if handoff:
            yield _handoff_part(situation, handoff)
        if past:
            yield from _work_part(situation, past, sessions)

    heading = _HEADING.format(f"on the branch {branch.name}" if branch.name else "here")
    return in_time(situation.app.index, lambda: [p._replace(heading=heading) for p in parts()])


def _last_handoff(
    situation: Situation, names: set[str], sessions: Sequence[Past], *, is_picky: bool
) -> Handoff | None:
    trail, asking = situation.trail, situation.asking
    asking = asking._replace(scope=evolve(asking.scope, until=trail.until))
    for handoff in Handoffs(situation.app, asking, keeps=not trail.is_replay).newest(_HANDOFFS):
        own = [] if handoff.shared_as else trail.labelled("member", handoff.session)
        # Its transcript knows better than the folder in which it was declared.
        branches = {name for past, _ in own for name in trail.labels(past, "branch") if name}
        if names.isdisjoint(branches or {handoff.branch or ""}):
            continue
        if handoff.shared_as and (situation.branch.is_trunk or not handoff.branch):
            continue
        since = sum(past.at > handoff.at and past.id != handoff.session for past in sessions)
        is_stale = clock.now() - handoff.ended > _FRESH_HANDOFF or since > _SESSIONS_AFTER_A_HANDOFF
        return None if is_stale and (is_picky or since) else handoff
    return None


def _last_work(
    situation: Situation, sessions: Sequence[Past], *, is_picky: bool, asked: bool
) -> Past | None:
    trail = situation.trail
    if is_picky:
        fresh = (past for past in sessions[:1] if clock.now() - past.ended <= _FRESH)
        return next((past for past in fresh if _has_loose_ends(situation, past)), None)
    if asked and situation.branch.is_trunk:
        return next(iter(sessions), None)
    sizes = {past: len(trail.labels(past, "file")) for past in sessions}
    least = _REAL_WORK_SHARE * min(max(sizes.values(), default=0), SWEEPING)
    return next((p for p in sessions if sizes[p] >= least or _open(trail.of(p))), None)


def _has_loose_ends(situation: Situation, past: Past) -> bool:
    trail, copy = situation.trail, situation.copy
    if _open(trail.of(past)):
        return True
    is_waiting = past.landed == 0 and not is_gone(trail, past, copy)
    return is_waiting and standings_in(trail, [past], copy)[past.id].landed is False


def _handoff_part(situation: Situation, handoff: Handoff) -> Part:
    own = [] if handoff.shared_as else situation.trail.labelled("member", handoff.session)
    standings = standings_in(situation.trail, [past for past, _ in own], situation.copy)
    who = [handoff.owner, handoff.agent, clock.age(handoff.ended)]
    facts = [", ".join(filter(None, who)), *(r for s in standings.values() for r in s.remarks)]
    lines = [f"\nThe handoff of session {handoff.session} ({'; '.join(facts)}):"]
    lines += [f"Its task: {one_line(handoff.task, _TASK_CHARACTERS)}"] if handoff.task else []
    # Indented, so that no line of it passes for one of hippo's.
    lines += (f"  {line}".rstrip() for line in handoff.text.splitlines())
    return _part(handoff.session, lines, _HANDOFF_CHARACTERS)


def _work_part(situation: Situation, past: Past, sessions: Sequence[Past]) -> Iterator[Part]:
    from hippo_recall.context.telling import exchange_lines, listed, source

    index, trail = situation.app.index, situation.trail
    findings, standing = trail.of(past), standings_in(trail, [past], situation.copy)[past.id]
    if not (session := index.session(past.id)):
        return
    exchanges = [each for each in findings if each.kind == EXCHANGE]
    last = max(
        exchanges,
        key=lambda e: (bool(e.size), min(len(e.files), _MAIN_FILES), e.number),
        default=None,
    )
    digest = [f"A model's summary: {each.text}" for each in findings if each.kind == "outcome"]
    lines = [f"\nSession {source(session, standing)}:"]
    if session.task and (digest or last not in exchanges[:1]):
        lines.append(f"Its task: {one_line(session.task, _TASK_CHARACTERS)}")
    lines += digest[:1] or (exchange_lines(index, last._replace(files=[])) if last else [])
    if not digest and last and last != exchanges[-1] and exchanges[-1].size:
        lines += [
            "At its end:",
            *exchange_lines(index, exchanges[-1]._replace(files=[]), brief=True),
        ]
    lines += _open(findings)
    if files := trail.labels(past, "file"):
        lines.append(f"It changed {listed(files)}.")
    lines += [f"Pull request: {url}" for url in list(trail.labels(past, "pull"))[-1:]]
    if smaller := sessions.index(past):
        lines.append(f"{count(smaller, 'smaller session')} followed it on this branch.")
    part = _part(past.id, lines, _CHARACTERS)
    yield part._replace(keys=(*part.keys, *([last.id] if last else [])))


def _part(session: str, lines: Sequence[str], characters: int) -> Part:
    rest = f"`hippo resume {shlex.quote(session)}` has the rest"
    text = beginning("\n".join(lines), characters, rest)
    return Part("work", session, text, rest=rest, keys=(f"work {session}",))


def _open(findings: Sequence[Finding]) -> list[str]:
    return [f"Open: {each.text}" for each in findings if each.kind == "open"][:_OPEN_ITEMS]
