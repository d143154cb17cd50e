"""Finds in a commit's message what is worth reading later: a cause, a trap or a reason."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hippo_core.text import one_line, with_lf

_SUBJECT_CHARACTERS, _REASON_CHARACTERS = 140, 420
_MOST_OF_A_SQUASH = 3
_TELLING_WORDS = 6

_FIX = re.compile(
    r"""\W{0,40}(?:\[[^\]]*\]\s*|[A-Z]+-\d+:?\s+|(?!(?:chore|docs|feat|style|test)\b)[\w./-]+:\s+)?
    (?:(?:hot|bug)?fix(?:e[sd])?|revert(?:s|ed)?|resolve[sd]?|bug(?=[:(/])|avoid|prevent|stop|don.t
    |do\ not|guard|work\ ?around|handle|correct|restore|reject|pin|disable)(?![\w-])""",
    re.I | re.X,
)
_TRIFLE = re.compile(
    r"""^\W*(?:docs?|style|release|bump|merge|wip|fixup|squash|version|prepare|cover|test(?=\ )
    |chore\(?(?:deps|release)
        |build\(deps\S*)\b
    |\b(?:typos?|spelling|grammar|wording|lint(?:s|er|ing)?|gofmt|rustfmt|prettier|clippy
        |reformat\w*
        |(?:fix|apply|run|code):?\ (?:format(?:ting)?|whitespace|style)|changelog|readme|nits?
    |clean-?ups?
        |(?:review(?:er)?|pr|bot)s?\W(?:\w+\ )?(?:comments?|feedback|findings?|fix\w*|follow|issues?
            |suggestions?|items?)
        |(?:address\w*|apply|from|per|after)\ (?:\S+\ ){0,3}(?:reviews?|feedback|comments|findings)
        |merge\ conflicts?|unused\ (?:import|variable)s?
    |(?:type(?:script)?|typecheck)\ errors?)\b""",
    re.I | re.X,
)
_NOT_PROSE = re.compile(
    r"""\s*(?:\w+-[\w-]+:\ |(?:refs?|see|cc|link|fixes|closes|resolves):?\ +(?:\S*[#/]\S+
    |[A-Z]+-\d+)\W*$
    |refs?:|This\ reverts\ commit|\(cherry\ picked|\W*Generated\ (?:with|by)\ \[|\#+\ |[-*]\ \[.\]
    |https?://\S+$|<|\||[-=_]{3,}\s*$)""",
    re.I | re.X,
)
_CODE_OR_COMMENT = re.compile(r"```.*?(?:```|\Z)|<!--.*?(?:-->|\Z)", re.S)
_ITEM = re.compile(r"\n\s*(?:[-*•]|\d+[.)]) +|\n\s*\n")
_SENTENCE_END = re.compile(r"(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?]) +")
# Three kinds of sign: harm, how things were or are, and that one led to the other.
_HARM = re.compile(
    r"""\b(?:fail(?:s|ed|ing)?|br(?:oke|oken|eaks?|eaking)|crash\w*|panic\w*|hangs?|hung
    |deadlock\w*|race[sd]?
    |leak\w*|corrupt\w*|silently|wrong\w*|incorrect\w*|stale|flak\w+|regress\w+|lost|los(?:es|ing)
    |dropp\w+
    |ignored|reject(?:s|ed)|thr(?:ew|ows)|raise[sd]|overflow\w*|tim(?:ed|es?)\ out|twice|forever
    |infinite
    |invalid|missing|undefined|truncat(?:ed|es)|overwr\w+|exhaust\w+|errored|stuck|bug|unsafe
    |slow\w*)\b""",
    re.I | re.X,
)
_STATE = re.compile(
    r"""\b(?:was|were|had|did|would|could|previously|used\ to|turns\ out|never|requires|needs?\ to
    |must|cannot|expects
    |(?:does|do|is|are)\ not|assumed?s?|unless|\w+n['\u2019]t)\b""",
    re.I | re.X,
)
_LINK = re.compile(
    r"""\b(?:because|caus(?:e[sd]?|ing)|due\ to|otherwise|since|so|led\ to|leads?\ to
    |result(?:s|ed|ing)\ in
    |mean[st]|without|but|which\ (?:made|left|makes)|leaving|making|to\ (?:avoid|prevent))\b""",
    re.I | re.X,
)
_BECAUSE = re.compile(r"(?i)\b(?:because|caus(?:e[sd]?|ing)|due to|otherwise)\b")
_CAUSE = re.compile(r"(?i)\b(?:because|caused by|due to|by \w+ing)\b|, so ")
_ACTION = re.compile(
    r"(?i)(?:add|update|remove|rename|move|extract|bump|document|test|all|also|now)s?\b"
)


class Reason(NamedTuple):
    subject: str
    why: str
    """From the body. Empty where the subject says it all."""
    gist: str
    """The sentence that explains, by which a repeat is known."""

    def __str__(self) -> str:
        return f"{self.subject}. {self.why}" if self.why else self.subject


def reasons_in(message: str) -> list[Reason]:
    """At most one for each change that the message describes."""
    found = [reason for part in _changes(with_lf(message).strip()) if (reason := _reason(*part))]
    return list({reason.gist: reason for reason in found}.values())[:_MOST_OF_A_SQUASH]


def _changes(message: str) -> Iterator[tuple[str, str]]:
    """A subject and a body. A squash lists those of its commits, each after a star."""
    subject, _, body = message.partition("\n")
    own, *squashed = re.split(r"\n\n\* (.+)(?=\n\n|\Z)", f"\n{body}")
    yield subject, own
    yield from ((s, b) for s, b in zip(squashed[::2], squashed[1::2], strict=True) if b.strip())


def _reason(subject: str, body: str) -> Reason | None:
    subject = one_line(re.sub(r"^(?::\w+:|[^\w\[\"'`@.-])+", "", subject), _SUBJECT_CHARACTERS)
    if _TRIFLE.search(subject):
        return None
    is_fix = bool(_FIX.match(subject))
    # A message tells first what was wrong, and then what was done about it.
    for sentences in _paragraphs(body):
        for at, sentence in enumerate(sentences):
            if _explains(sentences, at, is_fix):
                return Reason(subject.rstrip("."), _passage(sentences, at), sentence)
    tells_why = _CAUSE.search(subject) or (_HARM.search(subject) and " when " in subject)
    if is_fix and tells_why and len(subject.split()) >= _TELLING_WORDS:
        return Reason(subject.rstrip("."), "", re.sub(r" \(#\d+\)$", "", subject))
    return None


def _explains(sentences: list[str], at: int, is_fix: bool) -> bool:
    """A fix's subject has told that something was wrong, so its body needs fewer signs."""
    sentence = sentences[at]
    harm, state, link = (bool(sign.search(sentence)) for sign in (_HARM, _STATE, _LINK))
    if sentence.endswith(":") or (_ACTION.match(sentence) and not (state and link)):
        return False
    if is_fix:
        return state or (harm and link) or bool(_BECAUSE.search(sentence))
    near = " ".join(sentences[at : at + 2])
    if _BECAUSE.search(sentence):
        return bool(_HARM.search(near) or state)
    return link and (harm or state) and bool(_HARM.search(near) and _STATE.search(near))


def _paragraphs(body: str) -> Iterator[list[str]]:
    lines = _CODE_OR_COMMENT.sub("", body).split("\n")
    # A trailer starts a paragraph or follows another; inside one, it is a wrapped line.
    kept: list[str] = []
    for line in lines:
        is_apart = not kept or not kept[-1].strip() or re.match(r"(?i)[\w-]{1,40}-(?:by|id):", line)
        kept.append("" if is_apart and _NOT_PROSE.match(line) else line)
    for item in _ITEM.split("\n".join(["", *kept])):
        if text := " ".join(item.split()):
            yield _SENTENCE_END.split(text)


def _passage(sentences: list[str], at: int) -> str:
    """Whole sentences around one: first those that lead up to it."""
    start, end = at, at + 1
    while start and len(" ".join(sentences[start - 1 : end])) <= _REASON_CHARACTERS:
        start -= 1
    while end < len(sentences) and len(" ".join(sentences[start : end + 1])) <= _REASON_CHARACTERS:
        end += 1
    end -= sentences[end - 1].endswith(":")  # What it announces is in another paragraph.
    return one_line(" ".join(sentences[start:end]), _REASON_CHARACTERS)
