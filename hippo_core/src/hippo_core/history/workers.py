"""Reads many transcripts at once, holding only a few chunks in memory."""

import gc
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from hippo_core.errors import HippoError, describe
from hippo_core.history.discovery import Found
from hippo_core.history.preparation import Batch, prepare

_MAX_WORKERS = 8

_Secrets = Mapping[str, str] | None
Job = tuple[Found, Mapping[str, Any]]
Result = tuple[Found, Batch | str]
"""A chunk, or why the transcript cannot be read."""
Read = Callable[[Sequence[Job]], Iterator[Result]]


def read_here(jobs: Sequence[Job]) -> Iterator[Result]:
    for found, state in jobs:
        secrets = None
        while True:
            batch = _attempt(found, state, secrets)
            yield found, batch
            if isinstance(batch, str) or not batch.more:
                break
            state, secrets = batch.state, batch.secrets


class Workers:
    """Worker processes. Start them before the index's threads, which must not be forked."""

    def __init__(self) -> None:
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        self._count = min(os.cpu_count() or 1, _MAX_WORKERS)
        context = get_context("fork" if sys.platform == "linux" else "spawn")
        self._pool = ProcessPoolExecutor(self._count, context, initializer=_follow_parent)
        self._pool.submit(int).result()

    def read(self, jobs: Sequence[Job]) -> Iterator[Result]:
        from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait

        waiting: deque[tuple[Found, Mapping[str, Any], _Secrets]] = deque(
            (*job, None) for job in jobs
        )
        running: dict[Future[Batch | str], Found] = {}
        while waiting or running:
            while waiting and len(running) < 2 * self._count:
                found, state, secrets = waiting.popleft()
                running[self._pool.submit(_attempt, found, state, secrets)] = found
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                found = running.pop(future)
                try:
                    batch = future.result()
                except BrokenExecutor:
                    raise HippoError("a worker was killed; run `hippo ingest` to go on") from None
                except Exception as error:
                    batch = describe(error)
                if isinstance(batch, Batch) and batch.more:
                    waiting.appendleft((found, batch.state, batch.secrets))
                yield found, batch

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def _attempt(found: Found, state: Mapping[str, Any], secrets: _Secrets) -> Batch | str:
    try:
        batch = prepare(found, state, secrets)
    except Exception as error:
        return describe(error)
    if batch.more and batch.state["cursor"] == state.get("cursor"):
        return "its source promises more but does not move on"
    return batch


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    from multiprocessing import parent_process
    from threading import Thread

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    gc.set_threshold(100_000)  # Parsing makes many objects and no cycles.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()
