"""The projects that are shared, and the lock and log that keep the team's dreams apart."""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from typing import Any

from hippo_core.errors import BusyError, HippoError
from hippo_postgres.machine import Machine
from hippo_postgres.server import Server


class PostgresTeam:
    def __init__(self, server: Server, machine: Machine) -> None:
        self._server, self._machine = server, machine

    @property
    def projects(self) -> dict[str, str]:
        return self._machine.projects

    def rename(self, names: Mapping[str, str | None]) -> None:
        with self._machine.changing_projects() as shared:
            for folder, name in names.items():
                if name:
                    shared[folder] = name
                else:
                    shared.pop(folder, None)

    @contextmanager
    def dreaming(self, workspace: str) -> Iterator["_DreamLog"]:
        key = f"hippo dream {workspace}"
        with closing(self._server.another()) as holder:
            if not holder.rows("SELECT pg_try_advisory_lock(hashtextextended(%s, 0))", key)[0][0]:
                raise BusyError(
                    f"another machine is dreaming on {workspace}; try again when it has finished"
                )
            yield _DreamLog(holder, workspace)
            # Closing frees it too, but only a moment later.
            with suppress(HippoError):
                holder.rows("SELECT pg_advisory_unlock_all()")


class _DreamLog:
    def __init__(self, server: Server, workspace: str) -> None:
        self._server, self._workspace = server, workspace

    def read(self, sessions: Collection[str]) -> dict[str, Any]:
        rows = self._server.rows(
            "SELECT session, finished FROM dreamt WHERE workspace = %s AND session = ANY (%s)",
            *(self._workspace, list(sessions)),
        )
        return {session: json.loads(finished) for session, finished in rows}

    def write(self, finished: Mapping[str, Any]) -> None:
        self._server.rows(
            "INSERT INTO dreamt SELECT %s, * FROM unnest(%s::text[], %s::text[]) ON CONFLICT "
            "(workspace, session) DO UPDATE SET finished = excluded.finished RETURNING 1",
            *(self._workspace, list(finished), [json.dumps(each) for each in finished.values()]),
        )
