"""Everything that a note names as a part of the code today."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from hippo_core.lazy import regex
from hippo_core.notes import Note, is_record_of_the_past
from hippo_drift.markdown.fences import in_command, in_fence
from hippo_drift.markdown.mention import IMPORTABLE, Kind, Mention
from hippo_drift.markdown.passages import CODE_SPAN, Block, passages_of
from hippo_drift.markdown.shapes import names_in
from hippo_drift.markdown.tense import sentence_starts

_LINK = regex(
    r"""\]\(\s*(?:<([^<>\n]+)>|((?:[^\s()]|\([^\s()]*\))+))(?:\s+["'(][^\n]*?["')])?\s*\)"""
    r"""|^ {0,3}\[(?!\^)[^\]\n]+\]:\s+<?([^\s>]+)>?(?:\s+["'(].*)?\s*$"""
    r"""|\b(?:src|href|srcset)=["']([^"'\n]+)["']"""
)
_MAY_NAME = regex(r"[_/(]|--|\w\.\w|[a-z][A-Z]")
_MARKUP = regex(r"</?[a-z][^<>]*>|\[\[.*?\]\]|\]\[[^\]]*\]|^ {0,3}\[[^\]]+\]:")
_TAGGED_CODE = regex(r"</?(?:code|tt|kbd)>")
_CAPITALISED = regex(r"[A-Z][a-z\d]{3,}")
_CAPITALS = regex(r"\$?([A-Z][A-Z\d]{3,})")
_SETTING = regex(r"([a-z]{4,})(?:: | ?= ?)\S+")
_REACH = 300
"""How far from a name a word may stand and still put it in the past."""
_ALONE = regex(r"[a-z][a-z\d]*(?:[:-][a-z\d]+)*")


def mentions_in(note: Note) -> list[tuple[int, Mention, str]]:
    """Each with its line's number, and the sentence in which it stands, if it is in one."""
    if is_record_of_the_past(note):
        return []
    blocks, silenced = passages_of(note)
    found = [each for block in blocks if block.lines for each in _in_block(block)]
    # What one sample imports, the prose and the other samples mean too.
    packages = {m.word: m.within for _, m, _ in found if m.within and m.kind in IMPORTABLE}
    return [
        (line, _with_package(mention, packages), sentence)
        for line, mention, sentence in found
        if not (silenced and _is_silenced(mention, silenced))
    ]


def _with_package(mention: Mention, packages: dict[str, str]) -> Mention:
    is_open = mention.word in packages and mention.kind in IMPORTABLE and not mention.within
    return mention._replace(within=packages[mention.word]) if is_open else mention


def _is_silenced(mention: Mention, names: set[str]) -> bool:
    last = mention.word.partition("#")[0].rstrip("/").removeprefix("./")
    spellings = (mention.written, mention.word, last, f"{last}/", last.rpartition("/")[2])
    return not names.isdisjoint(spellings) or any(name.endswith(f".{last}") for name in names)


def _in_block(block: Block) -> Iterator[tuple[int, Mention, str]]:
    if block.language is not None:
        for at, mention in () if block.is_past else in_fence(block.language, block.lines):
            yield block.start + at, mention, ""
        return
    text, offset = "\n".join(block.lines), 0
    starts: list[int] = []
    for at, line in enumerate(block.lines):
        for column, mention in _in_line(line):
            if mention.kind is Kind.LINK or not block.is_past:
                starts = starts or [*sentence_starts(text), len(text) + 1]
                place = offset + column
                end = bisect_right(starts, place)
                sentence = text[
                    max(starts[end - 1], place - _REACH) : min(starts[end], place + _REACH)
                ]
                yield block.start + at, mention, sentence
        offset += len(line) + 1


def _in_line(line: str) -> Iterator[tuple[int, Mention]]:
    """Each with about its column."""
    is_indented = line.startswith(("    ", "\t"))
    if "<" in line:
        line = _TAGGED_CODE.sub("`", line)
    if "`" in line:
        for span in CODE_SPAN.finditer(line):
            yield from ((span.start(), mention) for mention in _in_span(span[2].strip()))
        line = CODE_SPAN.sub(_blank, line)
    elif is_indented and not line.rstrip().endswith("."):
        runs = (Kind.COMMAND, Kind.TARGET)
        yield from ((0, m._replace(is_sample=True)) for m in in_command(line) if m.kind in runs)
    if "]" in line or "=" in line:
        for link in _LINK.finditer(line):
            target = "".join(link.groups(""))
            yield link.start(), Mention(Kind.LINK, target.partition("#")[0], is_sample=is_indented)
        line = _LINK.sub(_blank, line)
    if _MAY_NAME.search(line):
        line = _MARKUP.sub(_blank, line)
        for mention in names_in(line, is_prose=True):
            yield max(0, line.find(mention.word)), mention


def _in_span(code: str) -> Iterator[Mention]:
    if "](" in code:
        return
    if _CAPITALISED.fullmatch(code):
        yield Mention(Kind.TYPE, code)
    elif capitals := _CAPITALS.fullmatch(code):
        yield Mention(Kind.NAME, capitals[1])
    elif _ALONE.fullmatch(code):
        yield Mention(Kind.WORD, code)
    elif setting := _SETTING.fullmatch(code):
        yield Mention(Kind.NAME, setting[1])
    elif " " in code and re.fullmatch(r"[\w.-]+/[\w ./-]+\.\w+", code):
        yield Mention(Kind.PATH, code)
    yield from in_command(code) if " " in code or "=" in code else names_in(code)


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])
