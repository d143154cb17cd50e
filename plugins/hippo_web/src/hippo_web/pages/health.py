"""The rows of `hippo doctor`.

The checks read every note and run the hooks, so they run in a process of their own: on a thread
they would hold up every other page.
"""

import multiprocessing
from contextlib import suppress
from datetime import datetime, timedelta
from multiprocessing.connection import Connection
from pathlib import Path

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.providers import Check
from hippo_web.handling import Values, Visit, action, view

_FRESH = timedelta(minutes=5)
_ORDER = ("problem", "warn", "ok")


class _Checkup:
    def __init__(self) -> None:
        self.rows: list[Check] = []
        self.started: datetime | None = None
        self.pending: Connection | None = None

    def start(self, app: Hippo) -> None:
        if self.pending is None:
            processes = multiprocessing.get_context("spawn")
            answer, sender = processes.Pipe(duplex=False)
            with sender:
                arguments = (app.workspace_option, sender)
                processes.Process(target=_examine, args=arguments, daemon=True).start()
            self.pending, self.started = answer, clock.now()

    def collect(self) -> None:
        if self.pending and self.pending.poll():
            with self.pending as answer:
                self.pending = None
                try:
                    self.rows = sorted(answer.recv(), key=lambda row: _ORDER.index(row.status))
                except EOFError:
                    self.rows = [Check("doctor", "problem", "it stopped early; run `hippo doctor`")]


def _examine(workspace: Path | None, sender: Connection) -> None:
    from hippo_cli.doctor import examine

    # The dashboard may be stopped before the checks end.
    with suppress(KeyboardInterrupt, BrokenPipeError):
        sender.send(examine(Hippo(workspace)))


_latest = _Checkup()


@view("/health", "health.html")
def health(visit: Visit) -> Values:
    waiting = _latest.pending is not None
    _latest.collect()
    if not waiting and (_latest.started is None or clock.now() - _latest.started > _FRESH):
        _latest.start(visit.app)
    return {"rows": _latest.rows, "started": _latest.started, "running": bool(_latest.pending)}


@action("/health", scope="read", back="/health")
def check_again(visit: Visit) -> str:
    _latest.collect()
    _latest.start(visit.app)
    return "The checks have started."
