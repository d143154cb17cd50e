"""The blocks of a note, without what is silenced or hidden, and which are of the past."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hippo_core.lazy import regex
from hippo_core.notes import Note, lines
from hippo_drift.markdown.tense import introduces_the_past, is_heading_of_the_past, turn_in_code

CODE_SPAN = regex(r"(?<![`\\])(`++)(.+?)(?<!`)\1(?!`)")
_IGNORE = regex(
    r"(?:<!--|\{/\*|%%|#|//)\s*hippo[-:\s]*(?:drift[-:\s]*)?ignore"
    r"(?:[-_:](?P<scope>file|next[-\w]*|line))?(?![\w-]):?(?P<names>.*?)(?:-->|\*/\}|%%|$)",
    re.I,
)
_REASON = regex(r"\s(?:--?|—|#)\s.*|\s\(.*")
_HEADING = regex(r" {0,3}(#{1,6})[ \t]+(.*)")
_UNDERLINE = regex(r"(?:={3,}|-{3,})\s*")
_FENCE = regex(r"\s*(?:`{3,}|~{3,})[ {.]*([\w+#-]*)")
_QUOTE = regex(r"^(?: {0,3}> ?)+", re.M)
_ITEM = regex(r"\s*(?:[-*+]\s|\d+[.)]\s|\|)")
_LONGEST_LINE = 5000


class Block(NamedTuple):
    """A paragraph, a list item, a table's row or a fenced block."""

    start: int
    lines: list[str]
    language: str | None = None
    """None unless it is fenced."""
    is_past: bool = False


class Passages(NamedTuple):
    blocks: list[Block]
    silenced: set[str]
    """The names that a comment excuses in the whole file."""


def passages_of(note: Note) -> Passages:
    skipped = note.text.count("\n", 0, note.body_start)
    rows = list(lines("\n" * skipped + _QUOTE.sub("", note.body)))
    texts = [text if len(text) < _LONGEST_LINE else "" for text, _ in rows]
    fenced = [is_fenced for _, is_fenced in rows]
    silent: set[int] = set()
    names: set[str] = set()
    for at, text in enumerate(texts):
        if "gnore" not in text.lower():
            continue
        # A page that shows the comment as code does not use it.
        shown = "" if fenced[at] and "<!--" in text else CODE_SPAN.sub(_unless_comment, text)
        for comment in _IGNORE.finditer(shown):
            listed = _REASON.sub("", comment["names"]).replace(",", " ").split()
            if (comment["scope"] or "").lower() == "file" or listed == ["file"]:
                return Passages([], set())
            names.update(name.strip("`'\"").removesuffix("()") for name in listed)
            if comment[0] != text.strip():
                silent.update(() if listed and _is_names(listed) else [at])
            elif not (listed and _is_names(listed)):
                silent.update(_next_block(texts, fenced, at))
    _blank_comments(texts, fenced)
    blocks = list(_with_tense(_blocks(texts, fenced)))
    for block in blocks if silent else ():
        block.lines[:] = [
            "" if at in silent else t for at, t in enumerate(block.lines, block.start - 1)
        ]
    return Passages(blocks, names)


def _unless_comment(span: re.Match[str]) -> str:
    return "" if "hippo" in span[0].lower() else span[0]


def _is_names(words: list[str]) -> bool:
    """Several plain words are a reason."""
    return len(words) < 3 or not all(
        word.rstrip(".:;").isalpha() and word[1:] == word[1:].lower() for word in words
    )


def _next_block(texts: list[str], fenced: list[bool], comment: int) -> range:
    start = next((at for at in range(comment + 1, len(texts)) if texts[at].strip()), len(texts))
    end = start + 1
    if fenced[comment]:
        return range(start, end)
    is_fence = end < len(texts) and fenced[start]
    while end < len(texts) and (fenced[end] or (texts[end].strip() and not is_fence)):
        if not fenced[end] and _HEADING.match(texts[end]):
            break
        end += 1
    return range(start, end)


def _blank_comments(texts: list[str], fenced: list[bool]) -> None:
    is_open = False
    for at, text in enumerate(texts):
        if "{/*" in text and not fenced[at]:
            text = re.sub(r"\{/\*.*?\*/\}", " ", text)
        if is_open:
            _, end, text = text.partition("-->")
            is_open = not end
        if "<!--" in text and not fenced[at]:
            text = re.sub(r"<!--.*?-->", " ", text)
            if "<!--" in CODE_SPAN.sub("", text):
                text, is_open = text.rpartition("<!--")[0], True
        texts[at] = text


def _blocks(texts: list[str], fenced: list[bool]) -> Iterator[Block]:
    block = Block(1, [])
    for at, text in enumerate(texts):
        fence = _FENCE.match(text) if fenced[at] else None
        if fence and (block.language is None or not fence[1]):
            yield block
            block = Block(at + 2, [], fence[1].lower() if block.language is None else None)
        elif fenced[at]:
            block.lines.append(text)
        elif _UNDERLINE.fullmatch(text) and len(block.lines) == 1:
            yield Block(block.start, [f"{'#' if text[0] == '=' else '##'} {block.lines[0]}"])
            block = Block(at + 2, [])
        elif not text.strip() or _HEADING.match(text):
            yield from (block, Block(at + 1, [text] if text.strip() else []))
            block = Block(at + 2, [])
        elif _ITEM.match(text) or block.language is not None:
            yield block
            block = Block(at + 1, [text])
        else:
            block.lines.append(text)
    yield block


def _with_tense(blocks: Iterator[Block]) -> Iterator[Block]:
    past_level, is_introduced, in_table = 0, False, False
    for block in blocks:
        if not block.lines:
            continue
        first, is_fenced = block.lines[0], block.language is not None
        heading = None if is_fenced else _HEADING.match(first)
        if heading and (len(heading[1]) <= past_level or not past_level):
            past_level = len(heading[1]) * is_heading_of_the_past(heading[2])
        is_row = not is_fenced and first.lstrip().startswith("|")
        is_item = not is_fenced and bool(_ITEM.match(first))
        if is_row and not in_table:
            is_introduced = is_introduced or introduces_the_past(first, is_header=True)
        is_past = bool(past_level) or (is_introduced and (is_fenced or is_item))
        if is_fenced:
            _blank_old_code(block)
        yield block._replace(is_past=is_past)
        if not is_item:
            is_introduced = not is_fenced and introduces_the_past(" ".join(block.lines))
        in_table = is_row


def _blank_old_code(block: Block) -> None:
    is_old = False
    for at, text in enumerate(block.lines):
        turn = turn_in_code(text)
        is_old = is_old if turn is None else turn
        if is_old or (block.language in ("diff", "patch") and text.startswith("-")):
            block.lines[at] = ""
