"""What the redactor looks for, in RE2 syntax.

Text is often JSON, or JSON inside JSON, so a quote or line end may follow any number of
backslashes. A rule must treat the escaped and the plain spelling alike.
"""

from collections.abc import Callable
from typing import NamedTuple

from hippo_core.redaction import values as judge


class Rule(NamedTuple):
    kind: str
    pattern: str
    """The secret is the group that took part, and a match in which none did is passed over.

    A pattern with no groups at all matches just the secret, which is much faster on long ones.
    """
    is_secret: Callable[[str, str, str], bool] = judge.always
    cue: str = ""
    """A cheaper pattern that tells whether `pattern` is worth running. By default, itself."""


_ESCAPE = r"\\+(?:[nrtbf]|u[0-9a-f]{4})"
_START = rf"(?:{_ESCAPE}|%[0-9A-F]{{2}}|\[[0-9;]*m|\b)"
_SPACE = r"(?:[ \t]|\\+t)"
_NEWLINE = r"(?:\r?\n|(?:\\+r)?\\+n)"
_QUOTE = r"""(?:\\*["'`])"""
_BASE64 = r"[A-Za-z0-9+/]"

# What viewers, diffs and source code put around the lines of a key.
_MARGIN = rf"""(?:[ \t\d:|>+#*,→-]|\\+t|{_QUOTE}|[\w./-]+[:-]\d+[:-])*"""
_NEXT_LINE = rf"(?:{_MARGIN}{_NEWLINE})+{_MARGIN}"
_KEY_LABEL = r"[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_KEY_BEGIN, _KEY_END = f"-{{4,5}} ?BEGIN {_KEY_LABEL}", f"-{{4,5}} ?END {_KEY_LABEL}"
_KEY_HEADERS = rf"(?:{_NEXT_LINE}(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]*)*"
_KEY_GAP = rf"(?:{_NEXT_LINE}| *)"
_KEY_LINE = r"(?:[A-Za-z0-9+/=]|\\+/)"
_KEY_BODY = rf"{_KEY_LINE}{{16,}}(?:(?:{_NEXT_LINE}| ){_KEY_LINE}{{16,}})*"
_KEY_CLOSE = rf"(?:{_KEY_GAP}{_KEY_LINE}+){{0,2}}{_KEY_GAP}{_KEY_END}"
_PRIVATE_KEY = (
    rf"{_KEY_BEGIN}{_KEY_HEADERS}{_KEY_GAP}(?:{_KEY_LINE}*{_KEY_LINE}{_KEY_GAP}{_KEY_END}"
    rf"|{_KEY_BODY}(?:{_KEY_CLOSE})?)|{_KEY_BODY}{_KEY_CLOSE}"
)

_TOKENS = (
    ("aws-key", "A[KS]IA", r"[A-Z0-9]{16,}"),
    ("google-key", r"AIza|GOCSPX-|ya29\.|1//0", r"[\w-]{24,}(?:\.[\w-]{8,})*"),
    ("github-token", "gh[pousr]_|github_pat_", r"\w{20,}"),
    ("gitlab-token", "gl(?:pat|dt|rt|ptt|cbt|oas)-", r"[\w-]{20,}(?:\.\w{2}\.\w{9})?"),
    ("slack-token", r"xox[abeprs]-|xapp-", r"\d[\w-]{9,}"),
    ("stripe-key", "[sr]k_(?:live|test)_|whsec_", r"[A-Za-z0-9]{16,}"),
    ("anthropic-key", "sk-ant-", r"[\w-]{16,}"),
    ("openai-key", "sk-(?:proj|svcacct|admin)-", r"[\w-]{16,}"),
    ("api-key", "sk-|xai-|pplx-|gsk_|r8_", r"(?:or-v1-)?[A-Za-z0-9]{20,}[\w-]*"),
    ("npm-token", "npm_", r"[A-Za-z0-9]{30,}"),
    ("hippo-key", "hippo_key_", r"[0-9a-f]{32,}"),
    ("pypi-token", "pypi-Ag", r"[\w-]{20,}"),
    ("huggingface-token", "hf_", r"[A-Za-z0-9]{30,}"),
    ("age-key", "AGE-SECRET-KEY-", r"(?:PQ-)?1[A-Z0-9]{20,}"),
    ("sendgrid-key", r"SG\.", r"[\w-]{20,}\.[\w-]{20,}"),
    ("token", r"do[opr]_v1_|shp(?:at|ss|ca)_|lin_api_|sbp_|ntn_|dapi", r"[A-Za-z0-9]{32,}"),
    ("token", r"hv[sb]\.|dckr_pat_|sntry[su]_|glsa_|tskey-|sb_secret_|ATATT", r"[\w=-]{24,}"),
    ("jwt", "eyJ", r"[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]+)*"),
)

_PASSWORD = r"(?i:pass(?:word|wd|phrase)|[_.-]pass|pwd)"
_SECRET = (
    r"(?i:secret(?:[_-]?key(?:_base)?)?|(?:api|access|private|account|master|signing|encryption)"
    r"[_-]?key|(?:api|access|auth|refresh|session|bot)[_-]?token)"
)
_MAYBE_SECRET = r"(?i:token|[_-]auth|\bauth|credentials?|[?&-]sig(?:nature)?|key-data)"
_HARMLESS = r"(?i:(?:next|page|starting|continuation|idempotency)[_-]?token|public_key|cache_key)"
_SUFFIX = r"(?i:_?\d|_(?:prod|production|staging|dev|test|old|new|value))?"
_CLOSE = rf"{_SUFFIX}(?:{_QUOTE}\]?|\*\*)?"
_IS = rf"{_CLOSE}{_SPACE}*(?:: ?&?[A-Za-z]+ =|:=|=>|[:=]){_SPACE}*"


def _string(quote: str, depth: str = "*", inner_depth: str = "{15}") -> str:
    """A string on one line. The depths count backslashes before its own and its inner quotes."""
    # A quote that a space, comma or bracket follows closes a string and opens none.
    first = rf"(?:[^\s,;:)\]}}\\{quote}]|\\+u)"
    rest = rf"[^\r\n\\{quote}]|\\+[^nr\r\n\\{quote}]|\\{inner_depth}{quote}"
    return rf"\\{depth}{quote}({first}(?:{rest})*)\\{depth}{quote}"


_DOUBLE_QUOTED = (_string('"', f"{{{n}}}", f"{{{2 * n + 1}}}") for n in (0, 1, 3))
_QUOTED = "(?:{})".format("|".join((*_DOUBLE_QUOTED, _string("'"), _string("`"))))


def _bare(stops: str = "", last: str = "") -> str:
    """A value without quotes: up to white space or one of `stops`, and not ending in `last`."""
    ends = rf"""\s"'`\\{stops}"""
    return rf"""((?:[^{ends}]|\\+[^nrt{ends}])*[^{ends}{last}])"""


def _assignments(kind: str, name: str) -> tuple[Rule, ...]:
    value = _bare(last=",;.)}")
    return (
        Rule(kind, f"{name}{_IS}[bru]?{_QUOTED}", judge.quoted, cue=f"{name}{_IS}[bru]?{_QUOTE}"),
        Rule(kind, rf"{name}{_SUFFIX}={_bare(',;&', ').')}", judge.unquoted),
        Rule(kind, rf"\.?{name}{_CLOSE}(?::(?:\*\*)?| += ?){_SPACE}+{value}", judge.unquoted),
    )


_VARIABLE = rf"{_SUFFIX}={_bare(last=',;')}"
_FLAG = r"--(?:[a-z]+-)*"
_SCHEME = r"(?i:bearer|basic|token|bot|apikey|negotiate|ntlm) +"
_CREDENTIAL = r"([\w.~+/:|-]{6,}=*)"
_SAID = r"(?: (?:for|of|on|to)(?: [\w.@/-]+){1,4})? (?:is|was|to)(?: now| still| set to)?:? +"
_SAID_NAME = r"(?i:pass(?:word|phrase|code))"
_SAID_KEY = r"(?i:secret|token|(?:api|access|secret) key)"
_ARGUMENTS = r"(?: +[^\s\\]+)*? +"
_LETTER = r"A-Za-z0-9\x{c0}-\x{24f}"
_JUNK = r"\x01-\x06\x0e-\x1a\x1c-\x1f\x{fffd}"

# Of two rules that find a secret at the same place, the earlier one names it.
RULES = (
    Rule("private-key", _PRIVATE_KEY, cue="PRIVATE KEY(?: BLOCK)? ?--"),
    *(
        Rule(kind, f"{_START}((?:{prefix}){rest})", cue=f"(?:{prefix})[\\w-]")
        for kind, prefix, rest in _TOKENS
    ),
    Rule(
        "webhook",
        r"(?:hooks\.slack\.com/[a-z]+|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,})",
        cue=r"hooks\.slack|/api/webhooks",
    ),
    Rule("token", r"/bot(\d{6,}:[\w-]{30,})", cue=r"/bot\d"),
    Rule(
        "authorization",
        rf"(?i:authorization){_CLOSE} *[:=,] *{_QUOTE}?{_SCHEME}{_CREDENTIAL}",
        judge.credential,
    ),
    Rule(
        "authorization",
        rf"(?:(?i:authorization){_IS}{_QUOTE}?|[Bb]earer +){_CREDENTIAL}",
        judge.random_looking,
    ),
    Rule(
        "cookie",
        rf"""(?i:cookie){_CLOSE}(?:: *{_QUOTE}?| *= *{_QUOTE}| {_QUOTE})"""
        r"""([\w.-]+=[^\s"'`\\;]+(?:; ?[\w.-]+=[^\s"'`\\;]*)*)""",
        judge.cookies,
    ),
    Rule("password", r"""://[^\s/:"'`\\\[]*:([^\s/"'`\\]+)@[\w\[$]""", judge.literal),
    Rule("token", r"://([\w-]{20,})@\w", judge.random_looking, cue=r"://[\w-]+@"),
    Rule("password", rf"(?:PASS(?:WORD|WD|PHRASE)|_PASS|_PWD){_VARIABLE}", judge.variable),
    Rule("secret", rf"(?:SECRET|(?:SECRET|API|ACCESS)_?KEY|_TOKEN){_VARIABLE}", judge.variable),
    *_assignments("password", _PASSWORD),
    *_assignments("secret", _SECRET),
    Rule(
        "token",
        rf"{_HARMLESS}|(?:{_MAYBE_SECRET}|_KEY){_IS}{_QUOTE}?([\w+/~-][\w.+/~:-]{{7,}}[=(\[]*)",
        judge.random_looking,
        cue=rf"(?:{_MAYBE_SECRET}|_KEY){_IS}{_QUOTE}?[\w.+/~:-]*(?:\d|[A-Z][a-z]+[A-Z][A-Z])",
    ),
    Rule("password", r"(?i:<password>)([^<\s\\]+)</", judge.literal),
    Rule(
        "secret",
        rf"name: \w*(?:PASSWORD|SECRET|TOKEN|API_KEY){_NEXT_LINE}value: {_QUOTE}?{_bare()}",
        judge.literal,
    ),
    Rule("password", rf"(?:(?i:with password)|IDENTIFIED BY|PASSWORD) {_QUOTED}", judge.literal),
    Rule("password", rf"(?:{_FLAG}pass(?:word|wd|phrase)|sshpass -p) +{_QUOTED}", judge.quoted),
    Rule(
        "password",
        rf"(?:{_FLAG}pass(?:word|wd|phrase)|sshpass -p|login \S+ password|ENV \w*PASSWORD) +"
        rf"{_bare(last=',.)')}",
        judge.stated,
    ),
    Rule(
        "secret",
        rf"(?:{_FLAG}(?:(?:api|access|auth)-token|secret|(?:api|access|secret)-?key)"
        rf"|--token|aws_secret_access_key) +{_QUOTE}?{_bare(last=',.)')}",
        judge.random_looking,
    ),
    Rule(
        "password",
        rf"curl{_ARGUMENTS}(?:-u|--user) *{_QUOTE}?[\w.@-]+:{_bare()}",
        judge.literal,
        cue=rf" (?:-u|--user) *{_QUOTE}?[\w.@-]+:",
    ),
    Rule(
        "password",
        rf"(?:(?:mysql|mariadb)[a-z]*{_ARGUMENTS}-p|docker login{_ARGUMENTS}-p "
        rf"|redis-cli{_ARGUMENTS}-a ){_QUOTE}?{_bare()}",
        judge.literal,
        cue="mysql[a-z]* |mariadb[a-z]* |docker login |redis-cli ",
    ),
    Rule("password", rf"{_SAID_NAME}{_SAID}{_QUOTED}", judge.quoted),
    Rule("password", rf"{_SAID_NAME}{_SAID}{_bare(last=',.;)')}", judge.stated),
    Rule(
        "password",
        rf"(?i:password(?:'s)? |pass: |pass=){_bare(last=',.;)')}",
        judge.mixed,
        cue=r"(?i:password(?:'s)? |pass: |pass=)[A-Za-z]*[\d!@#$%^&*]",
    ),
    Rule("secret", rf"{_SAID_KEY}{_SAID}{_QUOTE}?{_bare(last=',.;)')}", judge.random_looking),
    Rule(
        "email",
        rf"""://[^\s/"'\\]*@|\\+[nrtbf][+-]?@|(?:{_ESCAPE})?"""
        rf"([{_LETTER}][{_LETTER}._%+-]*@(?:[{_LETTER}-]+\.)+(?:[a-z]{{2,}}|[A-Z]{{2,}})\b)",
        judge.address,
        cue=r"[^\s]@[^\s.@]+\.[\w-]",
    ),
    Rule("base64", rf";base64,({_BASE64}{{16,}}=*)", cue=";base64,"),
    Rule(
        "base64",
        rf"[\w+/-]{{200,}}=*|(?:{_BASE64}{{60,}}{_NEXT_LINE}){{3,}}{_BASE64}{{60,}}"
        rf"=*(?:{_NEXT_LINE}{_BASE64}+=+)?",
        judge.encoded,
        # Counting characters would triple the automaton. Base64 has one of these every 20 or so.
        cue=r"[a-z]\d[A-Z]|[A-Z]\d[a-z]|AAAA",
    ),
    Rule(
        "binary",
        rf"[{_JUNK}](?:[^{_JUNK}]{{0,8}}[{_JUNK}]){{15}}(?:[^{_JUNK}]{{0,32}}[{_JUNK}])*",
        cue=f"[{_JUNK}]",
    ),
)
