"""How a memory and a store are put into words and JSON."""

from datetime import datetime

from hippo_core import clock
from hippo_core.text import count
from hippo_memory.memory import AT_RISK, FADED, Memory
from hippo_memory.store import MemoryStore


def as_json(store: MemoryStore, memory: Memory, now: datetime) -> dict[str, object]:
    return memory._asdict() | {
        "strength": round(memory.strength(now), 4),
        "store": store.name,
        "tool_output": memory.is_tool_output,
    }


def facts(store: MemoryStore, memory: Memory, now: datetime) -> str:
    words = (
        "tool output" if memory.is_tool_output else None,
        memory.standing(now),
        "global" if store.is_global else None,
        memory.status if memory.status != "active" else None,
        "pinned" if memory.pinned else f"strength {memory.strength(now):.0%}",
        clock.age(memory.created),
        f"tags: {' '.join(memory.tags)}" if memory.tags else None,
    )
    return ", ".join(filter(None, words))


def explanation(store: MemoryStore, memory: Memory, now: datetime) -> list[tuple[str, str]]:
    """Where a memory came from, and each step to its strength."""
    idle, half_life = memory.idle_days(now), memory.half_life_days * memory.reward
    product = f"{memory.decay(now):.2f} for decay x {memory.practice:.2f} for recalls, at most 1"
    left = memory.days_to_fade - idle
    fading = f"in {count(round(left), 'day')}, unless it is used" if left > 0 else "already"
    into = f" into {memory.merged_into}" if memory.merged_into else ""
    return [
        ("id", memory.id),
        ("status", f"{memory.status}{into}, in the {store.name} store"),
        ("confidence", memory.standing(now)),
        ("tags", " ".join(memory.tags) or "none"),
        ("created", f"{clock.local_time(memory.created)} by {memory.reporter} ({memory.source})"),
        ("last used", f"{clock.local_time(memory.last_used)}, {idle:.1f} days ago"),
        ("recalls", str(memory.retrievals)),
        ("outcomes", f"{memory.good} good, {memory.bad} bad"),
        ("half-life", f"{memory.half_life_days:g} days x {memory.reward:.2f} for outcomes"),
        ("decay", f"{memory.decay(now):.2f} = 0.5 ^ ({idle:.1f} days / {half_life:.1f} days)"),
        ("strength", f"{memory.strength(now):.2f} = {'pinned' if memory.pinned else product}"),
        ("fades", "never" if memory.pinned else f"{fading} (below {FADED})"),
    ]


def health(store: MemoryStore, now: datetime) -> dict[str, object]:
    from hippo_memory.conflicts import open_conflicts

    active = store.memories("active")
    strengths = [memory.strength(now) for memory in active]
    statuses = dict(store.sql("SELECT status, count(*) FROM memories GROUP BY status"))
    return {
        "store": store.name,
        "path": str(store.path),
        **{status: statuses.get(status, 0) for status in ("active", "archived", "merged")},
        "pinned": sum(memory.pinned for memory in active),
        "errors": sum(memory.is_error for memory in active),
        "at_risk": sum(strength < AT_RISK for strength in strengths),
        "mean_strength": round(sum(strengths) / len(active), 2) if active else None,
        "conflicts": len(open_conflicts([store])),
        "last_sleep": store.meta("last_sleep"),
    }


def health_text(store: MemoryStore, now: datetime) -> str:
    found = health(store, now)
    heading = f"{store.name.capitalize()} memories ({store.path})"
    if not store.exists:
        return f"{heading}\n  none yet"
    slept = clock.age(clock.parse_time(str(found["last_sleep"]))) if found["last_sleep"] else None
    return (
        "{heading}\n"
        "  active: {active}, archived: {archived}, merged: {merged}\n"
        "  pinned: {pinned}, errors: {errors}, at risk: {at_risk}, mean strength: {mean}\n"
        "  open conflicts: {conflicts}, last sleep: {slept}"
    ).format(**found, heading=heading, mean=found["mean_strength"] or 0, slept=slept or "never")
