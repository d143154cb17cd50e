"""How `sleep` grows with the number of memories."""

import json
import random
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import accumulate

from harness import Machine, Timing, expect
from rows import Row, timed


def sleep(machine: Machine) -> Iterator[Row]:
    chance = random.Random(1)
    words = ["".join(chance.choices("bcdfghklmnprtaiou", k=7)) for _ in range(20_000)]
    zipf = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    kinds: dict[str, Callable[[int], str]] = {
        "varied": lambda _: " ".join(chance.choices(words, cum_weights=zipf, k=10)),
        "alike": lambda number: f"The nightly export wrote {number} rows to the bucket",
    }
    for kind, text in kinds.items():
        timing = Timing(*(_first_sleep(machine, kind, size, text) for size in (100_000, 10_000)))
        yield timed(f"`sleep`, 100,000 {kind} memories", timing, 13, "10,000")


def _first_sleep(machine: Machine, kind: str, size: int, text: Callable[[int], str]) -> float:
    """The memories' ages are spread over 33 days, so that some have faded."""
    root = machine.root / f"sleep-{kind}-{size}"
    root.mkdir()
    now = datetime.now(UTC)
    records: list[dict[str, object]] = [{"format": "hippo-memories", "version": 1}]
    for number in range(size):
        at = (now - timedelta(days=33 * number / size)).isoformat()
        records.append(
            {"id": f"mem_{number:012x}", "text": text(number), "created": at, "last_used": at}
            | {"half_life_days": 7, "tags": [], "pinned": False, "confidence": "verified"}
            | {"reporter": "cli", "source": "remember", "status": "active"}
            | {"retrievals": 0, "good": 0, "bad": 0}
        )
    (root / "export.jsonl").write_text("\n".join(map(json.dumps, records)))
    machine.hippo("init", cwd=root)
    machine.hippo("import", "export.jsonl", cwd=root)
    seconds, output = machine.hippo("sleep", "--json", cwd=root)
    expect(json.loads(output.splitlines()[0])["archived"], f"sleep archived nothing: {output}")
    return seconds
