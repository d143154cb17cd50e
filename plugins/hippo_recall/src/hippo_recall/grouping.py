"""Hits by session, as the terminal, the tool and the dashboard list them."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import PurePath
from typing import NamedTuple

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.history import topmost
from hippo_core.recallable import Asking
from hippo_core.storage import Session
from hippo_core.text import count, one_line
from hippo_recall.recall import label, speaker, within
from hippo_recall.search.hits import Hit, Results
from hippo_recall.search.snippets import Snippet
from hippo_recall.trail.standing import standings

_TASK_CHARACTERS = 110
# In less room than this, a heading would take the place of what was found.
_TOKENS_FOR_HEADINGS = 200


class Heading(NamedTuple):
    session: Session
    remarks: Sequence[str]
    """On how far its work still holds."""

    @property
    def task(self) -> str:
        return one_line(self.session.task or self.session.title or "", _TASK_CHARACTERS)

    @property
    def day(self) -> str:
        return clock.local_time(self.session.started)[:10] if self.session.started else ""

    @property
    def facts(self) -> list[str]:
        session = self.session
        facts = (
            session.agent,
            PurePath(session.project or "").name,
            session.owner and f"{session.owner}'s session",
            session.branch and f"branch {session.branch}",
            self.day,
        )
        return [one_line(fact, 100) for fact in facts if fact]

    @property
    def line(self) -> str:
        return f"session {self.session.id} ({', '.join(self.facts)})"

    @property
    def details(self) -> list[str]:
        told = {"task": self.task, "standing": "; ".join(self.remarks)}
        return [f"{name}: {text}" for name, text in told.items() if text]

    def time(self, at: datetime) -> str:
        return clock.local_time(at).removeprefix(f"{self.day} ")


class Group(NamedTuple):
    """The hits of a session and its sub-agents, or one hit that belongs to no session."""

    heading: Heading | None
    hits: list[tuple[Hit, Snippet]]

    def label(self, hit: Hit) -> str:
        """Where the hit came from, without what the heading says."""
        if not self.heading:
            return label(hit)
        is_own = hit.session_id == self.heading.session.id
        whose = "" if is_own else f" of sub-agent {hit.session_id}"
        if hit.turn:
            repeats = f"and {hit.repeats} alike" if hit.repeats else ""
            facts = filter(None, [speaker(hit.turn), self.heading.time(hit.turn.ts), repeats])
            return f"turn {hit.turn.ordinal}{whose} ({', '.join(facts)})"
        assert hit.item is not None
        told = self.heading.facts
        own = [fact for fact in hit.item.facts.split(", ") if fact not in told]
        name = "" if hit.item.id == hit.item.session else f" {hit.item.id}"
        return f"{hit.kind}{name}{whose} ({', '.join(own)}; `{hit.item.command}`)"


def headings_of(app: Hippo, hits: Iterable[Hit]) -> dict[str, Heading]:
    """By the id of each session that the hits are of. A sub-agent has its parent's."""
    known = {hit.session_id: hit.session for hit in hits if hit.session_id}
    found = {id: session or app.index.session(id) for id, session in known.items()}
    tops = {id: topmost(app.index, session) for id, session in found.items() if session}
    remarks: dict[str, Sequence[str]] = {}
    with app.as_warning():
        judged = standings(app, {top.id: top for top in tops.values()}.values()) if tops else {}
        remarks = {id: standing.remarks for id, standing in judged.items()}
    return {id: Heading(top, remarks.get(top.id, ())) for id, top in tops.items()}


def by_session(
    shown: Iterable[tuple[Hit, Snippet]], headings: Mapping[str, Heading]
) -> list[Group]:
    """A session stands where its best hit would, and its hits keep their order."""
    groups: dict[object, Group] = {}
    for place, (hit, passage) in enumerate(shown):
        heading = headings.get(hit.session_id)
        key = heading.session.id if heading else place
        groups.setdefault(key, Group(heading, [])).hits.append((hit, passage))
    return list(groups.values())


def listed(app: Hippo, asking: Asking, results: Results, tokens: int | None) -> list[Group]:
    """The hits that fit a budget together with their headings."""
    has_room = tokens is None or tokens >= _TOKENS_FOR_HEADINGS
    headings = headings_of(app, results.hits) if has_room else {}
    above = {id: "\n  ".join([found.line, *found.details]) for id, found in headings.items()}
    return by_session(within(app, asking, results, tokens, above), headings)


def as_text(app: Hippo, asking: Asking, results: Results, tokens: int) -> str:
    """For an agent, to whom the hits that fit count as delivered. Empty if there are none."""
    groups = listed(app, asking, results, tokens)
    shown = [hit for group in groups for hit, _ in group.hits]
    results.delivered(shown)
    blocks = []
    for group in groups:
        lines = [group.heading.line, *group.heading.details] if group.heading else []
        for hit, passage in group.hits:
            lead = hit.item.lead if hit.item else passage.stale
            lines += [group.label(hit), lead + passage.text]
        blocks.append("\n".join(lines))
    if left := len(results.hits) - len(shown):
        blocks.append(f"({count(left, 'more hit')} did not fit.)")
    return "\n\n".join(blocks)
