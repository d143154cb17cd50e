"""Copies a workspace's memories to the global store, if they are likely to hold elsewhere."""

from pathlib import Path
from typing import NamedTuple

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.redaction import redact
from hippo_core.text import count, one_line
from hippo_core.workspace import Workspace
from hippo_memory.memory import Memory
from hippo_memory.places import store_for, stores_for
from hippo_memory.remembering import draft
from hippo_memory.store import MemoryStore, locate

_ON_REQUEST, _AUTOMATIC = 0.3, 0.6
_SOURCE = "shared:"
_PORTABLE = """error platform windows encoding python shell powershell quant backtest pattern rule
gotcha sub-agent review best-practice"""
_LOCAL = "file-path config deploy cron url auth field-names column-names api-key endpoint"
_TAG_SCORES = dict.fromkeys(_PORTABLE.split(), 0.1) | dict.fromkeys(_LOCAL.split(), -0.15)


class Peer(NamedTuple):
    project: str
    memories: int
    latest: str

    def __str__(self) -> str:
        when = clock.age(clock.parse_time(self.latest))
        return f"{Path(self.project).name}: {self.memories} shared, last {when} ({self.project})"


def transfer_score(memory: Memory) -> float:
    score = 0.5 + sum(_TAG_SCORES.get(tag, 0) for tag in memory.tags)
    if memory.retrievals >= 3:
        score += 0.1
    if memory.pinned:
        score += 0.1
    if memory.is_error or "critical" in memory.tags:
        score += 0.05
    return round(min(1.0, max(0.0, score)), 2)


def share_one(app: Hippo, workspace: Workspace, id: str, *, force: bool) -> str:
    stores = stores_for(app, workspace)
    store, memory = locate(stores, id)
    if store.is_global:
        return f"{memory.id} is global already."
    if memory.is_tool_output:
        raise HippoError(
            f"{memory.id} is a tool's output, so it is never shared; "
            "remember the lesson in your own words"
        )
    if _is_private(memory):
        raise HippoError(
            f"{memory.id} held a secret, so it is never shared; remember the lesson without it"
        )
    if (score := transfer_score(memory)) < _ON_REQUEST and not force:
        raise HippoError(
            f"{memory.id} seems to hold only here (transfer score {score:.2f}, "
            f"below {_ON_REQUEST}); --force shares it anyway"
        )
    copy, is_new = _copy(memory, stores[-1], app.project(workspace.root))
    return _shared(memory, copy) if is_new else f"{memory.id} is global already, as {copy.id}."


def share_portable(app: Hippo, workspace: Workspace) -> str:
    shared, project = store_for(app, None), app.project(workspace.root)
    portable = [
        memory
        for memory in store_for(app, workspace).memories("active")
        if not memory.is_tool_output
        and transfer_score(memory) >= _AUTOMATIC
        and not shared.with_text(memory.text)
    ]
    public = [memory for memory in portable if not _is_private(memory)]
    lines = [_shared(memory, _copy(memory, shared, project)[0]) for memory in public]
    if private := len(portable) - len(public):
        lines.append(f"Kept back {count(private, 'text')} that held a secret.")
    return "\n".join(lines) or f"Nothing new has a transfer score of {_AUTOMATIC} or more."


def peers(app: Hippo) -> list[Peer]:
    """The projects that have shared memories, those with most first."""
    found: dict[str, list[Memory]] = {}
    for memory in store_for(app, None).select("WHERE source GLOB ?", f"{_SOURCE}*"):
        found.setdefault(memory.source.removeprefix(_SOURCE), []).append(memory)
    listed = (
        Peer(project, len(shared), clock.format_time(max(memory.created for memory in shared)))
        for project, shared in found.items()
    )
    return sorted(listed, key=lambda peer: (-peer.memories, peer.project))


def _is_private(memory: Memory) -> bool:
    # The redactor may know more than it did when the memory was made.
    return memory.held_a_secret or redact(memory.text) != memory.text


def _copy(memory: Memory, shared: MemoryStore, project: str) -> tuple[Memory, bool]:
    """The global memory with this text, and whether it is new."""
    with shared.writing():
        if existing := shared.with_text(memory.text):
            shared.update(existing.used(clock.now()))
            return existing, False
        copy = draft(
            memory.text,
            tags=memory.tags,
            pinned=memory.pinned,
            confidence=memory.confidence,
            reporter=memory.reporter,
            source=f"{_SOURCE}{project}",
        )._replace(half_life_days=memory.half_life_days)
        shared.add(copy)
    return copy, True


def _shared(memory: Memory, copy: Memory) -> str:
    score = f"transfer score {transfer_score(memory):.2f}"
    return f"Shared [{copy.id}] from {memory.id}, {score}: {one_line(memory.text, 60)}"
