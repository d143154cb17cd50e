"""A session's work, for people and as JSON."""

from collections.abc import Sequence
from typing import Any

from hippo_cli.output import say
from hippo_core.app import Hippo
from hippo_core.records import plain
from hippo_core.storage import Session
from hippo_core.work import Work, pull_number, work_of

WORK_HEADINGS: Sequence[str] = ("FILES", "COMMITS", "PR", "LANDED")
_LANDED = {True: "yes", False: "no", None: "-"}
_MAX_PULLS = 2
_MAX_LISTED = 20


def work_json(session: Session, work: Work) -> dict[str, Any]:
    return {key: value for key, value in (plain(session) | plain(work)).items() if key != "session"}


def work_cells(work: Work) -> Sequence[object]:
    pulls = _listed([f"#{pull_number(url)}" for url in work.pull_requests], _MAX_PULLS)
    return len(work.files) or "-", len(work.commits) or "-", pulls or "-", _LANDED[work.landed]


def print_work(app: Hippo, session: Session) -> None:
    (work,) = work_of(app, [session])
    for label, values in (
        ("branches", work.branches),
        ("files", work.files),
        ("commits", [id[:12] for id in work.commits]),
        ("pull requests", work.pull_requests),
        ("landed", [] if work.landed is None else [_LANDED[work.landed]]),
    ):
        if values:
            say(f"  {label}: {_listed(values, _MAX_LISTED)}")


def _listed(values: Sequence[str], most: int) -> str:
    return ", ".join(values[:most]) + (f" +{len(values) - most}" if values[most:] else "")
