"""Builds the prompt of a reading call, and the like request that a pass's prompt can carry."""

from collections.abc import Sequence

from hippo_core.models import Request
from hippo_core.prompting import untrusted
from hippo_dream.reading.mark import READING
from hippo_dream.reading.parts import Part
from hippo_dream.reading.reply import DIGEST_SCHEMA
from hippo_dream.selection import best_matches
from hippo_dream.shipped import persona
from hippo_dream.wave import Wave

SUBJECTS_SHARE = 0.15


def reading_request(wave: Wave, parts: Sequence[Part], budget: int) -> Request:
    sessions = "\n".join(part.text for part in parts)
    blocks = (
        f"{READING}. Read each session below to its end, and write down what it taught.",
        subjects(wave, sessions, budget),
        f"## The sessions\n\n{untrusted('sessions', sessions)}",
        persona("digest.md").strip(),
        "Reply with one JSON array of digests and nothing else. `[]` means that none of these "
        "sessions has anything to record.",
    )
    schema = {"type": "array", "items": DIGEST_SCHEMA}
    return Request(persona("reader.md"), "\n\n".join(blocks) + "\n", schema)


def subjects(wave: Wave, topic: str, budget: int) -> str:
    """The notes' titles and descriptions; of too many, those nearest to the topic."""
    workspace = wave.window.workspace
    unlisted = (*wave.catch_alls, workspace.settings.log_path)
    paths = (path for path in workspace.note_paths() if path not in unlisted)
    rows = list(filter(None, map(wave.window.subject_of, paths)))
    chosen = best_matches(rows, topic, int(budget * SUBJECTS_SHARE))
    return f"## The subjects of the team's notes\n\n{untrusted('subjects', chr(10).join(chosen))}"
