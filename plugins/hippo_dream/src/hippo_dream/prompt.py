"""Builds a pass's prompt."""

from collections.abc import Sequence
from typing import NamedTuple

from hippo_core.gate import Ledger
from hippo_core.models import Request
from hippo_core.prompting import json_lines, untrusted
from hippo_core.text import count
from hippo_dream import inputs, selection
from hippo_dream.news import News
from hippo_dream.passes import PLACEHOLDER, Pass
from hippo_dream.planning import NOTES_SHARE, Share, Task
from hippo_dream.reading.parts import Part, next_part
from hippo_dream.reading.prompt import subjects
from hippo_dream.reading.reply import DIGEST_SCHEMA
from hippo_dream.reply import REPLY_SCHEMA, reply_format
from hippo_dream.shipped import persona
from hippo_dream.wave import Wave
from hippo_dream.window import SessionSoFar

_LATER_SHARE, _REVERTS_SHARE = 0.1, 0.15
# For tools' output and other sessions' turns, which core's passes can do without.
_EXTRAS_SHARE = 0.3

_LATER = """\
## What later sessions learned

These lessons are newer than some of the sessions above, and are no evidence to cite. Add nothing \
that they overturn, and correct nothing that they bear out."""
_MAY_START_A_NOTE = """\
The note above is the catch-all. If one of its subjects would have eight or more items and has no \
note yet, start one: put the `create` first in your reply, and add the new items to that note."""
_DIGESTS_TOO = """\
## Also write down what these sessions taught

Nobody else reads them, so put a digest of each into the same array as your proposals. Their turns \
are above, where a turn's number is its `ordinal`, or else here. """
_WHERE_LESSONS_GO = {
    "consolidate": "A lesson whose first note is not the one above goes to that note in a later "
    "call: do not propose it here.",
    "verify": "A later call adds the lessons to the notes: propose only corrections here.",
}


class Prompt(NamedTuple):
    request: Request
    size: int
    """Of its data."""
    omissions: list[str]
    to_digest: Sequence[Part]
    read: dict[str, int]
    """Of the task's `reading`, those that it does show, each with its turns."""


def build_prompt(wave: Wave, ledger: Ledger, task: Task, news: News) -> Prompt:
    pass_ = task.job.pass_
    notes, shares, topic, _, extras = news
    room = int(task.budget * NOTES_SHARE / len(notes))
    shown = {note.path: inputs.shown_note(note, room, topic) for note in notes}
    omissions = [f"parts of {path}" for path, note in shown.items() if not note.is_whole]
    data = {
        "sessions": json_lines(inputs.session_rows(wave, shares)),
        "notes": "\n\n".join(note.text for note in shown.values()),
        "human_confirmed": inputs.reverts(ledger, notes, topic, int(task.budget * _REVERTS_SHARE)),
    }
    data = {name: text for name, text in data.items() if name in pass_.reads}
    rows: selection.Rows = {}
    if "turns" in pass_.reads:
        rows = _turns(wave, task, news, task.budget - _size(*data.values()))
        data["turns"] = inputs.turns_text(rows)
        if not pass_.is_core and (left_out := len(set(extras) - rows.keys())):
            omissions.append(f"{left_out:,} of {count(len({*extras, *rows}), 'turn')}")
    to_digest = [_part(wave, task, session) for session in task.reading if pass_.can_digest]
    closing = _closing(wave, task, shares, topic, to_digest) if pass_.is_core else []
    items = {"anyOf": [REPLY_SCHEMA["items"], DIGEST_SCHEMA]}
    schema = {"type": "array", "items": items} if to_digest else REPLY_SCHEMA
    request = Request(persona("proposer.md"), _fill(wave, pass_, data, closing, to_digest), schema)
    read = {
        share.session.id: share.reaches.turns
        for share in shares
        if share.session in task.reading and all(line.turn in rows for line in share.lines)
    } | {part.session.id: part.turns for part in to_digest}
    size = _size(*data.values(), *(part.text for part in to_digest))
    return Prompt(request, size, omissions, to_digest, read)


def _turns(wave: Wave, task: Task, news: News, room: int) -> selection.Rows:
    _, shares, _, claims, extras = news
    rows = {turn: row for s in shares for turn, row in inputs.required_rows(wave, s).items()}
    left = room - _size(*rows.values())
    if task.job.pass_.is_core:
        left = min(left, int(task.budget * _EXTRAS_SHARE))
    elif left < 0:
        # A pack's budget may be smaller than core's.
        return selection.select_turns(extras, claims, max(room, task.budget // 4))
    # A tool's turn may take the place of its short line.
    more = [turn for turn in extras if not (turn.is_prose and turn in rows)]
    return rows | selection.select_turns(more, claims, left)


def _part(wave: Wave, task: Task, session: SessionSoFar) -> Part:
    """It needs no text of its own if its turns are the pass's too."""
    if any(share.session is session for share in task.shares):
        return Part(session, wave.unread(session), session.progress.turns)
    return next_part(wave, session, task.budget)


def _closing(
    wave: Wave, task: Task, shares: Sequence[Share], topic: str, to_digest: Sequence[Part]
) -> list[str]:
    """What core's passes get beside their inputs, so that an edited prompt needs no new ones."""
    blocks = []
    if later := inputs.later_lessons(wave, shares, topic, int(task.budget * _LATER_SHARE)):
        blocks += [_LATER, untrusted("later", later)]
    adds_to_catch_all = task.job.pass_.name == "consolidate" and wave.catch_all in task.marks
    if to_digest or adds_to_catch_all:
        blocks.append(subjects(wave, topic, task.budget))
    if adds_to_catch_all:
        # Lessons that are already bound for the catch-all would start the subject there again.
        blocks.append(_MAY_START_A_NOTE if task.is_last else "Start no new note in this call.")
    return blocks


def _fill(
    wave: Wave, pass_: Pass, data: dict[str, str], closing: list[str], to_digest: Sequence[Part]
) -> str:
    blocks = {name: untrusted(name, text) for name, text in data.items()}
    # One sweep, so that a placeholder inside the data stays text.
    body = PLACEHOLDER.sub(lambda found: f"\n{blocks[found[1]]}\n", pass_.prompt).strip()
    opening = (
        f"This is the pass `{pass_.name}`. Today is {wave.window.until.astimezone():%Y-%m-%d}."
    )
    pieces = [opening, body, *closing, reply_format(pass_)]
    if to_digest:
        listed = (part.text or json_lines([{"session": part.session.id}]) for part in to_digest)
        pieces += [
            _DIGESTS_TOO + _WHERE_LESSONS_GO[pass_.name],
            untrusted("unread", "\n".join(listed)),
            persona("digest.md").strip(),
        ]
    return "\n\n".join(pieces) + "\n"


def _size(*texts: str) -> int:
    return sum(len(text.encode()) + 1 for text in texts)
