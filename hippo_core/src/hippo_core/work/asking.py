"""Asks the plugins what became of sessions' work."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from pathlib import Path

from hippo_core.app import Hippo
from hippo_core.hookspecs import hippo_work
from hippo_core.storage import Session
from hippo_core.work.records import Family, Trace, Work


def work_of(app: Hippo, sessions: Sequence[Session]) -> list[Work]:
    """The work of each, as of now. Ask for many at once: their repository is then read once.

    The first call for a repository reads its history, which can take longer than a hook may.
    """
    projects: dict[str | None, list[Family]] = defaultdict(list)
    for family in families_of(app, sessions):
        projects[family[0].project].append(family)
    found: dict[str, Work] = {}
    for project, families in projects.items():
        # A teammate's project that has no folder here goes by a name.
        if project and Path(project).is_absolute():
            for work in app.plugins.call(hippo_work, app, Path(project), families):
                found.setdefault(work.session, work)
        for family in families:
            if family[0].id not in found:
                found[family[0].id] = trace(app, family).work
    return [found[session.id] for session in sessions]


def families_of(app: Hippo, sessions: Sequence[Session]) -> list[Family]:
    children: dict[str | None, list[Session]] = defaultdict(list)
    for session in reversed(app.index.sessions() if sessions else ()):
        children[session.parent].append(session)
    return [_family(session, children) for session in sessions]


def trace(app: Hippo, family: Family, tracked: Container[str] = ()) -> Trace:
    """Read all the family's turns, so keep what you derive until a member's `revision` changes.

    `tracked` has the files that the repository has or had. They show where a deleted working copy
    began, and which of a command's words are files.
    """
    from hippo_core.work.tracing import read_trace

    return read_trace(app, family, tracked)


def _family(session: Session, children: Mapping[str | None, Sequence[Session]]) -> Family:
    members, seen = [session], {session.id}
    for member in members:
        new = [child for child in children.get(member.id, ()) if child.id not in seen]
        seen.update(child.id for child in new)
        members.extend(new)
    return members
