"""What a session did to its repository, as the reader opens with it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hippo_core.app import Hippo
from hippo_core.hookspecs import hippo_standings
from hippo_core.storage import Session
from hippo_core.work import families_of, pull_number, pull_url, work_of


class Remark(NamedTuple):
    text: str
    session: str | None = None
    """The other session that it names."""


class ShownWork(NamedTuple):
    standing: Sequence[Remark]
    files: Sequence[str]
    commits: Sequence[tuple[str, str]]
    """Each id with its subject, which is empty if the transcript does not have it."""
    pull_requests: Sequence[tuple[str, str]]
    """Each number with its address."""
    sub_agents: Sequence[Session]


def shown_work(app: Hippo, session: Session) -> ShownWork:
    (work,), (family,) = work_of(app, [session]), families_of(app, [session])
    remarks = app.plugins.call(hippo_standings, app, session)
    # Standings are kept only for the projects of workspaces.
    if not remarks and work.landed is not None:
        remarks = ["landed" if work.landed else "has not landed"]
    subjects = _subjects(app, family) if work.commits else {}
    return ShownWork(
        [_remark(app, text) for text in remarks],
        work.files,
        [(id, subjects.get(id[:7], "")) for id in work.commits],
        [(pull_number(url), url) for url in filter(None, map(pull_url, work.pull_requests))],
        family[1:],
    )


def _subjects(app: Hippo, family: Sequence[Session]) -> dict[str, str]:
    made = (
        target.partition(" ")
        for member in family
        for _, (action, target) in app.index.mentions(member.id)
        if action == "commit"
    )
    return {id[:7]: subject for id, _, subject in made if subject}


def _remark(app: Hippo, text: str) -> Remark:
    named = re.match(r"session (\S+) ", text)
    if named and app.index.session(named[1]):
        return Remark(f"another session {text[named.end() :]}", named[1])
    return Remark(text)
