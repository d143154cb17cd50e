"""Copies history from one index to another."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from attrs import define

from hippo_core.app import Hippo
from hippo_core.errors import HippoError, NotYoursError
from hippo_core.storage import Index, NewTurn, Session

_BATCH = 2000


@define
class CopyReport:
    sessions: int = 0
    """Those that gained turns."""
    turns: int = 0
    withheld: int = 0
    """Sessions that are excluded or, for a team's index, not opted in."""
    forgotten: int = 0
    failed: int = 0


def copy_history(
    app: Hippo, source: Index, target: Index, progress: Callable[[str, int, int], None]
) -> CopyReport:
    """Give `target` what it lacks, and repeat there what was forgotten and scrubbed."""
    report, held = CopyReport(), {session.id: session for session in target.sessions()}
    offered = [s for s in reversed(source.sessions()) if not (s.owner and target.team)]
    excluded = app.exclusion.among(source)
    wanted = [s for s in offered if s.id not in excluded and _may_go(s, target)]
    report.withheld = len(offered) - len(wanted)
    app.make_home()
    with target.writer(wait=600) as writer:
        for id in sorted(set(source.forgotten()) - set(target.forgotten())):
            with suppress(NotYoursError):
                writer.forget(id)
                report.forgotten += 1
        scrubbed = [(s, held[s.id]) for s in offered if s.scrubbed and s.id in held]
        if texts := dict(pair for both in scrubbed for pair in _scrubs(source, target, *both)):
            writer.scrub(lambda text: texts.get(text, text))
        for done, session in enumerate(wanted):
            progress("Copying sessions", done, len(wanted))
            try:
                turns, new = _lacking(source, target, session), 0
                for start in range(0, len(turns), _BATCH):
                    new += writer.append(None, session, turns[start : start + _BATCH])
            except (NotYoursError, _DivergedError) as error:
                app.warn(str(error))
                report.failed += 1
            else:
                report.turns += new
                report.sessions += bool(new)
    return report


class _DivergedError(HippoError):
    pass


def _may_go(session: Session, target: Index) -> bool:
    return not target.team or session.project in target.team.projects


def _lacking(source: Index, target: Index, session: Session) -> Sequence[NewTurn]:
    turns, held = list(source.export(session.id)), list(target.export(session.id))
    if any(ours.slot != theirs.slot for ours, theirs in zip(turns, held, strict=False)):
        raise _DivergedError(
            f"the two indexes number the turns of {session.id} differently, so it was left as it is"
        )
    return turns[len(held) :]


def _scrubs(
    source: Index, target: Index, clean: Session, stale: Session
) -> Iterator[tuple[str, str]]:
    """Each text that `target` got before it was scrubbed in `source`, and what it became."""
    pairs = [(stale.title, clean.title), (stale.branch, clean.branch)]
    for old, new in zip(target.export(stale.id), source.export(clean.id), strict=False):
        if new.scrubbed and old.slot == new.slot:
            pairs.append((old.text, new.text))
            pairs += [(m.target, "[redacted]") for m in old.mentions if m not in new.mentions]
    for before, after in pairs:
        # Both sides may have been scrubbed, and neither must get back what it lost.
        if before and after and after.count("[redacted") > before.count("[redacted"):
            yield before, after
