"""Shortens a request or an answer to whole sentences that stand on their own."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from hippo_core.notes import lines
from hippo_core.text import one_line

_READ_CHARACTERS = 12_000
_REQUEST_CHARACTERS = 300
_SENTENCE_END = r"(?<!\b\w)(?<!\betc)(?<!\bvs)(?:(?<=[.!?])|(?<=[.!?]\*\*))\s+(?=[^a-z])|(?<=。)"
_BULLET = r"\s*(?:[-*+•]|\d+[.)])\s+"
# What was true for a minute: the state of checks, of git and of the conversation.
_PASSING = (
    r"(?i)\b(?:tests?|lint\w*|typechecks?|checks?|builds?|ci|hooks)\b[^.]{0,60}?"
    r"\b(?:pass\w*|clean\w*|green|succe\w+)\b"
    r"|^(?:all |now |both |ok |okay )?(?:done|fixed|clean|green|good|set|perfect|great|complete)\b"
    r".{0,24}$|^(?:committed|pushed|verified|validation|verification|everything)\b"
    r"|^here(?:'s| is| are)\b|^(?:the )?(?:implementation|changes?|fix|work)\b.{0,12}"
    r"\b(?:complete|done|in place)\W*$|^summary\b"
    r"|^(?:let me|i'll|if you(?:'d)? (?:want|like)|you're (?:absolutely )?right|good catch)\b|\?$"
)


def request(text: str) -> str:
    """Of a plan, its title and the paragraph that gives the reason. Never a pasted log."""
    title, *rest = text[:_READ_CHARACTERS].strip().split("\n")
    if title.startswith("#"):
        reasons = _within(islice(_sentences("\n".join(rest)), 3), _REQUEST_CHARACTERS)
        return f"{one_line(title.lstrip('# ').rstrip('.'), 120)}. {' '.join(reasons)}".strip()
    paragraph = re.split(r"\n\s*\n|\\\n|```", text.strip(), maxsplit=1)[0]
    opening = paragraph if len(paragraph) > _REQUEST_CHARACTERS // 5 else text
    sentences = re.split(_SENTENCE_END, one_line(opening, 2 * _REQUEST_CHARACTERS))
    return " ".join(_within(sentences, _REQUEST_CHARACTERS))


def conclusion(text: str, limit: int, names: Collection[str] = ()) -> str:
    """The answer's opening, and then first what it says of these files. Empty if all was chat."""
    found = [s for s in _sentences(text[:_READ_CHARACTERS]) if not re.search(_PASSING, s)]
    telling = [s for s in found[1:] if any(name in s.casefold() for name in names)]
    chosen = _within(dict.fromkeys([*found[:1], *telling, *found]), limit)
    return " ".join(sorted(chosen, key=lambda s: found.index(s) if s in found else 0))


def _sentences(markdown: str) -> Iterator[str]:
    """A list's item takes along the short label above it, such as a file's name."""
    label = ""
    for line, is_code in lines(markdown):
        is_item = re.match(_BULLET, line)
        text = re.sub(r"\[([^\]\n]{1,200})\]\([^)\n]{1,400}\)", r"\1", line).replace("**", "")
        text = " ".join(text[is_item.end() if is_item else 0 :].split())
        if is_code or not re.search(r"\w", text) or text.startswith(("|", ">", "★", "`★")):
            continue
        if text.startswith("#") or (len(text.split()) < 5 and text[-1] not in ".!?。"):
            if not is_item or "`" in text or line.rstrip(": ").endswith("**"):
                label = text.lstrip("# ").rstrip(":") if "`" in text else ""
                continue
        *sentences, last = filter(None, re.split(_SENTENCE_END, text))
        if last.endswith(":") and len(last.split()) < 8 and "`" not in last:
            last = ""  # It only announces what follows.
        ending = "" if last[-1:] in ".!?。…" else "."
        for sentence in filter(None, [*sentences, last.rstrip(":") + ending]):
            yield f"{label}: {sentence}" if label else sentence
            label = ""


def _within(sentences: Iterable[str], limit: int) -> list[str]:
    """Only a first sentence is ever cut."""
    chosen: list[str] = []
    for sentence in sentences:
        if len(sentence) > limit:
            return chosen or [one_line(sentence, limit)]
        chosen.append(sentence)
        limit -= len(sentence) + 1
    return chosen
