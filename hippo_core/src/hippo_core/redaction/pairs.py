"""Secrets whose name is itself a value, or a tag."""

from hippo_core.redaction import values as judge
from hippo_core.redaction.names import ANY, PASSWORD, SECRET
from hippo_core.redaction.syntax import BLANK, NEWLINE, NEXT_LINE, QUOTE, QUOTED, SPACE, Rule, bare

_IS = rf"{QUOTE}? *(?:=>|[:=]) *"
_NAMED = rf"(?i:name|key|id|type|field|label){_IS}{QUOTE}?[\w.:/-]*"
_VALUE = rf"(?i:(?:parameter|string|default)?value|val|content|text){_IS}"
_ATTRIBUTES = rf"(?: +[\w:-]+={QUOTE}[^\s<>\x22'\\]*{QUOTE})*?"
_AND = rf"(?:{NEXT_LINE}|{_ATTRIBUTES},?{SPACE}*{QUOTE}?)"
_CONTENT = r"(?:<!\[CDATA\[)?([^<>\s\\]+?)(?:\]\]>)?"
_TEXT = rf"{BLANK}*{_CONTENT}{BLANK}*</"

PAIRS = (
    Rule("password", rf"<[\w:.-]*{PASSWORD}{_ATTRIBUTES}>{_TEXT}", judge.quoted, cue=PASSWORD),
    Rule(
        "secret",
        rf"<[\w:.-]*(?:{SECRET}|(?i:token))>{_TEXT}",
        judge.quoted,
        cue=r"(?i:secret|key|token)>",
    ),
    Rule(
        "secret",
        rf"{_NAMED}{ANY}{QUOTE}?{_AND}{_VALUE}(?:{QUOTED}|{bare(last=',}')})",
        judge.paired,
        cue=ANY,
    ),
    Rule(
        "token",
        rf"{_NAMED}(?i:token){QUOTE}?{_AND}{_VALUE}(?:{QUOTED}|{bare(last=',}')})",
        judge.likely,
        cue=rf"(?i:token){QUOTE}?[ ,]*(?:{NEWLINE}|{QUOTE}?(?i:val))",
    ),
    Rule(
        "secret",
        rf"(?:[{{-] *{QUOTE}?|<\w+ ){_VALUE}(?:{QUOTED}|{bare(last=',')})"
        rf"(?:(?:{BLANK}|,)+){QUOTE}?{_NAMED}{ANY}\b",
        judge.paired,
        cue=ANY,
    ),
    Rule(
        "secret",
        rf"(?i:name|key)={QUOTE}[\w.:-]*{ANY}{QUOTE}{_ATTRIBUTES}>(?:{BLANK}*<value>)?{_TEXT}",
        judge.unusual,
        cue=ANY,
    ),
    Rule(
        "secret",
        rf"{ANY}:?</[\w:-]+>{BLANK}*<(?i:string|(?:param-)?value|td|dd)>(?:<code>)?{_TEXT}",
        judge.unusual,
        cue=ANY,
    ),
)
