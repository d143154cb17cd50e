"""Secrets that code, a settings file or a request gives a name to."""

from hippo_core.redaction import names
from hippo_core.redaction import values as judge
from hippo_core.redaction.names import ANY, HARMLESS, MAYBE_PASSWORD, MAYBE_SECRET, PASSWORD, SECRET
from hippo_core.redaction.syntax import (
    BLANK,
    LINE_END,
    NEWLINE,
    QUOTE,
    QUOTED,
    SPACE,
    Rule,
    Stretch,
    bare,
)

_SUFFIX = r"(?i:_?\d|_?(?:prod|production|staging|dev|test|old|new|value|confirm(?:ation)?))?"
_CLOSE = rf"{_SUFFIX}(?:{QUOTE}\]?|\*\*|\[\d*\])?"
_TYPE = (
    r"(?:: ?&?(?:'static )?[A-Za-z][\w.\[\]]*\??(?: \| \w+)?| (?i:string|text|n?varchar\(\d+\)))"
)
_WIDE_COLON = r"[\x{ff1a}\x{ff1d}]|\\+uff1[ad]"
_IS = rf"{_CLOSE}(?:{_TYPE} =|{SPACE}*(?:[:?]=|=>|<-|[:=]|{_WIDE_COLON}))(?:\*\*)?{SPACE}*"
# What may stand before a string without changing it.
_WRAPPER = (
    r"""(?:[bruNL@]|(?:\\*"){2}|''|(?:new )?(?:String|SecretStr|Secret|Some|\[\]byte|Buffer)"""
    r"(?:(?:::|\.)(?:from|new))?\()?"
)
_STRING = f"{_WRAPPER}{QUOTED}"
_SIGNED = r"""[\\"'`* ]*[:=\x{ff1a}]"""
_LOOSE = bare(",;&", ".)}")
# In a URL an ampersand ends the value, but then another `name=` follows.
_WITH_AMPERSAND = r"""([^\s"'`\\&=,;]+(?:&[^\s"'`\\&=,;]+)+)(?:[\s"'`\\,;]|$)"""
_VARIABLE = rf"{_SUFFIX}={bare(last=',;')}"


def _assignments(kind: str, name: str) -> tuple[Rule, ...]:
    value = bare(last=",;.)}")
    sign = rf"(?::(?:\*\*)?| += ?| +\?=|{SPACE}+:){SPACE}+|{SPACE}*(?:{_WIDE_COLON}){SPACE}*"
    below = rf"{_CLOSE}:(?: *[|>][+-]?)?{SPACE}*{NEWLINE}(?:{BLANK}|```[a-z]*{NEWLINE})*"
    forms = (
        (rf"{_IS}(?:{NEWLINE}{SPACE}+)?{_STRING}", judge.quoted, ""),
        (rf"{_SUFFIX}={bare(',;&', ').')}", judge.unquoted, r"\w*="),
        (rf"{_SUFFIX}={_WITH_AMPERSAND}", judge.likely, r"\w*="),
        (rf"{_CLOSE}(?:{sign}){value}", judge.unquoted, ""),
        (rf"{_CLOSE}:{_LOOSE}", judge.likely, r"\w*[*`]*:[^\s]"),
        (
            rf"{below}{QUOTE}?{bare(last=':,;')}{QUOTE}?{LINE_END}",
            judge.chosen,
            r"\w*[*`]*:[ |>+-]*[\r\n\\]",
        ),
        (rf"{_CLOSE} *[!=]==? *{QUOTED}", judge.unusual, r"""\w*[\\"'\] ]*[!=]="""),
        (rf"(?:\(|{SPACE}+){_STRING}", judge.likely, rf"(?:\(|{SPACE}+){QUOTE}"),
    )
    return tuple(
        Rule(kind, rf"{HARMLESS}|\.?{name}{rest}", is_secret, cue=name + cue)
        for rest, is_secret, cue in forms
    )


_SCHEME = r"(?i:bearer|basic|token|bot|apikey|negotiate|ntlm) +"
_CREDENTIAL = r"([\w.~+/:|-]{6,}=*)"

REQUESTS = (
    Rule(
        "authorization",
        rf"(?i:authorization){_CLOSE} *[:=,] *{QUOTE}?{_SCHEME}{_CREDENTIAL}",
        judge.credential,
        cue="(?i:authorization)",
    ),
    Rule(
        "authorization",
        rf"(?:(?i:authorization){_IS}{QUOTE}?|[Bb]earer +){_CREDENTIAL}",
        judge.random_looking,
        cue="(?i:authorization|bearer )",
    ),
    Rule(
        "cookie",
        rf"""(?:(?i:cookie){_CLOSE}(?:: *{QUOTE}?| *= *{QUOTE}| {QUOTE})| -b {QUOTE})"""
        r"""([\w.-]+=[^\s"'`\\;]+(?:; ?[\w.-]+=[^\s"'`\\;]*)*)""",
        judge.cookies,
        cue="(?i:cookie)| -b ",
    ),
    Rule(
        "cookie",
        rf"(?:sessionid|SESS(?:ION)?ID|connect\.sid)={_LOOSE}",
        judge.generated,
        cue=r"(?:sessionid|SESS(?:ION)?ID|\.sid)=",
    ),
    Rule("password", r"""://[^\s/:"'`\\\[]*:([^\s/"'`\\]+)@[\w\[$]""", judge.literal),
    Rule("password", r"""\w:([^\s"'`\\]+)@(?:tcp|unix)\(""", judge.literal, cue=r"@(?:tcp|unix)\("),
    Rule("token", r"://([\w-]{20,})@\w", judge.random_looking, cue=r"://[\w-]+@"),
)

ASSIGNMENTS = (
    Rule("password", rf"(?:PASS(?:WORD|WD|PHRASE)|_PASS|_PWD){_VARIABLE}", judge.variable),
    Rule("secret", rf"(?:SECRET|(?:SECRET|API|ACCESS)_?KEY|_TOKEN){_VARIABLE}", judge.variable),
    *_assignments("password", PASSWORD),
    *_assignments("secret", SECRET),
    Rule(
        "token",
        rf"{HARMLESS}|(?:{MAYBE_SECRET}|_KEY){_IS}{QUOTE}?([\w+/~-][\w.+/~:-]{{7,}}[=(\[]*)",
        judge.random_looking,
        cue=rf"(?:{MAYBE_SECRET}|_KEY){_IS}{QUOTE}?[\w.+/~:-]*(?:\d|[A-Z][a-z]+[A-Z][A-Z])",
    ),
    Rule(
        "password",
        rf"\bPASS: |(?:{MAYBE_PASSWORD}|[a-z]Pass|[a-z]Pw){_IS}(?:{QUOTED}|{_WITH_AMPERSAND}"
        rf"|{_LOOSE})",
        judge.likely,
        cue=rf"(?:{MAYBE_PASSWORD}|[a-z]Pass|[a-z]Pw){_SIGNED}",
    ),
    Rule(
        "password",
        rf"(?i:user(?:name)?){_IS}[^\s,]+,{BLANK}*{QUOTE}?(?i:pass|pw){_IS}{QUOTED}",
        judge.quoted,
        cue=rf"{MAYBE_PASSWORD}{_SIGNED}",
    ),
    Rule(
        "password",
        rf"(?:\bPIN|_PIN|(?i:\bpin[ _-]?code))(?:{_IS}| is ){QUOTE}?(\d{{4,8}})\b",
        cue=r"PIN\b|(?i:pin[ _-]?code)",
    ),
    # A name that goes on, such as `PASSWORD_ADMIN`.
    Rule(
        "secret",
        rf"{ANY}(?:{names.DESCRIBING}|(?:[_.-][A-Za-z]|[A-Z])\w*{_IS}(?:{QUOTED}|{_LOOSE}))",
        judge.likely,
        cue=rf"{ANY}(?:[_.-][A-Za-z]|[A-Z])",
    ),
)

_OTHERWISE = (
    r"(?:\?\?=?|\|\|=?|\?:|\.(?:unwrap_or(?:_else)?|orElse|getOrElse|default)\((?:\|_?\|)?"
    rf"|\| *default[ (]|{QUOTE}\) *\{{)"
)
_LOOKUP = (
    r"(?i:env(?:iron)?\w*|get(?:Property|OrDefault|String|Value)?|fetch|config|setdefault"
    r"|coalesce|lookup|param)\("
)
_SETTER = (
    r"(?i:define|set(?:env|Property|Default|Item|Header)?|put(?:String|env)?|add(?:Header)?"
    r"|\.String|\.StringVar|\.Getenv)\((?:&?[\w.]+, *)?"
)
_KEY = rf"{BLANK}*{QUOTE}[\w.:/-]*"
_LISTED = rf"{ANY}\w*{QUOTE},"
_SECOND = rf"{QUOTE},{BLANK}*(?:(?:default|fallback) ?[=:] ?)?{_STRING}"

DEFAULTS = (
    Rule(
        "secret",
        rf"(?:{_LOOKUP}|{_SETTER}){_KEY}{ANY}{_SUFFIX}{_SECOND}",
        judge.quoted,
        cue=_LISTED,
    ),
    Rule("secret", rf"{ANY}{_SUFFIX}{_SECOND}", judge.likely, cue=_LISTED),
    Rule(
        "secret",
        rf"{ANY}{_IS}[\w.:]*{_LOOKUP}{_KEY}{_SECOND}",
        judge.quoted,
        cue=ANY,
    ),
    Rule(
        "token",
        rf"(?i:token){_IS}[\w.:]*{_LOOKUP}{_KEY}{_SECOND}",
        judge.likely,
        cue=r"(?i:token) ?[:=] ?[\w.:]+\(",
    ),
    Rule(
        "secret",
        rf"(?:{_OTHERWISE}|\belse|\bor) *{_STRING}",
        judge.likely,
        cue=ANY,
        within=Stretch(rf"{ANY}{_IS}", rf"{NEWLINE}|[;,] ", 200),
    ),
    Rule(
        "secret",
        rf"{ANY}{_SUFFIX}(?:{QUOTE}?[)\]]*|{_IS}[\w.$?]+(?:[(\[][^\s()]*[)\]])?)"
        rf"(?:\.\w+\(\))*{BLANK}*(?:{_OTHERWISE}{BLANK}*|or ){_STRING}",
        judge.fallback,
        cue=ANY,
    ),
    Rule(
        "secret",
        rf"(?:\$\{{[\w.-]*{ANY}{_SUFFIX}|{ANY}{_IS}{QUOTE}?\$\{{[\w.]+)(?::[-=]?|[-=])"
        rf"""(?:{QUOTED}|([^\s"'`\\{{}}?+=-][^\s"'`\\{{}}]*))\}}""",
        judge.quoted,
        cue=ANY,
    ),
    # An option of a command, a field of a model or a variable of a template.
    Rule(
        "secret",
        rf"(?i:default(?:_?value)?){QUOTE}? *[=:(] *{_STRING}",
        judge.quoted,
        cue=ANY,
        within=Stretch(
            rf"{QUOTE}(?:--[a-z-]*)?(?:{ANY}|-token){QUOTE},"
            rf"|{ANY}{_IS}[\w.]*(?i:field|option|argument)\(|{ANY}{QUOTE}?(?: = |: | )\{{",
            rf"\){SPACE}*,?{NEWLINE}|[}}\]]|add_argument|option\(",
            300,
        ),
    ),
    Rule(
        "secret",
        rf"{ANY}(?:{_IS}[\w.]*(?:Field|Option)\("
        rf"| [<\[]\w+[>\]]{QUOTE}, *{QUOTE}[^\n\\\x22']*{QUOTE}, *)"
        rf"{QUOTED}",
        judge.quoted,
        cue=ANY,
    ),
)
