"""Lists what the redactor takes for a secret in real history, so that it can be judged.

    python benchmarks/false_alarms.py FOLDER...

Each FOLDER holds one agent's transcripts, as `transcript_roots` would. The output shows the values.
"""

import argparse
import json
import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from hippo_core.app import Hippo
from hippo_core.history import discover
from hippo_core.redaction.finding import spans_in
from hippo_core.redaction.neighbours import Neighbours
from hippo_core.redaction.overwriting import NO_SECRETS

_CONTEXT_BYTES = 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    roots = [str(folder.resolve()) for folder in parser.parse_args().folders]
    turns, size, first_places = 0, 0, {}
    with TemporaryDirectory() as home:
        os.environ.update(HOME=home, HIPPO_HOME=home)
        Path(home, "config.toml").write_text(f"transcript_roots = {json.dumps(roots)}\n")
        for data, answers in _texts(Hippo()):
            turns, size = turns + 1, size + len(data)
            for span in spans_in(data):
                if span.kind not in NO_SECRETS:
                    before = data[max(0, span.start - _CONTEXT_BYTES) : span.start]
                    first_places.setdefault(data[span.start : span.end], (span.kind, before))
            for answer, kind in answers.items():
                first_places.setdefault(answer.encode(), (kind, b"(asked for by an earlier turn)"))
    for value, (kind, before) in first_places.items():
        lead, shown = (part.decode(errors="replace") for part in (before, value[:60]))
        print(f"{kind:14} {lead!r:>70} {shown!r}")
    print(f"{len(first_places)} distinct values in {turns:,} turns of {size / 1e6:.0f} MB")


def _texts(app: Hippo) -> Iterator[tuple[bytes, dict[str, str]]]:
    for found in discover(app):
        cursor, more, neighbours = None, True, Neighbours()
        while more:
            chunk = found.source.read(found.transcript, cursor)
            cursor, more = chunk.cursor, chunk.more
            for entry in chunk.entries:
                answers = neighbours.answers(entry.role, entry.origin, entry.call_id, entry.text)
                yield entry.text.replace("\0", "\ufffd").encode(errors="replace"), answers


if __name__ == "__main__":
    main()
