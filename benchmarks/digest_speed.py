"""Times `hippo recall` over 2,000 sessions with digests of three lessons, and without any."""

import json
import random
import sys
import tempfile
import time
from itertools import accumulate, product
from pathlib import Path

from harness import Machine, compare, expect
from hippo_core import clock, records
from hippo_dream.digests.record import Digest, Lesson, Quote, digest_path

_SESSIONS = 2000
_SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprtvz", "aiou")]
_WORDS = ["".join(parts) for parts in product(_SYLLABLES, _SYLLABLES, ["k", "m", "p", "t"])]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))
_QUERY = [_WORDS[rank] for rank in (10, 100, 1000)]
_random = random.Random(1)


def _text(words: int) -> str:
    """Its first words make it English, which is stemmed in one language and not in all."""
    return " ".join(["It is the", *_random.choices(_WORDS, cum_weights=_ZIPF, k=words - 3)])


def _write_history(folder: Path) -> None:
    (folder / "shop").mkdir(parents=True)
    for number in range(_SESSIONS):
        lines = (
            {
                "type": role,
                "uuid": f"{number}-{turn}",
                "sessionId": f"s{number}",
                "cwd": str(folder),
                "timestamp": f"2026-03-14T09:00:0{turn}Z",
                "message": {"role": role, "content": [{"type": "text", "text": _text(40)}]},
            }
            for turn, role in enumerate(["user", "assistant"] * 3)
        )
        text = "".join(json.dumps(line) + "\n" for line in lines)
        (folder / f"shop/s{number}.jsonl").write_text(text)


def _write_digests(root: Path) -> None:
    for number in range(_SESSIONS):
        lessons = (
            Lesson("rule", _text(30), (Quote(n, _text(8)),), clock.now(), 6) for n in range(3)
        )
        digest = Digest(f"s{number}", 6, 0, _text(30), (_text(12),), tuple(lessons))
        file = root / digest_path(digest.session)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(records.dump(digest))
    time.sleep(2)  # A file that has only just changed is read by every search.


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="hippo-bench-") as folder:
        scratch, programs = Path(folder).resolve(), Path(sys.executable).parent
        _write_history(history := scratch / "projects")
        digested, bare = (Machine(scratch / name, programs, history) for name in ("with", "bare"))
        for machine in (digested, bare):
            (machine.root / "shop").mkdir()
            machine.hippo("init", cwd=machine.root / "shop")
            machine.hippo("ingest")
        _write_digests(digested.root / "shop")

        def recall(machine: Machine, *options: str) -> float:
            seconds, output = machine.hippo("recall", *_QUERY, *options, cwd=machine.root / "shop")
            expect(output, "nothing was found")
            return seconds

        print(f"The first search: {recall(digested, '--in', 'digests'):.2f} s")
        timing = compare(lambda _: recall(digested), lambda: recall(bare), runs=15)
        print(f"Later ones: {timing.seconds:.3f} s, and {timing.baseline:.3f} s without digests")


if __name__ == "__main__":
    main()
