"""The sentences that a person wrote in a message, without what they pasted or quoted."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hippo_core.prose import SENTENCE_GAP
from hippo_core.text import with_lf

# Nobody types more. Of a longer message only the two ends can be its sender's.
_TYPED_CHARACTERS, _END_CHARACTERS, _CLOSING_CHARACTERS = 4000, 600, 200
_FENCE = re.compile(r"\s*(?:```|~~~)")
_BULLET = re.compile(r"\s*(?:[-*•]|\d{1,2}[.)])\s+(?:\[[ x]\]\s+)?")
_COMMAND = re.compile(r"\A/[\w:.-]+\s+")
_QUOTED = re.compile(
    r"""`[^`]{0,400}`|"[^"]{0,400}"|“[^“”]{0,400}”|«[^«»]{0,400}»|(?<!\w)'[^']{1,200}'(?!\w)"""
)
_MACHINE_LINE = re.compile(
    r"""^(?:\ {4}|\t|\s*(?:[>$%#|{}<\[+@]{1,3}\s|[{}<\[|>]|//|/\*|\*\s*@|--\s|at\ \S+\ \(|File\ "))
    | ^\W{0,4}(?:\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d|\d+\s*[|→]|\S+:\d+:|E\ {2})
    | ^\W{0,4}(?:\S+\ )?(?:\w*(?:Error|Exception|Warning)|error|warning|fatal|hint|note|help)
        (?:\[\w+\]|\ [A-Z]+\d+)?:\s
    | ^\W{0,4}(?:\S+\ )?(?:ERR(?:OR)?|WARN(?:ING)?|INFO|DEBUG|FAIL(?:ED)?|PASS|Traceback)\b
    | ^npm\ (?:warn|error|notice)\b | [{};]\s*$ | [\u2500-\u259f⎿⏺✓✔✗✕\x1b]""",
    re.VERBOSE,
)
_INTRODUCES_PASTE = re.compile(
    r"""\b(?:says?|said|wrote|writes|reads|shows?|prints?|got|getting|replied|commented|errors?|logs?
    |output|comments?|review(?:er)?|findings?|message|e?mail|snippet|trace|warnings?|ticket|response
    |translate|summari[sz]e|proofread|take\ a\ look)\b[\w\s']{0,30}:(?=[\s\\]|$)""",
    re.VERBOSE | re.IGNORECASE,
)
# A reviewer's finding, or a line from a chat.
_STARTS_PASTE = re.compile(
    r"^[\W\d]{0,8}(?:Critical|High|Medium|Low|Nit|P\d)\W{0,2}[:)\]]"
    r"|^\W*\w+ Severity\b|\[\d\d?:\d\d(?: [AP]M)?\]"
)
# A list's number is gone by now, and people run sentences together with dots.
_END = re.compile(rf"{SENTENCE_GAP}|(?<=\d\.)\s+|(?<=\.\.)\s+|(?<=[a-z])\.{{2,3}}(?=[a-z]+ )|$")
_SHORT_FORMS = (
    (r"\bcan'?t\b|\bcannot\b", "can not"),
    (r"\bwon'?t\b", "will not"),
    (r"\b(do|does|did|is|are|was|were|has|have|should|would|could|must)n'?t\b", r"\1 not"),
    (r"\b(that|it|there|what)'?s\b", r"\1 is"),
    (r"\b(you|we|they)'re\b", r"\1 are"),
    (r"\b(i|you|we)'ve\b", r"\1 have"),
    (r"\bi'?m\b", "i am"),
    (r"\bi'd\b", "i would"),
    (r"\blet'?s\b", "let us"),
    (r"\bpl[sz]\b", "please"),
    (r"[*_]{2}|\*", ""),
)
_FILLER = re.compile(
    r"^(?:\W*(?:ok(?:ay)?|oh|ah|ugh|hm+|well|so|and|also|but|btw|please|just|now|then|hey)\b)*\W*"
)
_ASKS = re.compile(
    r"(?:why|how|(?:what|where|when|which) (?:is|are|do|does|did|about|if|should|would)"
    r"|(?:can|could|should|shall|would|will|do|does|did|is|are|have) (?:you|we|i|it|this|there)"
    r"(?<!do it)(?<!do this)|(?:should|is|are|does|would) not)\b"
)


class Sentence(NamedTuple):
    text: str
    """As it was typed."""
    words: str
    """For matching: lower case, with short forms spelt out and `x` for what is quoted."""
    paragraph: int
    is_item: bool
    """It stands in a list."""

    @property
    def is_question(self) -> bool:
        return not {"?", "\uff1f"}.isdisjoint(self.text[-3:]) or bool(_ASKS.match(self.words))


def own_sentences(message: str) -> list[Sentence]:
    text = _COMMAND.sub("", with_lf(message).lstrip("\ufeff").strip())
    found = []
    for paragraph, (line, is_item) in enumerate(_own_lines(text)):
        masked = _masked(line)
        start = 0
        for end in _END.finditer(masked):
            if words := plain(masked[start : end.end()]):
                found.append(Sentence(line[start : end.end()].strip(), words, paragraph, is_item))
            start = end.end()
    return found


def plain(text: str) -> str:
    words = " ".join(re.sub("\0+", "x", text).lower().replace("\u2019", "'").split())
    for short, full in _SHORT_FORMS:
        words = re.sub(short, full, words)
    return _FILLER.sub("", words)


def _masked(line: str) -> str:
    return _QUOTED.sub(lambda quoted: "\0" * len(quoted[0]), line)


def _own_lines(text: str) -> Iterator[tuple[str, bool]]:
    paragraphs = _paragraphs(text)
    if len(text) > _TYPED_CHARACTERS:
        ends = paragraphs[:1] + paragraphs[1:][-1:]
        paragraphs = [lines for lines in ends if sum(map(len, lines)) <= _END_CHARACTERS]
    announced = pasting = False
    for lines in paragraphs:
        if not lines:
            announced = pasting = False  # The code block was the paste.
            continue
        # What follows a paste in a last line of its own is the person again.
        is_closing = lines is paragraphs[-1] and len(lines) == 1 and not _BULLET.match(lines[0])
        is_closing = is_closing and len(lines[0]) <= _CLOSING_CHARACTERS
        if announced or (pasting and not is_closing):
            announced = False
            continue
        for line in _unwrapped(lines):
            bare = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line
            if bare.startswith("#") and line is lines[0]:
                continue
            if _STARTS_PASTE.search(bare):
                pasting = True
                break
            if _MACHINE_LINE.search(_masked(bare)):
                break
            if intro := _INTRODUCES_PASTE.search(_masked(bare)):
                yield bare[: intro.end()], bool(bullet)
                pasting = True
                announced = line is lines[-1] and not bare[intro.end() :].strip(" \\")
                break
            yield bare.rstrip(" \\"), bool(bullet)


def _paragraphs(text: str) -> list[list[str]]:
    """The lines of each. An empty one stands for a code block."""
    found: list[list[str]] = []
    fenced, is_open = False, False
    for line in text.split("\n"):
        if _FENCE.match(line):
            found += [] if fenced else [[]]
            fenced, is_open = fenced == (line.count("```") == 2), False
        elif fenced or not line.strip(" \t\\"):
            is_open = False
        elif is_open:
            found[-1].append(line)
        else:
            found.append([line])
            is_open = True
    return found


def _unwrapped(lines: list[str]) -> list[str]:
    """With the lines that an editor's margin broke joined again."""
    joined: list[str] = []
    for before, line in zip(["", *lines], lines, strict=False):
        runs_on = 60 < len(before) < 120 and (before[-1].isalpha() or before[-1] == ",")
        if runs_on and line.lstrip()[:1].islower() and not _MACHINE_LINE.search(line.lstrip()):
            joined[-1] += f" {line.strip()}"
        else:
            joined.append(line)
    return joined
