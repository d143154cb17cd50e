"""How people word rules and objections, as patterns over `Sentence.words`.

They are compiled on first use, since a hook needs only a few of them.
"""

import re
from functools import cache

_CLAUSE = r"(?:^|[,;:—] ?|\s-\s|\b(?:and|but|so|please|just|also) )"
_THAT = r"(?:that|this|it|these|those|they)"
_IS = r"(?:is|are|was|were|looks?|seems?|feels?|sounds?)"

SUPPOSED = r"\b(?:if|whether|in case|unless|make sure that)\b[^,;]*"
FORBIDS = (
    rf"{_CLAUSE}(?:do not|never)(?: ever)? "
    r"(?!(?:forget|worry|mind|know|think|see|understand|care|remember|hesitate|have|you|we|i"
    r"|seen|heard|got|been|was|work|match|exist|seem|really|need)\b|\w+(?<!e)ed\b|\w+[^su]s\b)\w"
    rf"|{_CLAUSE}(?:stop|quit) (?!\w*thing)\w+ing\b|^(?:avoid|no more|hands off) \w"
    r"|\b(?:you|we) (?:must|should|may|shall) (?:not|never)\b"
    r"|\b(?:i|we) do not want\b|\b(?:sure|ensure) (?:you|we|to) (?:do not|never|not)\b"
    rf"|\boff.limits\b|{_CLAUSE}leave (?:\S+ ){{1,5}}(?:alone|untouched)\b"
)
STANDS = (
    r"\b(?:from now on|from here on|for the rest of (?:this|the) (?:session|work|task))"
    r"|^(?:going forward|in (?:the )?future|next time)\b(?!,? (?:we|i|it) (?:can|could|m|will))"
    rf"|{_CLAUSE}always (?!\w+(?<!e)ed\b|\w+[^su]s\b|the\b)\w"
    r"|\b(?:must|should|(?:need|have|has|needs|you) to) (?:always|never|only)\b"
    rf"|{_CLAUSE}(?:we|you) (?:always|never|only) (?!\w+ed\b|(?:have|had|got|need|did)\b)\w"
    r"|\bwe (?:do not|no longer) (?:use|allow|do|commit|push|merge|support)\b"
    r"|^(?:remember|keep in mind|bear in mind|(?:as a |the )?rule(?: is)?|important)"
    r"(?:[,:]| that| to| we| you)"
    r"|^only (?:ever )?(?:use|touch|edit|change|modify|run|commit|push|write)\b"
    r"|^(?:whenever|every time|each time) you\b|\b(?:i|we) prefer [a-z]+ \w|^prefer \w"
    r"|^(?!.*\bi think).*\b(?:before|after) (?:every|each|any) (?:commit|push|change|edit|pr|merge)"
    r"|\bwe use \S+(?: \S+){0,4},? (?:here|not|in this)\b|\byou must\b"
    r"|^(?:all|every) (?:\S+ ){1,4}must\b"
    r"|^(?!add |write |test )(?:\S+ ){1,6}must (?:stay|remain|not)\b"
)
REPLACES = (
    r"\binstead\b|\brather than\b|\bi (?:would |want (?:this|it) )?rather\b|\bbut (?:i|we) want\b"
    r"|(?:,|\.\.|\s-|—| and) not (?!sure|yet|much|really|that|too|\w+ing\b)\S"
    r"|^not (?!sure|yet|much|really|bad|now)\w"
    r"|^(?:use|it is|this is) (?:\S+ ){1,5}not \w"
)
REFUSES = (
    r"^(?:(?:wait|actually)\W+)?(?:(?:no|nope|nah)(?:\s*[,.!:;—]|\s-\s)"
    r"(?!\s*(?:thanks|thank you|that is (?:all|fine|it|ok)|it is (?:fine|ok)))"
    r"|no (?:no|do not|not|use|wait|i|we|it|that|this|they?|you)\b)"
)
RESTATES = (
    r"\bnot what i (?:\w+ )?(?:asked|said|meant|want|had in mind|expected|envision)"
    r"|(?<!as )(?<!like )\bi (?:have )?(?:already |just |explicitly |clearly )?"
    r"(?:told you|asked (?:you|for)|meant|(?:was|am) (?:talking|asking) about|was referring)\b"
    r"|^(?:no,? )?i (?:said|mean)\b|\bi (?:explicitly|already|clearly) (?:said|mentioned|stated)\b"
    r"|\bi (?:did not|never) (?:ask|tell you|say|mean|want)\b"
)
BLAMES = (
    rf"^wrong\b|\b{_THAT} {_IS} (?:still |just |all |completely |an? |the )?"
    r"(?:wrong|incorrect|outdated|obsolete|ancient|nonsense|mistake|overkill"
    r"|not (?:right|correct|true|what|how|the (?:right|point|problem|issue)))\b"
    rf"|\byou (?:have |just |also |still |completely )*"
    r"(?:forgot|broke|ignored|missed|skipped|misunderstood|misread|messed|overwrote|keep \w+ing"
    r"|(?:did|have) not (?!need)|should (?:not )?have|were (?:not )?supposed|are wrong"
    r"|are not (?:supposed|listening|following)|(?:\w+ ){1,3}the wrong)"
    r"|\bwhy (?:did|would|are|have|do) (?:not )?you (?!think|say|recommend|suggest|choose|pick)"
    r"|\b(?:i|we) (?:have )?(?:reverted|undid|rolled back) (?:your|that|what you)\b"
    rf"|(?:{_CLAUSE}|\b(?:can|could) you )(?:undo|revert|roll back) "
    rf"(?:{_THAT}\b(?! commit| pr)|what you|your|the (?:last )?change)"
    r"|\b(?:put|change|move) it back\b|^stop\s*(?:[,.!]|$)"
)
STILL_BROKEN = (
    rf"\bstill (?:not|no|does not|do not|is not|can not|fail|broken|wrong|crash"
    r"|(?:get|see|show|happen|hang|say|go|return|throw)\w*|did not|the same|there|too)"
    r"|\b(?:is|are) still\b(?! (?:running|open|needed|valid|relevant|used|working))"
    r"|\bsame (?:error|problem|issue|failure|reason|result)\b"
    rf"|^{_THAT} (?:did|does) not (?:work|fix|help)"
)
DISLIKES = (
    r"\bi (?:really |still )?do not (?:like|love|agree|think (?:we|that|this|it|so))\b"
    rf"|\b(?:{_IS}|not|bit|way|much|far) too \w|\btoo (?:much|many|big|long|complex|verbose)\b"
    r"|\b(?:do|does) not need\b|\bno need\b|\bun+ec+es+ary\b|\bnot (?:needed|necessary)\b"
    r"|.\bshould not\b|\bshould have been\b|\b(?:weird|annoying|ugly|confusing|hacky|blunder)\b"
    r"|\bi (?:would have )?expected\b|^i (?:thought|(?:only |just )?wanted)\b"
    r"|\bi disagree\b|\bare you sure\b|\bwtf\b|\bsupposed to\b"
    r"|^(?:did|do|does) not (?:we|you|your|i)\b|^why (?:was|were) \S+ not\b"
)
FAULTS = (
    r"\b(?:is|are|does|do|did) not (?:work|show|render|updat|match|fix|present)"
    r"|\b(?:is|are|looks?) (?:broken|blank|wrong|incorrect)\b|\bi (?:do|can) not (?:see|find)\b"
)
DOUBTS = (
    r"\b(?:missing|wrong|already)\b|\bshould (?:be|appear|use|show|stay|still|go)\b"
    r"|^(?:wait|hold on|hang on|actually|huh|whoa)\b(?! (?:for|until|till|a)\b)"
)
AGREES = r"^(?:yes|yeah|yep|sure|great|good|perfect|thanks|looks good|lgtm|approved|i agree)\b"

# An agent's, in its reply.
CONCEDES = r"\byou are (?:\w+ )?(?:right|correct)\b"
APOLOGISES = (
    r"\bmy (?:mistake|bad|error|fault|apologies)\b"
    r"|\bi apologi[sz]e\b|^sorry\b|\bi (?:was wrong|misread|misunderstood|should have|should not"
    r" have|missed|overlooked)\b"
)
ACKNOWLEDGES = r"^(?:good (?:catch|point)|fair|got it|understood|agreed|right\W)"


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def has(pattern: str, words: str) -> bool:
    return bool(_compiled(pattern).search(words))
