"""Whose word counts. No model and no file takes part."""

from collections.abc import Callable
from enum import IntEnum
from typing import Literal, NamedTuple

from hippo_core import clock
from hippo_facts.entity import Claim, Fact
from hippo_facts.names import comparable

CLI = "cli"
"""The reporter of a command that no terminal and no agent's name came with."""

_EARLIER_VALUES = 5
_SOURCES = 20

Action = Literal["added", "confirmed", "replaced", "kept", "disputed", "resolved"]


class Rank(IntEnum):
    AGENT = 0
    AUTHORITY = 1
    HUMAN = 2


class Since(IntEnum):
    """What the owner did to the field while a report waited."""

    NOTHING = 0
    EDITED = 1
    RULED = 2
    """Or sealed a value, or removed one."""


class Decision(NamedTuple):
    action: Action
    fact: Fact
    """What the note holds afterwards."""


def decide(
    stored: Fact | None,
    report: Claim,
    rank_of: Callable[[str | None], Rank],
    threshold: int,
    since: Since = Since.NOTHING,
) -> Decision:
    """Apply the first row of the precedence table that matches."""
    decision = _by_rank(stored, report, rank_of, threshold)
    if stored is None or decision.action == "confirmed":
        return decision
    is_own = stored.by == report.by or rank_of(stored.by) is rank_of(report.by) is Rank.HUMAN
    is_outdated = (
        (is_own and _is_before(report.at, stored.at))
        or since is Since.RULED
        or (since is Since.EDITED and decision.action != "disputed")
    )
    return Decision("kept", stored) if is_outdated else decision


def _by_rank(
    stored: Fact | None, report: Claim, rank_of: Callable[[str | None], Rank], threshold: int
) -> Decision:
    rank = rank_of(report.by)
    status = "canon" if rank or threshold <= 1 else "rumor"
    if stored is None or stored.status == "retconned":
        return Decision("added", _replacing(stored, report, status))
    holder = rank_of(stored.by)
    if stored.status == "disputed":
        if rank is Rank.HUMAN:
            return Decision("resolved", _replacing(stored, report, "canon"))
        return Decision("disputed", stored)
    if comparable(stored.value) == comparable(report.value):
        return Decision("confirmed", _confirmed(stored, report, rank, holder, threshold))
    if rank is Rank.HUMAN or rank > holder or stored.by == report.by:
        return Decision("replaced", _replacing(stored, report, "canon" if rank else stored.status))
    if holder is Rank.AUTHORITY and rank is Rank.AGENT:
        return Decision("kept", stored)
    return Decision("disputed", stored._replace(status="disputed"))


def decide_secret(
    stored: Fact | None,
    report: Claim,
    rank_of: Callable[[str | None], Rank],
    since: Since = Since.NOTHING,
) -> Decision:
    """Ciphertext cannot be compared, so the latest report wins, except over the owner's value."""
    rank, sealed = rank_of(report.by), as_sealed(stored, report, rank_of(report.by))
    if since:
        return Decision("kept", stored or sealed.fact._replace(status="retconned"))
    if stored is None:
        return sealed
    holder = rank_of(stored.by)
    # `secrets set` cites no episode, and in a pipe it cannot tell that the owner ran it.
    is_owners = holder is Rank.HUMAN or (stored.is_secret and (stored.by == CLI or not stored.src))
    by_owner = rank is Rank.HUMAN or report.by == CLI
    yields_to_newer = is_owners if by_owner else stored.is_secret and (is_owners or rank <= holder)
    if yields_to_newer and _is_before(report.at, stored.at):
        return Decision("kept", stored)
    if rank is Rank.HUMAN:
        return sealed
    if stored.status == "disputed" or (is_owners and stored.by != report.by):
        return Decision("disputed", stored._replace(status="disputed"))
    return sealed


def as_sealed(stored: Fact | None, report: Claim, rank: Rank) -> Decision:
    """Earlier values are dropped, since they may be plain text."""
    fact = _replacing(None, report, "canon" if rank else "rumor")
    return Decision("replaced" if stored else "added", fact)


def _replacing(stored: Fact | None, report: Claim, status: str) -> Fact:
    was = stored.was if stored else ()
    if stored and not stored.is_secret and stored.value != report.value:
        was = (*was, stored.claim)[-_EARLIER_VALUES:]
    seen_by = (report.by,) if status == "rumor" and report.by else ()
    return Fact(report.value, status, report.by, report.at, report.src, seen_by, was)


def _confirmed(stored: Fact, report: Claim, rank: Rank, holder: Rank, threshold: int) -> Fact:
    reporters = tuple(filter(None, dict.fromkeys((stored.by, *stored.seen_by, report.by))))
    is_canon = rank or stored.status == "canon" or len(reporters) >= threshold
    return stored._replace(
        status="canon" if is_canon else "rumor",
        # Otherwise the first reporter could go on to rewrite what a higher one confirmed.
        by=report.by if rank > holder else stored.by,
        at=stored.at if _is_before(report.at, stored.at) else report.at,
        src=tuple(dict.fromkeys(stored.src + report.src))[-_SOURCES:],
        seen_by=() if is_canon else reporters,
    )


def _is_before(first: str | None, second: str | None) -> bool:
    try:
        return clock.parse_time(first or "") < clock.parse_time(second or "") <= clock.now()
    except ValueError:
        return False
