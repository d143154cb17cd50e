"""What each session was handed, as references. Transcripts' copies of it are never indexed."""

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from attrs import frozen

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import ReadOnlyError, is_denied
from hippo_core.stored_data import SessionFiles

DELIVERED = SessionFiles("delivered", "1")
COMPACTION, TASK = "compaction", "task"
"""The kinds of entry that only mark an event. The second is the first prompt with a subject."""
_MAX_FILE_BYTES = 256 * 1024
_MAX_FILES = 5000


@frozen
class Delivered:
    """One part of a context."""

    at: datetime
    by: str
    """`session-start`, `prompt`, `file-touch`, `context` or `tool`."""
    kind: str
    ref: str
    tokens: int
    keys: Sequence[str] = ()
    """Ids and checksums that stand for what it said."""


def record_delivery(app: Hippo, session: str, given: Sequence[Delivered]) -> None:
    """Append the parts of one context. An agent waits: no lock and no sync."""
    if not given:
        return
    file, parts = DELIVERED.of(app, session), [(p.kind, p.ref, p.tokens, p.keys) for p in given]
    line = json.dumps({"at": clock.format_time(given[0].at), "by": given[0].by, "parts": parts})
    try:
        app.make_home()
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with file.open("ab") as out:
            if (size := out.tell()) + len(line) < _MAX_FILE_BYTES:
                # The line end comes first, so that a torn line cannot spoil the next.
                out.write(f"\n{line}".encode())
        # Names are hashes, so one new session in sixteen pays for the tidying.
        if not size and file.name[0] == "0":
            _keep_newest(file.parent)
    except ReadOnlyError:
        return
    except OSError as error:
        if not is_denied(error):
            app.warn(f"cannot record the context in {file.parent}: {error.strerror}")


def deliveries(app: Hippo, session: str) -> list[Delivered]:
    """What the session was handed on this machine, oldest first."""
    return [part for part in entries(app, session) if part.kind not in (COMPACTION, TASK)]


def entries(app: Hippo, session: str) -> list[Delivered]:
    file = DELIVERED.of(app, session)
    found: list[Delivered] = []
    for line in file.read_bytes().splitlines() if file.exists() else ():
        with suppress(ValueError, LookupError, TypeError):
            entry = json.loads(line)
            at = clock.parse_time(entry["at"])
            found += [Delivered(at, entry["by"], *part) for part in entry["parts"]]
    return found


def since_compaction(given: Sequence[Delivered]) -> Sequence[Delivered]:
    """What the conversation still holds."""
    return given[max((at for at, part in enumerate(given) if part.kind == COMPACTION), default=0) :]


def _keep_newest(folder: Path) -> None:
    if len(files := list(folder.iterdir())) > _MAX_FILES:
        with suppress(FileNotFoundError):
            for file in sorted(files, key=lambda file: file.stat().st_mtime)[:-_MAX_FILES]:
                file.unlink()
