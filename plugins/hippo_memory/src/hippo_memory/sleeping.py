"""`hippo sleep`. A store's changes are planned without a lock, then written in short steps."""

import time
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from typing import NamedTuple

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.text import count
from hippo_core.workspace import Workspace
from hippo_memory import learning
from hippo_memory.consolidation import Plan, has_faded, joined
from hippo_memory.hookspecs import SleepOptions, SleepResult, hippo_sleep_steps
from hippo_memory.memory import Memory
from hippo_memory.places import places_for, store_for
from hippo_memory.store import MemoryStore

_LOCK_SECONDS, _PAUSE_SECONDS = 0.25, 0.025
_WAIT_SECONDS = 120


class _Counts(NamedTuple):
    store: str
    learned: int
    conflicts: int
    merged: int
    archived: int
    active: int

    def __str__(self) -> str:
        line = (
            f"{self.store.capitalize()} memories: {self.learned:,} learned from git, "
            f"{count(self.conflicts, 'new conflict')}, {self.merged:,} merged, "
            f"{self.archived:,} archived, {self.active:,} active."
        )
        return f"{line} See `hippo conflicts`." if self.conflicts else line


def sleep_results(
    app: Hippo, here: Workspace | None, options: SleepOptions, *, learns: bool
) -> Iterator[SleepResult]:
    """The workspace's store, the global one, and then the other plugins' steps."""
    for workspace in places_for(app, here):
        counts = sleep_in(app, workspace, dry_run=options.dry_run, learns=learns)
        is_shown = workspace is here or counts.active or counts.archived
        yield SleepResult([str(counts)] if is_shown else [], counts._asdict())
    if here:
        yield from (step(options) for step in app.plugins.call(hippo_sleep_steps, app, here))


def sleep_in(
    app: Hippo, workspace: Workspace | None, *, dry_run: bool = False, learns: bool = True
) -> _Counts:
    """For the workspace's store or, given None, the global one."""
    store, learned = store_for(app, workspace), []
    with app.lock("sleep", workspace, wait=_WAIT_SECONDS):
        if workspace and learns:
            with app.as_warning():
                learned = learning.unlearned(app, store, workspace.root, days=1) or []
        if not dry_run:
            learning.learn(store, learned)
        return _consolidate(store, [lesson.memory for lesson in learned], dry_run)


def _consolidate(store: MemoryStore, learned: Sequence[Memory], dry_run: bool) -> _Counts:
    now = clock.now()
    memories = [*store.memories("active"), *(learned if dry_run else ())]
    plan = Plan(memories, store.sql("SELECT first, second FROM conflicts"), now)
    if store.exists and not dry_run:
        _in_batches(
            store,
            [
                *(partial(_record, store, now, *conflict) for conflict in plan.conflicts),
                *(partial(_merge, store, *ids) for ids in plan.merges),
                *(partial(_archive, store, now, id) for id in plan.faded),
                partial(store.set_meta, "last_sleep", clock.format_time(now)),
            ],
        )
    merged, archived = len(plan.merges), len(plan.faded)
    active = len(memories) - merged - archived
    return _Counts(store.name, len(learned), len(plan.conflicts), merged, archived, active)


def _in_batches(store: MemoryStore, steps: list[Callable[[], None]]) -> None:
    steps.reverse()
    while steps:
        with store.writing():
            deadline = time.monotonic() + _LOCK_SECONDS
            steps.pop()()
            while steps and time.monotonic() < deadline:
                steps.pop()()
        if steps:
            # SQLite has no queue: a writer that waits gets in only if it finds the lock free.
            time.sleep(_PAUSE_SECONDS)


# Each step reads its memories anew, since they may have been used or forgotten since the plan.
def _active(store: MemoryStore, *ids: str) -> list[Memory]:
    found = (memory for id in ids for memory in store.select("WHERE id = ?", id))
    return [memory for memory in found if memory.status == "active"]


def _record(store: MemoryStore, now: datetime, first: str, second: str, reason: str) -> None:
    if len(_active(store, first, second)) == 2:
        insert = "INSERT OR IGNORE INTO conflicts(first, second, reason, at) VALUES (?, ?, ?, ?)"
        store.sql(insert, first, second, reason, clock.format_time(now))


def _merge(store: MemoryStore, *ids: str) -> None:
    if len(found := _active(store, *ids)) == 2:
        keeper, other = found
        store.update(joined(keeper, other))
        store.update(other._replace(status="merged", merged_into=keeper.id))
        store.sql("UPDATE memories SET merged_into = ? WHERE merged_into = ?", *ids)


def _archive(store: MemoryStore, now: datetime, id: str) -> None:
    for memory in _active(store, id):
        if has_faded(memory, now):
            store.update(memory._replace(status="archived"))
