"""Whether an English sentence asserts a thing, or names it as rejected, past or only proposed.

A word such as "not" counts only if it governs the thing, so each kind of word has its reach.
"""

import re


def _any(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{words})(?![\w-])")


_DISCARDED = (
    "rejected|declined|refused|dismissed|vetoed|abandoned|dropped|discarded|removed|retired"
    "|replaced|superseded|reverted|reversed|undone|undid|cancell?ed|scrapped|shelved|deferred"
    "|postponed|deprecated|banned|forbidden|avoided|ignored|ruled out|turned down|rolled back"
    "|given up|gave up(?: on)?|(?:decided|voted|opted) against"
)
_FLOATED = "proposed|suggested|considered|discussed|evaluated|tried|floated|explored"
_IDEA = r"idea|proposal|suggestion|plan|option|approach|attempt|request|move|switch|migration|use"
_USED = (
    r"used|in use|adopted|accepted|approved|chosen|needed|wanted|planned|pursued|supported|allowed"
    r"|implemented|built|required|run|followed|happening|true|appl(?:y|ies)|exists?|works?|part of"
    r"|an option|the (?:rule|limit|default|case)"
)
_NOT = r"not|never|no longer|cannot|\w+n't"
_BE = r"is|are|was|were|has|have|had|be|been|got|do|does|did|will|must|should"
_FILL = r"(?:(?:also|only|just|merely|briefly|once|then|later|since|now|soon|yet|still|\w+ly) )*"

_BREAK = re.compile(
    r"[;()|\u2014]|[,:](?!\d)|\s[-\u2013]+\s|(?<![\w-])"
    r"(?:and|but|because|since|so|while|whereas|although|though|unless|until|after|when)(?![\w-])"
)
_LISTED = re.compile(r"(?:[\w.-]+(?:,? (?:and|or) |, ))+$")
_ARTICLES = _any(r"an?|the|any|our|its|their|old|both")
_AN_IDEA = re.compile(rf"\W*(?:(?:an?|the|any|our) )?(?:\w+ing|to|that|(?:\S+ )?(?:{_IDEA})s?) ")
_NEW_CLAUSE = _any(r"we|you|they|(?:is|are|was|were)|it \w+s|in favou?r of|by using")

# These govern what follows their verb, unless that makes a limit or a promise of it.
_NEGATES_VERB = _any(rf"{_NOT}|nobody|no one|neither")
_TURNS_NEGATION = _any(
    r"only|just|than|exceeds?|over|above|below|beyond|forget|lose|loses|lost|miss|skip|fails?|except"
)
_RELATIVE = re.compile(r"\b(?:that|which|who|if) (?:\S+ ){0,2}$")
# These govern their object alone.
_NEGATES_NOUN = _any(
    rf"{_DISCARDED}|reject|avoid|ignore|drop|remove|replaces?|supersedes|stop(?:ped)?|against|no"
    r"|ruled(?= $)|without|instead of|rather than|in place of|unlike|away from|mov\w+ off"
    r"|(?:mov|switch|migrat|chang|rais|lower|reduc|increas|upgrad|went|grew|up|down)\w*"
    r"(?: \S+){0,3} from|(?:chose|chosen|prefer\w*|picked|kept)(?: \S+){0,3} over"
)
_SUCCESSOR = re.compile(
    r"(?:replac|supersed).* (?:with|by) |(?:dropped|abandoned)\| \w+ing .*for "
    r"|.*from\|.* to |.*\| (?:at|by|for|in|from|after) "
)
"""Matches `WORD|WHAT FOLLOWS` where the thing is what came instead, or no object at all."""
_PAST = r"formerly|previously|originally|initially|earlier|at first|(?<!is )(?<!are )used to"
_HEDGES_VERB = _any(rf"{_PAST}|could|would|might|whether")
_HEDGES_NOUN = _any(
    rf"(?<!is )(?<!are )(?:{_FLOATED})|proposes?|suggests?|considering|former|previous|old"
)
_LABEL = re.compile(
    rf"\W*(?:(?:{_DISCARDED}|{_FLOATED}|{_PAST}|(?:{_NOT}) (?:{_USED})|ideas?|proposals?"
    r"|alternatives?|approach(?:es)?|options?|designs?|and|or)\b\W*)+"
)
_WEIGHS = _any(rf"{_DISCARDED}|{_FLOATED}|{_PAST}|{_NOT}|ideas?|proposals?|alternatives?")

# These follow the thing, and say what became of it.
_SUBJECT_TAIL = (
    rf"(?: (?:{_IDEA}|mode|limit|support|backend|queue|flag|script|setting|rule))?"
    r"(?: \([^)]*\)|, which [^,]*,)?"
    r"(?:,? which| (?:as|for|in|on|per|instead|rather)(?: [\w.-]+){1,4}?)?"
)
_VERDICT = re.compile(
    rf"{_SUBJECT_TAIL}(?P<verb>(?: (?:{_BE}))+ |\s*[:(|\u2014\u2013-]\s*| (?=\w+n't|no))"
    rf"{_FILL}(?:(?:{_DISCARDED}|unused|gone|obsolete|off the table)\b"
    rf"|(?:{_NOT}) (?:(?:be|been|being|to be) )?{_FILL}(?:{_USED})\b"
    rf"|(?P<floated>{_FLOATED}|under (?:discussion|consideration)|an? (?:{_IDEA})\b))"
)
_TAKEN_BACK = re.compile(
    rf"\W*(?:(?:and|but|though) )?{_FILL}(?:(?:it|that|this|which|the (?:{_IDEA}|change)) )?"
    rf"(?:was|were|has been|had to be) {_FILL}(?:{_DISCARDED}|(?:{_NOT}) (?:{_USED}))\b"
    rf"|\W*(?:(?:and|but|though) )?(?:(?!{_NOT})\w+ ){{0,3}}"
    rf"(?:{_DISCARDED}|ignore|(?:do not|don't|never) (?:follow|run|do|use))"
    rf" (?:it|that|this|the (?:{_IDEA}|change))(?: \w+ ?\w*)?\s*(?:[.,;:]|$|because)"
)
_TAKEN_UP = re.compile(
    rf"\b(?:and|but|then) (?:(?!{_NOT})\w+ ){{0,2}}"
    r"(?:(?:adopted|accepted|approved|chosen|chose|kept)(?: it)?\s*(?:[.,;]|$)|now use it)"
)
_WAS = _any(r"was|were|had")
_BUT_NOW = re.compile(r"\W*(?:but |and )?(?:\w+ ){0,2}now\b|until\b")
_WAS_IN_BRACKETS = re.compile(r"\((?:it )?was (?:\S+ )?$")
_CAME_TO_NOTHING = re.compile(
    r"\s*(?:->|\u2192)| (?:could|would|might|failed|broke|caused|starved|exhausted|overloaded)\b"
)
_EXCEPTION = _any(r"one-off|one-time|this once|as an exception")


def is_label(text: str) -> bool:
    """Whether a heading or a lead-in, such as "Rejected approaches", disowns what is under it."""
    return bool(_LABEL.fullmatch(text.lower()) and _WEIGHS.search(text.lower()))


def asserts(before: str, after: str) -> bool:
    """Takes the sentence's words on either side of the thing."""
    before, after = _plain(before), _plain(after)
    right = _BREAK.split(after)[0]
    if re.fullmatch(r"\W*|\s(?:as|for|or) .*", right):
        before = _LISTED.sub(lambda items: items[0] if is_label(items[0]) else "", before)
    *earlier, left = _BREAK.split(before)
    rest = after[len(right) :]
    verdict = _verdict(left, after)
    if _is_negated(left) or (verdict and not verdict["floated"]):
        return False
    if not _NEGATES_NOUN.search(right) and _TAKEN_BACK.match(rest):
        return False
    if verdict or _is_hedged(left) or (earlier and is_label(earlier[-1])):
        return bool(_TAKEN_UP.search(after))
    is_past = _WAS.search(left) and (_BUT_NOW.match(rest) or _WAS_IN_BRACKETS.search(before))
    is_aside = after.rstrip().endswith("?") or _EXCEPTION.search(left + after)
    return not (is_past or is_aside or _CAME_TO_NOTHING.match(after))


def _plain(text: str) -> str:
    return re.sub(r"\s+", " ", re.sub(r'[*`"\u201c\u201d\[\]]', "", text.lower())).replace(
        "\u2019", "'"
    )


def _is_negated(left: str) -> bool:
    """Two negations make an assertion, as in "never deploy without"."""
    of_verbs = [
        word
        for word in _NEGATES_VERB.finditer(left)
        if _reaches_past_verb(word) and not _TURNS_NEGATION.search(left, word.end())
    ]
    of_nouns = [
        word
        for word in _NEGATES_NOUN.finditer(left)
        if _reaches_object(word) and not left.startswith(("no longer", "no one"), word.start())
    ]
    return len(of_verbs + of_nouns) % 2 == 1


def _is_hedged(left: str) -> bool:
    return any(map(_reaches_past_verb, _HEDGES_VERB.finditer(left))) or any(
        map(_reaches_object, _HEDGES_NOUN.finditer(left))
    )


def _reaches_past_verb(word: re.Match[str]) -> bool:
    before, between = word.string[: word.start()], word.string[word.end() :]
    if not before.strip() and _HEDGES_VERB.fullmatch(word[0]):
        return True  # "Formerly we used" opens the clause that it governs.
    return word[0] == "whether" or not (_RELATIVE.search(before) or _NEW_CLAUSE.search(between))


def _reaches_object(word: re.Match[str]) -> bool:
    between = word.string[word.end() :]
    if _SUCCESSOR.match(f"{word[0]}|{between}"):
        return False
    if _AN_IDEA.match(between):
        return between.startswith(" that ") or not _NEW_CLAUSE.search(between)
    words = _ARTICLES.sub("", between).split()
    return len(words) <= 1 or (len(words) == 2 and words[1] == "of")


def _verdict(left: str, after: str) -> re.Match[str] | None:
    """What the sentence says became of the thing, if that is its subject."""
    found = _VERDICT.match(after)
    words = _ARTICLES.sub("", left).split()
    is_subject = len(words) <= 1 or words[-1] == "of" or _AN_IDEA.match(left)
    # "Payloads over 1 MB are rejected" rejects payloads, and asserts the limit.
    return found if found and (is_subject or found["verb"] not in (" is ", " are ")) else None
