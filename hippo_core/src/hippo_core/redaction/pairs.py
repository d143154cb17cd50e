"""Secrets whose name is itself a value, a tag or a question."""

from hippo_core.redaction import values as judge
from hippo_core.redaction.asking import FILE, QUESTION
from hippo_core.redaction.names import ANY, PASSWORD, SECRET
from hippo_core.redaction.syntax import (
    BLANK,
    LINE_END,
    NEWLINE,
    NEXT_LINE,
    QUOTE,
    QUOTED,
    SPACE,
    Rule,
    bare,
)

_IS = rf"{QUOTE}? *(?:=>|[:=]) *"
_NAMED = rf"(?i:name|key|id|type|field|label){_IS}{QUOTE}?[\w.:/-]*"
_VALUE = rf"(?i:(?:parameter|string|default)?value|val|content|text){_IS}"
_ATTRIBUTES = rf"(?: +[\w:-]+={QUOTE}[^\s<>\x22'\\]*{QUOTE})*?"
_AND = rf"(?:{NEXT_LINE}|{_ATTRIBUTES},?{SPACE}*{QUOTE}?)"
_CONTENT = r"(?:<!\[CDATA\[)?([^<>\s\\]+?)(?:\]\]>)?"
_TEXT = rf"{BLANK}*{_CONTENT}{BLANK}*</"
# A browser tool's arguments: which field, how to find it, and what to type.
_FIELD = rf"{_IS}[^\n,]{{0,40}}{PASSWORD}(?:[ \]_-][^\n,\\]{{0,30}}|{QUOTE}\])?{QUOTE}?"
_THEN = rf"(?:,{BLANK}*|{NEWLINE}){QUOTE}?"
_ELEMENT = r"\b(?:element|selector|locator|target)"
_IN_BROWSER = rf"(?:element|selector|locator|target){QUOTE}? ?[:=]|textbox"
_DETAIL = rf"(?:ref|target|uid|index|type|submit|slowly|clear){_IS}{QUOTE}?[\w-]+{QUOTE}?{_THEN}"
_TYPED = rf"(?:text|value|keys){_IS}(?:{QUOTED}|([^\s\x22'\\]+(?: [^\s\x22'\\]+)*))"
_TYPED_COMMAND = rf"[$%>] (?:sudo )?(?:(?:echo|printenv) {QUOTE}?[${{\w]*{ANY}\}}?|cat \S*{FILE})"

PAIRS = (
    Rule(
        "password",
        rf"(?:{_ELEMENT}{_FIELD}{_THEN}|name{_FIELD}{_THEN}type{_IS}{QUOTE}?textbox{QUOTE}?{_THEN})"
        rf"(?:{_DETAIL})*{_TYPED}",
        judge.quoted,
        cue=PASSWORD,
        also=_IN_BROWSER,
    ),
    Rule(
        "password",
        rf"{_TYPED}{_THEN}(?:{_DETAIL})*(?:element|selector|locator){_FIELD}",
        judge.quoted_password,
        cue=PASSWORD,
        also=_IN_BROWSER,
    ),
    # A page as such a tool describes it.
    Rule(
        "password",
        rf"textbox {QUOTE}[^\n\x22\\]*{PASSWORD}[ *:]*{QUOTE}(?: \[[\w=]+\])*: {QUOTE}?{bare()}",
        judge.quoted,
        cue=PASSWORD,
        also=_IN_BROWSER,
    ),
    # A question with its answer, and a terminal with a command's output.
    Rule(
        "password",
        rf"{QUESTION}[^\n\x22\\]{{0,60}}{QUOTE}={QUOTED}",
        judge.answer,
        cue=rf"\?{QUOTE}={QUOTE}",
    ),
    Rule(
        "secret",
        rf"{_TYPED_COMMAND}{QUOTE}?(?: [^\n\\]*)?{NEWLINE}{bare()}{LINE_END}",
        judge.listed,
        cue=r"[$%>] (?:sudo |echo |printenv |cat )",
        also=ANY,
    ),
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
