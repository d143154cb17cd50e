"""Secrets that a sentence mentions."""

from hippo_core.redaction import values as judge
from hippo_core.redaction.names import HARMLESS, MAYBE_PASSWORD, MAYBE_SECRET, PASSWORD_WORD, SECRET
from hippo_core.redaction.syntax import (
    BLANK,
    ESCAPE,
    LINE_END,
    NEWLINE,
    QUOTE,
    QUOTED,
    Rule,
    Stretch,
    bare,
)

_OF = r"(?: (?:for|of|on|to)(?: [\w.@/'-]+){1,4})?"
_IS = (
    r"(?:is|was|to|ist|lautet|est|es|é|è|är|er|jest|je|это|[-—\x{2013}→]|->"
    r"|\\+u(?:00e[89]|201[34]|2192))"
)
_ADVERB = r"(?: now| still| just| actually| really| currently| set to)?"
_SAID = (
    rf"(?:{_OF} {_IS}{_ADVERB}:?|'s{_ADVERB}"
    rf"| (?:for|of|on|to)(?: [\w.@/'-]+){{1,4}}:)[ *]+"
)
_VALUE = bare("“”„«»", ",.;)}*")
_NEXT_FIELD = rf"{QUOTE}?, *{QUOTE}?\w+{QUOTE}?[:=]| \w+=| \| "
_SENTENCE_END = (
    rf"{NEWLINE}|{_NEXT_FIELD}|^[=@]|[.;?] |[{{}}]"
    r"|。|\\+u3002|\[redacted|\\*\x22, ?\\*\x22"
)
# Printable ASCII, since Chinese and Japanese put no space around a value.
_TOKEN = r"[\x00!#-&*+\--;=?-Z^_a-z~]*[!#-&+/-9=?-Z^_a-z~]"
_ANY_TOKEN = (
    rf"{ESCAPE}|^[\w.-]*|\*\*|(?:for user|for|user) {QUOTE}?[\w.@-]+|[A-Za-z_-]+[:=]|({_TOKEN}\(?)"
)
_HAS_DIGIT = r"([\w+/-]*\d[\w+/=!@#$%^&*-]*\(?)"
_CHOPPY = r"[a-z]\d+[A-Z]|[A-Z]\d+[a-z]|\d[!@#$%^&]|[!@#$%^&]\d"
_LOGIN = (
    r"(?i:\b(?:credentials?|creds|(?:log|sign)(?:ged)? ?in(?:to)?|zugangsdaten|identifiants"
    r"|credenciales|credenciais)\b)"
)
_ACCOUNT = rf"{QUOTE}?(?:[\w.@-]+|\[redacted:x+\]){QUOTE}?"
_BETWEEN = r"(?:[ :()]|[^\x00-\x7f]|\\+u[0-9a-f]{4})"
_A_KEY = rf"(?:{SECRET}|{MAYBE_SECRET}|(?i:\bkey))"
_PASSWORD = rf"(?:{PASSWORD_WORD}|(?i:\b(?:pw|pwd|psk|mdp|(?:wi-?fi|wlan) (?:code|key))\b))"
_SURELY_PASSWORD = rf"(?:{PASSWORD_WORD}|(?i:\bpw))"
_WORD = r"(?:[^\s.,;:\\]|\\+u)+"
# What may follow a mention of the password, up to the verb that gives it.
_ASIDE = rf"{_PASSWORD}(?:[,.;:!]? {_WORD}){{0,4}}?[,.;:!]? "
_CORRECTED = r"(?i:(?:should|must) (?:be|have been)|it(?:'s| is| was)|one(?:'s| is)|i meant)"

PROSE = (
    Rule("password", rf"{_SURELY_PASSWORD}{_SAID}{QUOTED}", judge.quoted, cue=_PASSWORD),
    Rule("password", rf"{_SURELY_PASSWORD}{_SAID}{_VALUE}", judge.stated, cue=_PASSWORD),
    Rule(
        "password",
        rf"{PASSWORD_WORD}(?:{_OF} is:?|:(?:\*\*)?| =) +([A-Za-z]+(?: \w+){{2,8}}!?)"
        rf"(?:\.?{LINE_END}| +#)",
        judge.phrase,
        cue=_PASSWORD,
    ),
    Rule(
        "password",
        rf"{_ASIDE}{_CORRECTED}{_ADVERB}:? {QUOTE}?{_VALUE}",
        judge.chosen,
        cue=_PASSWORD,
    ),
    Rule(
        "password",
        rf"(?i:wrong|incorrect|old|bad) {_ASIDE}(?i:try|use):? {QUOTE}?{_VALUE}",
        judge.chosen,
        cue=_PASSWORD,
    ),
    Rule(
        "password",
        rf"\x00P(?: {_WORD}){{1,5}} {_IS}:? {QUOTE}?{_VALUE}",
        judge.chosen,
        cue=r"\x00P",
    ),
    Rule(
        "password",
        rf"(?i:password|passphrase){_OF} is{_ADVERB}:? ([A-Za-z-]+)"
        rf"(?:[.!]?{LINE_END}|[.,] | if | and )",
        judge.unusual,
        cue=_PASSWORD,
    ),
    Rule(
        "password",
        rf"(?:(?:{MAYBE_PASSWORD}|{_PASSWORD}) {_IS}|{_PASSWORD})[ \t]+(?:{QUOTED}|{_VALUE})",
        judge.likely,
        cue=rf"{_PASSWORD}|{MAYBE_PASSWORD} {_IS} ",
    ),
    Rule(
        "password",
        rf"{_PASSWORD}(?: [^\s:\\]+){{0,6}}:{BLANK}*(?:```[a-z]*{NEWLINE})?{QUOTE}?{_VALUE}"
        rf"{QUOTE}?{LINE_END}",
        judge.chosen,
        cue=_PASSWORD,
    ),
    Rule(
        "password",
        rf"(?:^|{BLANK}){QUOTE}?{_VALUE}{QUOTE}? (?:as|is|for|als|comme"
        rf"|como) (?:[a-z]+ ){{0,3}}{PASSWORD_WORD}",
        judge.chosen,
        cue=_PASSWORD,
    ),
    Rule(
        "password",
        rf"(?:, pass|\w /) {QUOTE}?{_VALUE}{QUOTE}?(?: is the {_LOGIN}|{LINE_END})",
        judge.generated,
        cue=rf", pass |is the {_LOGIN}",
    ),
    # The words of other languages are rare in code, and no rule knows their grammar.
    Rule(
        "password",
        _ANY_TOKEN,
        judge.likely,
        cue=r"\x00P",
        within=Stretch(r"\x00P", _SENTENCE_END, 80),
    ),
    Rule(
        "secret",
        _ANY_TOKEN,
        judge.generated,
        cue=r"\x00[SK]",
        within=Stretch(r"\x00[SK]", _SENTENCE_END, 50),
    ),
    Rule(
        "password",
        _ANY_TOKEN,
        judge.generated,
        cue=_PASSWORD,
        within=Stretch(rf"{_PASSWORD}|{MAYBE_PASSWORD} (?:de|del|es|è)[ :]", _SENTENCE_END, 100),
    ),
    Rule(
        "password",
        rf"(?:{_LOGIN}(?: [\w.-]+){{0,4}}(?::|\*\*:|:\*\*| with| as| using| are| is)"
        rf"|(?i:user(?:name)? ?/ ?pass(?:word)?):?) +{_ACCOUNT}(?: ?/ ?|:| with "
        rf"| and ){QUOTE}?{_VALUE}",
        judge.chosen,
        cue=rf"{_LOGIN}|(?i:/ ?pass)",
    ),
    Rule(
        "secret",
        rf"{HARMLESS}|(?i:secret|token|(?:api|access|secret) key){_SAID}{QUOTE}?{_VALUE}",
        judge.random_looking,
        cue=r"(?i:secret|token|key)(?:'s| (?:for|of|on|to|is|was|[-=]))",
    ),
    Rule(
        "secret",
        rf"{HARMLESS}|{_A_KEY}(?:{_BETWEEN}+[A-Za-z']+){{0,5}}{_BETWEEN}+{QUOTE}?{_HAS_DIGIT}",
        judge.generated_key,
        cue=rf"{_A_KEY}[^\w]",
        also=_CHOPPY,
    ),
)
