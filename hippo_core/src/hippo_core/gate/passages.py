"""Shows a reviewer a note: the changed places as they would read, and enough of the rest."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from hippo_core.gate.drafting import Draft
from hippo_core.gate.outline import Heading, headings
from hippo_core.gate.splicing import plain
from hippo_core.redaction import redact
from hippo_core.review import Edit, Passage
from hippo_core.text import around, clip

_WHOLE_NOTE = 5000
_OPENING_CHARACTERS, _OUTLINE_CHARACTERS, _NEARBY_CHARACTERS = 600, 900, 1500
_CONTEXT_LINES, _CONTEXT_CHARACTERS = 2, 300


def edit_of(draft: Draft, alike: Sequence[Passage]) -> Edit:
    change = draft.change
    before, after = (plain(redact(text)) for text in (draft.before or "", draft.after))
    if change.kind == "create":
        return Edit(change.note, change.kind, change.old, after, "")
    excerpt = _excerpt(before, after, [p for p in alike if p.note == change.note])
    afterwards = list(_afterwards(change.note, before.split("\n"), after.split("\n")))
    return Edit(change.note, change.kind, change.old, change.new, excerpt, afterwards)


def changed_words(draft: Draft) -> str:
    """The whole lines that come and go, since `new` may be no more than a number."""
    old, new = (plain(redact(text)).split("\n") for text in (draft.before or "", draft.after))
    kept = {*old} & {*new}
    return "\n".join(line for line in (*new, *old) if line not in kept)


def _afterwards(path: str, old: Sequence[str], new: Sequence[str]) -> Iterator[Passage]:
    outline = headings("\n".join(new))
    for place in SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT_LINES):
        shown = [
            clip(line, _CONTEXT_CHARACTERS) if action == "equal" else line
            for action, _, _, start, end in place
            for line in new[start:end]
        ]
        _, _, _, start, end = next(step for step in place if step[0] != "equal")
        first = next((at for at in range(start, end) if new[at].strip()), start - 1)
        position = sum(len(line) + 1 for line in new[: max(first, 0)])
        yield Passage(path, _under(outline, position), "\n".join(shown).strip("\n"))


def _under(outline: Sequence[Heading], position: int) -> str:
    trail: dict[int, str] = {}
    for heading in (heading for heading in outline if heading.start <= position):
        trail = {level: title for level, title in trail.items() if level < heading.level}
        trail[heading.level] = heading.title
    return " > ".join(trail.values())


def _excerpt(before: str, after: str, alike: Sequence[Passage]) -> str:
    if len(before) <= _WHOLE_NOTE:
        return before
    differing = (at for at, (a, b) in enumerate(zip(before, after, strict=False)) if a != b)
    opening = around(before, 0, _OPENING_CHARACTERS)
    nearby = around(before, next(differing, len(before)), _NEARBY_CHARACTERS)
    titles = (f"{'#' * heading.level} {heading.title}" for heading in headings(before))
    outline = clip("\n".join(titles), _OUTLINE_CHARACTERS)
    seen = " ".join(f"{opening} {nearby}".split())
    return "\n\n".join(
        [
            f"[A long note, in excerpts. Its opening:]\n{opening}",
            f"[Its headings:]\n{outline}",
            f"[Around the change:]\n{nearby}",
            *(
                f"[On the same subject, under {passage.heading or 'no heading'}:]\n{passage.text}"
                for passage in alike
                if " ".join(passage.text.split()) not in seen
            ),
        ]
    )
