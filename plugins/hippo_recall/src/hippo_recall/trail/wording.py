"""Shortens a request or an answer to whole sentences that stand on their own."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from hippo_core.notes import lines
from hippo_core.prose import explains
from hippo_core.prose import sentences as sentences_in
from hippo_core.text import one_line

_READ_CHARACTERS = 12_000
_REQUEST_CHARACTERS, _TITLE_CHARACTERS = 280, 120
_LABEL_WORDS, _LONGEST_SENTENCE = 8, 450
_NO_PROSE = ("|", ">", "★", "`★", "{", "<", '"')
_BULLET = r"(\s*)(?:[-*+•]|\d+[.)])\s+"
# What was true for a minute: the state of checks, of git and of the conversation.
_PASSING = (
    r"(?i)\b(?:tests?|lint\w*|typechecks?|checks?|builds?|ci|hooks)\b[^.`]{0,40}?"
    r"\b(?:pass(?:e[sd]|ing)?|clean(?:ly)?|green|succe\w+)\b(?![^.]*\bbecause\b).{0,60}$"
    r"|^.{0,32}\b(?:done|fixed|clean|green|good|perfect|complete|completed|in place)\W*$"
    r"|^(?:done\W+)?(?:fix )?(?:commit(?:ted| succe\w+)|pushed|verified|validation|verification)\b"
    r"|^here(?:'s| is| are)\b[^:]*:?$|^(?:summary|changes)\b.{0,24}$"
    r"|^(?:(?:now )?let me|i'll|if you(?:'d)? (?:want|like)|you're (?:absolutely )?right"
    r"|good catch)\b"
)
_RESERVATION = r"(?i)n't\b|\b(?:not|never|but|except|only|fail\w*)\b"
_TAKES_BACK = (
    r"(?i)\b(?:revert|undo|roll(?:ing)? back|back out|(?:go|going|went|switch|change|put)\b.{0,30}"
    r"\bback|no longer (?:want|need|use)|chang(?:ed|e of) (?:my |our )?(?:mind|plan)|scrap|abandon"
    r"|(?:stop|quit) using|after all|was a mistake|(?:we|let's) (?:drop|dropped|are dropping)"
    r"|(?:switch|mov(?:e|ing)|migrat(?:e|ing)) (?:away )?from|instead of|not .{1,40} any ?more)\b"
)


class _Line(NamedTuple):
    bullet: str
    sentences: list[str]
    depth: int
    """A line is about the nearest one above it that is less deep, if that is a label."""
    is_label: bool


def request(text: str) -> str:
    """Of a plan, its title and the sentences that give the reason. Never a pasted log."""
    title, _, rest = text[:_READ_CHARACTERS].strip().partition("\n")
    if title.startswith("#"):
        title = one_line(re.sub(r"(?i)^[# ]+(?:plan ?: ?)?", "", title), _TITLE_CHARACTERS)
        reasons = (s for line in _lines(rest) for s in line.sentences if not s.endswith(":"))
        return " ".join(
            [f"{title.rstrip('.')}.", *_within(islice(reasons, 2), _REQUEST_CHARACTERS)]
        )
    paragraph = re.split(r"\n\s*\n|\\\n|```", text.strip(), maxsplit=1)[0]
    opening = paragraph if len(paragraph) > _REQUEST_CHARACTERS // 5 else text
    sentences = sentences_in(one_line(opening, 2 * _REQUEST_CHARACTERS))
    return " ".join(_within(sentences, _REQUEST_CHARACTERS))


def takes_back(request: str) -> bool:
    """Whether a person, by English wording, turns against something that was done."""
    return bool(re.search(_TAKES_BACK, request)) and not request.endswith("?")


def conclusion(text: str, limit: int, names: Collection[str] = ()) -> str:
    """The answer's opening, and then first its reasons and what it says of these files.

    It is empty if all was chat.
    """
    found = list(_lines(text[:_READ_CHARACTERS]))
    labels = [_labels_of(found, at) for at in range(len(found))]
    chosen: dict[int, str] = {}
    for at in _by_worth(found, labels, names):
        above = {n: " ".join(found[n].sentences) for n in labels[at] if n not in chosen}
        room = limit - sum(map(len, (*chosen.values(), *above.values())))
        sentences = found[at].sentences
        # The first may overrun, since half a sentence is of no use.
        if len(sentences[0]) > (room if chosen else _LONGEST_SENTENCE):
            if chosen:
                break
            continue
        chosen |= {**above, at: " ".join(_within(sentences, max(room, len(sentences[0]))))}
    return "\n".join(without_lead_ins([found[at].bullet + chosen[at] for at in sorted(chosen)]))


def without_lead_ins(lines: Sequence[str]) -> list[str]:
    """Without the sentences that end in a colon and announce what was left out."""
    kept: list[str] = []
    for line in reversed(lines):
        *others, _ = sentences_in(line) or [""]
        is_list_next = bool(kept) and kept[-1].lstrip().startswith("- ")
        is_heading = bool(kept) and not others and len(line.split()) <= _LABEL_WORDS
        if not line.endswith(":") or is_list_next or (is_heading and not kept[-1].endswith(":")):
            kept.append(line)
        elif others:
            kept.append(" ".join(others))
    return kept[::-1]


def _by_worth(found: list[_Line], labels: list[list[int]], names: Collection[str]) -> list[int]:
    said = [at for at, line in enumerate(found) if not line.is_label]

    def rank(at: int) -> tuple[bool, ...]:
        words = " ".join(s for there in (*labels[at], at) for s in found[there].sentences)
        is_named = any(name in words.casefold() for name in names)
        is_reason = explains(" ".join(found[at].sentences))
        is_opening = at == said[0] and not found[at].bullet
        return is_opening, is_reason and (is_named or not names), is_reason or is_named

    return sorted(said, key=rank, reverse=True)


def _labels_of(found: list[_Line], at: int) -> list[int]:
    """A list makes no sense without them: it may be of what was left undone."""
    labels, depth = [], found[at].depth
    for above in range(at - 1, -1, -1):
        if found[above].depth < depth:
            depth = found[above].depth
            labels += [above] if found[above].is_label and found[above].sentences else []
    return labels[:2]


def _lines(markdown: str) -> Iterator[_Line]:
    for line, is_code in lines(markdown):
        item = re.match(_BULLET, line)
        raw = line[item.end() if item else 0 :].strip()
        if is_code or not re.search(r"\w", raw) or raw.startswith(_NO_PROSE):
            continue
        text = re.sub(r"\[([^\]\n]{1,200})\]\([^)\n]{1,400}\)", r"\1", raw).replace("**", "")
        sentences = sentences_in(" ".join(text.lstrip("# ").split()))
        is_bold = raw.startswith("**") and raw.rstrip(":").endswith("**") and raw.count("**") == 2
        is_heading = raw.startswith("#") or (is_bold and len(text.split()) <= _LABEL_WORDS)
        kept = [s for s in sentences if s and not _is_chat(s)]
        is_label = is_heading or (len(kept) == 1 and kept[0].endswith(":")) or not kept
        if is_heading and kept:
            kept = [" ".join(kept).rstrip(":") + ":"]
        depth = 0 if raw.startswith("#") else 1 if is_heading else 2
        bullet = ("  - " if item[1] else "- ") if item else ""
        yield _Line(bullet, kept, 1 + len(bullet) if item else depth, is_label)


def _is_chat(sentence: str) -> bool:
    is_passing = re.search(_PASSING, sentence) and not re.search(_RESERVATION, sentence)
    return bool(is_passing) or sentence.endswith("?")


def _within(sentences: Iterable[str], limit: int) -> list[str]:
    """Only a first sentence is ever cut."""
    chosen: list[str] = []
    for sentence in sentences:
        if len(sentence) > limit:
            return chosen or [one_line(sentence, limit)]
        chosen.append(sentence)
        limit -= len(sentence) + 1
    return chosen
