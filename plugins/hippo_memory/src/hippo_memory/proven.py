"""Which memories have proved useful enough to be proposed for the notes."""

from collections.abc import Iterator

from hippo_core.text import count
from hippo_dream.hookspecs import Lesson
from hippo_memory.memory import IS_TOOL_OUTPUT
from hippo_memory.store import MemoryStore

_PROVEN = f"""
WHERE status = 'active' AND NOT {IS_TOOL_OUTPUT}
AND retrievals + 2 * good >= 5 AND good >= 2 * bad
AND id NOT IN (
    SELECT first FROM conflicts WHERE kept IS NOT first
    UNION SELECT second FROM conflicts WHERE kept IS NOT second
)
ORDER BY retrievals + 2 * good DESC, number
"""


def lessons(store: MemoryStore) -> Iterator[Lesson]:
    for memory in store.select(_PROVEN):
        if not memory.held_a_secret:
            uses = f"{count(memory.retrievals, 'recall')} and {count(memory.good, 'good outcome')}"
            origin = "human" if memory.reporter == "human" else "agent"
            yield Lesson("memory", memory.id, memory.text, origin, f"The memory has had {uses}.")
