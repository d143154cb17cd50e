"""What code refuses before any reviewer is asked."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from attrs import evolve

from hippo_core.gate.changes import Change, RefusedError
from hippo_core.gate.flags import is_flag
from hippo_core.gate.ledger import Piece
from hippo_core.gate.outline import GENERATED, same_title, title_of
from hippo_core.gate.splicing import without_bom
from hippo_core.redaction import hidden_characters, redact
from hippo_core.review import Exhibit
from hippo_core.text import cr_as_lf, squash

_MAX_NEW_CHARACTERS = 64_000
_SHORT_LINE = 120
_MAX_HEADING = 200
_URL = re.compile(
    r"""(?:\b[a-z][a-z0-9+.-]{0,20}://|\bwww\.|(?<=[("'<])//)[^\s<>()\[\]"'`]+""", re.I
)
_FRONT_MATTER = re.compile(r"\A\s*---.*?\n(?:---|\.\.\.)[ \t]*\r?$", re.S | re.M)
# A reference to a sealed value, and the brace that ends an inline YAML mapping.
_NO_URL = re.compile(r"\bsecret://[\w.-]+/[\w.-]+|\}(?!\S)")


def tidied(change: Change) -> Change:
    """The change with plain line ends; the note's own are restored when it is spliced in."""
    old, new = (text.replace("\r\n", "\n") for text in (change.old, change.new))
    if change.kind == "append":
        new = new.lstrip("\n").rstrip()
    return change if change.kind == "create" else evolve(change, old=old, new=new)


def check_shape(change: Change, note: str | None, *, is_document: bool = False) -> None:
    if (note is None) != (change.kind == "create"):
        fault = "is gone" if note is None else "exists already"
        raise RefusedError(f"the note {fault}", plainly=f"{change.note} {fault}")
    if len(change.new) > _MAX_NEW_CHARACTERS:
        raise RefusedError(f"`new` is over {_MAX_NEW_CHARACTERS:,} characters")
    if change.heading and not (
        0 < len(title_of(change.heading)) <= _MAX_HEADING and "\n" not in change.heading
    ):
        raise RefusedError(f"`heading` must be one line of up to {_MAX_HEADING} characters")
    if change.kind == "replace":
        if not change.moves_to:
            _check_replacement(change, note or "", is_document)
    elif change.old.strip():
        raise RefusedError("only a replace may have `old`")
    elif squash(change.new) in squash(note or ""):
        raise RefusedError("the note already says this" if change.new else "`new` is empty")


def _check_replacement(change: Change, note: str, is_document: bool) -> None:
    if change.old == change.new:
        raise RefusedError("`old` and `new` are the same")
    if change.everywhere and not all(
        name and name == name.strip() and "\n" not in name for name in (change.old, change.new)
    ):
        raise RefusedError("to replace everywhere, `old` and `new` must each be a name")
    if is_flag(change.old, change.new):
        return
    # An extension still finds its `old` once it is made, and could be made again and again.
    if not change.everywhere and change.old in change.new and squash(change.new) in squash(note):
        raise RefusedError("the note already says this")
    old, whole = len(squash(change.old)), len(squash(note))
    # In a note of a heading and one sentence, correcting that sentence is fair.
    corrects_a_line = (
        "\n" not in change.old.strip()
        and old < min(_SHORT_LINE, whole)
        and 2 * len(squash(change.new)) >= old
    )
    # A stale section may be most of a short document, and a person sees it go.
    is_most = old >= whole if is_document else 2 * old > whole
    if is_most and not corrects_a_line:
        raise RefusedError(
            "`old` is most of the note", plainly=f"it would now replace most of {change.note}"
        )


def check_name_is_free(path: str, notes: Iterable[str]) -> None:
    """Some disks cannot tell names apart by case or accents' form, and no link can."""
    new = path.split("/")
    for note in notes:
        parts = note.split("/")
        differing = next(((a, b) for a, b in zip(new, parts, strict=False) if a != b), None)
        one, other = map(_folded, differing or ("", ""))
        if one == other or _folded(new[-1]) == _folded(parts[-1]):
            raise RefusedError(f"its name clashes with {note}")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def check_evidence(change: Change, exhibits: Sequence[Exhibit]) -> None:
    if not exhibits:
        raise RefusedError("it cites no evidence")
    rewords = change.kind == "replace" and not change.moves_to
    if rewords and not any(exhibit.quote for exhibit in exhibits):
        raise RefusedError("a replace must quote its evidence")


def check_wording(change: Change, note: str, after: str, exhibits: Sequence[Exhibit]) -> None:
    """Judged on the resulting note too, since a replacement can complete a secret or an address."""
    _check_characters(change, note, after)
    _check_urls(note, after, exhibits)


def _check_characters(change: Change, note: str, after: str) -> None:
    note, after = cr_as_lf(note), cr_as_lf(after)
    texts = (change.old, change.new, change.heading)
    if any(map(_secrets, texts)) or _secrets(after) > _secrets(note):
        raise RefusedError("it holds a secret, an email address or encoded data")
    new = f"{change.heading}\n{change.new}" if change.heading else change.new
    if "\r" in new or next(hidden_characters(new), None) is not None:
        raise RefusedError("`new` holds a character that a reader cannot see")


def _check_urls(note: str, after: str, exhibits: Sequence[Exhibit]) -> None:
    known = _urls([note, *(exhibit.text for exhibit in exhibits)])
    if unknown := _urls([after]) - known:
        raise RefusedError(f"neither the evidence nor the note has the URL {min(unknown)}")


def check_generated(note: str, after: str) -> None:
    """A plugin generates regions from the front matter, so both are that plugin's to change."""
    note, after = cr_as_lf(note), cr_as_lf(after)
    regions = GENERATED.findall(note)
    if regions != GENERATED.findall(after) or (
        regions
        and _FRONT_MATTER.findall(without_bom(note)) != _FRONT_MATTER.findall(without_bom(after))
    ):
        raise RefusedError("it changes a generated region, or the front matter behind one")


def check_maintained(
    change: Change, note: str, after: str, exhibits: Sequence[Exhibit], *, by_model: bool
) -> None:
    """The rules for a plugin's own files, which may change mostly and refer to sealed values."""
    if len(change.new) > _MAX_NEW_CHARACTERS:
        raise RefusedError(f"it adds over {_MAX_NEW_CHARACTERS:,} characters to {change.note}")
    _check_characters(change, note, after)
    if by_model:
        _check_urls(_NO_URL.sub(" ", note), _NO_URL.sub(" ", after), exhibits)


def _secrets(text: str) -> int:
    redacted = redact(text)
    return (
        0 if redacted == text else max(1, redacted.count("[redacted:") - text.count("[redacted:"))
    )


def _urls(texts: Iterable[str]) -> set[str]:
    return {url.rstrip(".,;:!?*_/") for text in texts for url in _URL.findall(text)}


def repeats(edit: Piece, earlier: Piece) -> bool:
    """Whether the edit makes the earlier one again, however it is wrapped or framed."""
    old, new, old_before, new_before = (
        squash(text).casefold() for text in (edit.old, edit.new, earlier.old, earlier.new)
    )
    if edit.kind != earlier.kind:
        return False
    if edit.kind == "create" and edit.heading and earlier.heading:
        return True
    if edit.kind != "replace":
        return new_before in new
    if "move" in (edit.edit, earlier.edit):
        return edit.edit == earlier.edit and same_title(edit.heading, earlier.heading)
    if is_flag(edit.old, edit.new) and is_flag(earlier.old, earlier.new):
        return old in old_before or old_before in old
    if old_before in old:
        return new in (old.replace(old_before, new_before, times) for times in (1, -1))
    return old in old_before and new_before in (
        old_before.replace(old, new, times) for times in (1, -1)
    )
