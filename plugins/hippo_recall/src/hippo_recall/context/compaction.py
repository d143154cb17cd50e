"""What a session gets back when its conversation has been replaced by a summary."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from hippo_core.app import Hippo
from hippo_core.history import all_erased
from hippo_core.notes import read_document, read_note
from hippo_core.redaction import redact
from hippo_core.steering import rules_and_corrections
from hippo_recall.context.given import key_of
from hippo_recall.context.parts import Part
from hippo_recall.context.passages import item_part, with_keys
from hippo_recall.context.situation import Situation
from hippo_recall.context.stale import with_marks
from hippo_recall.context.telling import told
from hippo_recall.deliveries import Delivered

_HEADING = (
    "Earlier in this session the person said this. Where two remarks differ, the later holds."
)
_ABOVE_MATCHES = 1000


def remark_parts(app: Hippo, said: Sequence[str]) -> list[Part]:
    """Where not all fit, the latest stay."""
    # The agent's transcript still has what was forgotten, and half a secret is not recognised.
    erased, steering = all_erased(app), (text for text in said if rules_and_corrections([text]))
    remarks = rules_and_corrections(redact(erased.clean(text)) for text in steering)
    return [
        Part("remark", key_of(text), f"- {text}", _HEADING, strength=_ABOVE_MATCHES + at)
        for at, text in enumerate(remarks)
    ]


def given_again(situation: Situation, given: Sequence[Delivered]) -> list[Part]:
    """From where each part came, so that nothing returns that was corrected or erased since."""
    order = {key: at for at, part in enumerate(given) for key in part.keys}
    parts = [*_passages(situation, given)]
    for offered in situation.offered:
        parts += map(item_part, offered.by_id({part.ref for part in given}))
    with situation.app.as_warning():
        firsts = {part.keys[0] for part in given if part.kind in ("turn", "lesson") and part.keys}
        parts += told(situation, situation.trail.named(firsts))
    parts = [part._replace(strength=order.get(part.keys[0], 0)) for part in parts]
    return with_marks(situation, parts)


def _passages(situation: Situation, given: Sequence[Delivered]) -> Iterator[Part]:
    workspace, keys = situation.workspace, defaultdict[tuple[str, str], set[str]](set)
    assert workspace is not None
    for part in given:
        if part.kind in ("note", "document"):
            keys[part.kind, part.ref].update(part.keys)
    for kind, path in keys:
        with situation.app.as_warning():
            if note := (read_note if kind == "note" else read_document)(workspace, path):
                yield from with_keys(workspace, kind, note, keys[kind, path])
