"""What a value looks like: a placeholder, code, a figure, a passphrase or chance."""

from functools import cache
from typing import Any

import re2

from hippo_core.redaction.languages import PASSWORDS, SECRETS
from hippo_core.redaction.words import is_ordinary, makes_sentence

_VARIABLE = (
    r"\$[{(].*|\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d|env:.*)|%\w+%|[A-Z]+(?:_[A-Z]+)+|\$[A-Z_]+/.*"
    r"|\$[$!][a-z-]+|\$[a-z]+(?:[A-Z][a-z]+)+"
)
_TEMPLATE = r".*(?:\$\{|\{\{).*|#?\{.*\}|<.*>|<[a-z-]+|(?:%(?:\(\w+\))?[sdqrv]\W?)+"
_LOCATION = r"[a-z]+://.*|arn:.*|(?:~|\.\.?|/[a-z]+|/Users)/[\w./-]*"
_MASK = (
    r"[[:punct:]\s•]*|[xX]+|.*(?:\*\*\*|xxxx|XXXX|\.\.\.|…|\\u2026|\[redacted[:\]]).*|\w+[_-]xxx"
    r"|(?:\\+u2022)+"
)
_INSTRUCTION = (
    r"(?i:(?:your|insert|enter)[ _-].*|.*[_-]here|dummy|placeholder|whatever|todo|tbd|n/a"
    r"|not[_-](?:required|needed|set|used))"
)
_KEYWORD = (
    r"(?i:none|null|nil|true|false|undefined|str|string|bytes|bool|boolean|int|integer|number|text"
    r"|object|unknown|any|optional|required|default|value|hidden|redacted|masked|empty|missing"
    r"|invalid|incorrect|include|inherit|(?:pass(?:word|wd|phrase)?|(?:secret|api)[_ -]?key):?)"
)
# A package may be named like a secret. A date has a longer year or a leading zero.
_RELEASE = r"(?:0|[1-9]\d?)(?:\.(?:0|[1-9]\d{0,2}|[x*])){1,2}(?:-(?:alpha|beta|rc|next|dev)[\d.]*)?"
_VERSION = (
    rf"(?:(?:[~^v]|[<>=~!]=|~?>|<) ?)?{_RELEASE}(?:(?:,| |\|\|)+[~^<>=!]* ?[\d.x]+)*"
    r"|latest|(?:workspace|catalog):.*|npm:.*@.*"
)
PLACEHOLDER = "|".join((_VARIABLE, _TEMPLATE, _LOCATION, _MASK, _INSTRUCTION, _KEYWORD, _VERSION))

_NAME = r"[A-Za-z_$][\w$]*"
_EXPRESSION = rf"[-*&!(\[{{]*{_NAME}(?:(?:\??\.|::|->){_NAME})*(?:[(\[<].*|[,;:)\]}}!?.]*)"
_CALL_OR_ATTRIBUTE = r".*[(\[]|(?:[^\d(\[]*|[a-z_][\w.]*)[(\[].*|[a-z_]{2,}\.[a-z_]{3}.*"
_WITH_DIGITS = r".*\d[A-Za-z]+\d.*|[A-Za-z]+\d+[!?]+"
_PROGRAMMERS_NAME = r".*[<.:,;)>].*|\D*_\D*\d?|[*&!].*|[A-Za-z][a-z]+(?:[A-Z][a-z]+)+"
CODE_AFTER_EQUALS = r"[a-z_][\w.]*[(\[]|[a-z_]+\.[A-Z_]+|[a-z_.]+\(.*\)|[\w.]+\)+|[(\[{=].*"

ABOUT_SECRETS = rf"(?i).*(?:pass|pw|secret|token|key|cred|auth|{PASSWORDS}|{SECRETS}).*"
UNSPACED_SCRIPT = r"(?:[\x{e00}-\x{e7f}\x{3000}-\x{d7ff}]|\\+u(?:0e|[3-9a-d])).*"
_TECHNICAL = (
    r"(?i:sha-?\d+|md5|utf-?\d+|base\d\d|oauth2|argon2|pbkdf2|x509|aes-?\d+|rsa-?\d+|ed\d{3,}"
    r"|[hre]s(?:256|384|512)|int\d\d?|float\d\d|ipv[46]|http2|i18n|l10n|k8s|e2e|2fa|ec2|auth0"
    r"|1password|python\d|sqlite3|psycopg2|boto3|log4j|neo4j|win32|pkcs#?\d+|rfc-?\d+|iso-?\d+"
    r"|x86|amd64|arm64|latin-?1|chacha20|poly1305|crc32|blake2|fido2|saml2|socks[45]|pop3|imap4"
    r"|route53|\bs3\b|[_-]?v\d\b)"
)
FIGURE = (
    r"[#~+$(*]*[\d.,:/+x-]+(?:-?[A-Za-z%]{1,2}|-[a-z-]+|bits?|chars?|bytes?|days?|min)?\+?"
    r"|#[[:xdigit:]]+|[A-Z]+-\d+|\d{4}-\d\d-\d\d.*|v?\d+\.\d+.*|0x[[:xdigit:]]+"
)
_REFERENCE = (
    r"\^[a-z]+-\w{16,}|.*@\d+\.\d+.*|[a-z]\w*\.[a-z][A-Za-z]{3}.*|"
    r".*(?:://|[(\[{<]|\\[ux]).*|[\w.@~-]*/[\w.@/:#-]*|[\w.@-]+\.[a-z]{1,5}(?:[:#][\w:-]*)?|[=-].*"
    r"|[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+|[@$*&]+[A-Za-z_.]+\d?|[a-z]+[A-Z]?[A-Za-z]*=.*"
    r"|[\w/!-]+[/!-]\*"
)
_NUMBERED_NAME = (
    r"(?:[a-z]+|[A-Z]+)\d*(?:[_:-]+(?:[A-Za-z]+\d?|\d{1,3}))+|[A-Za-z]+(?:[_:-][A-Za-z]+\d?)+"
    r"|(?:[a-z]+[A-Z]|[A-Z][a-z]+[A-Z])[A-Za-z]+\d|\w+(?:Key|Secret|Token)s?"
    r"|[a-z]+(?:_[a-z]+){2,}\d+"
)
LETTER = r"(?:[A-Za-z\x{c0}-\x{6ff}]|\\+u0[0-6][0-9a-f]{2})"
LATIN = r"[!-~\x{c0}-\x{24f}]"
SYMBOL = r"[!@#$%^&*]"
_WORD = r"[(\[*_]*(?:\pL|[-/\x{2019}]|\\+u[0-9a-f]{4})+[)\]*_:]*"
PART_OF_SENTENCE = rf"{_WORD}|\d{{1,3}}(?:-\w+)?|-.*|\\+u20.*|{UNSPACED_SCRIPT}|{_TECHNICAL}\w*"
FILE_OR_UNIT = (
    r"png|jpe?g|gif|svg|webp|ico|css|[cm]?[jt]sx?|json|py|md|txt|html|ya?ml|toml|lock|log|tgz|gz"
    r"|zip|patch|service|socket|timer|target|slice"
)


def stands_in_for_key(lead: str, value: str) -> bool:
    """People choose passwords, but a service issues keys, and none is an ordinary word or two."""
    if not fits(r"[A-Za-z]{2,}(?:[_-][A-Za-z]+)?", value) or not fits(
        r"(?is).*(?:token|api[ _-]?key)\W*", lead
    ):
        return False
    return all(map(is_ordinary, value.replace("_", "-").split("-")))


def is_name(value: str) -> bool:
    """Of a variable, a class or a test, though it has a digit."""
    return (
        fits(_NUMBERED_NAME, value)
        or (fits(r"[A-Za-z]+\d", value) and fits(ABOUT_SECRETS, value))
        or (fits(r"\w{20,}", value) and fits(r"(?:.*[A-Z_][a-z]{3}){4}.*", value))
    )


def is_reference(value: str) -> bool:
    """A path, an address or a call. Base64 has slashes too."""
    if not fits(_REFERENCE, value) or _goes_on_after_bracket(value):
        return False
    return not (fits(r"[\w+/][\w+/.=@-]{11,}", value) and is_choppy(value))


def _goes_on_after_bracket(value: str) -> bool:
    """No call or index does, as `Pa(ss)w0rd` does. Go's maps are the exception."""
    part = r"[\w!@#$%^&*-]"
    return (
        fits(rf"\w{part}*(?:\({part}*\)|\[{part}*\]|<{part}*>)[A-Za-z\d]{part}*", value)
        and fits(r".*\d.*", value)
        and not value.startswith("map[")
    )


def without_technical_terms(value: str) -> str:
    return str(_compiled(_TECHNICAL).sub(b"", value.encode()).decode())


def is_description(value: str) -> bool:
    """Of a secret's form, such as `base64url-encoded` or `256-bit`."""
    size = r"\d{1,4}-?(?:bit|byte|char|digit)"
    term = rf"{_TECHNICAL}(?i:url|id|sum|gcm|cbc)?|(?i:uuid-?v?\d)|{size}"
    if not fits(rf"(?:[A-Za-z]+[-/])*(?:{term})s?(?:[-/](?:[A-Za-z]+|{term}))*", value):
        return False
    words = _compiled(term).sub(b"", value.encode()).decode().replace("/", "-").split("-")
    return sum(not is_ordinary(word) for word in words) < 2


def is_message(value: str) -> bool:
    words = value.rstrip(".!").split()
    return value[0].isupper() and 2 * sum(map(is_ordinary, words)) > len(words)


def is_passphrase(value: str) -> bool:
    if not fits(r"[A-Za-z]+(?:-[A-Za-z]+){2,}|[A-Za-z]+(?:[_-][A-Za-z]+)+[_-]?\d{2,}", value):
        return False
    words = [word.decode() for word in _compiled("[A-Za-z]+").findall(value.encode())]
    is_name = value.isupper() or fits(ABOUT_SECRETS, value)
    return sum(not is_ordinary(word) for word in words) >= 2 and not is_name


def is_spaced_passphrase(value: str) -> bool:
    """Uncommon words that make no sentence: four, or three and a number."""
    if not fits(r"[A-Za-z][a-z]+(?: [A-Za-z][a-z]+){2,7}(?: [a-z]+| ?\d{1,4})!?", value):
        return False
    words = value.rstrip("0123456789!").split()
    if any(map(makes_sentence, words)) or fits(rf"\w+(?:ed|ly|ing) .*|{ABOUT_SECRETS}", value):
        return False
    return 2 * sum(not is_ordinary(word) for word in words) > len(words)


def is_code(value: str) -> bool:
    if not fits(_EXPRESSION, value):
        return value.startswith(("(", "[", "{", "<", "=", ">"))
    if _goes_on_after_bracket(value):
        return False
    if fits(_CALL_OR_ATTRIBUTE, value):
        return True
    if fits(r"[a-z]+(?:[A-Z][a-z]+)+!|\w+(?:Key|Secret|Token|Type)s?", value):
        return True
    return fits(_PROGRAMMERS_NAME, value) and not fits(_WITH_DIGITS, value)


def is_choppy(value: str) -> bool:
    """Whether digits and cases take turns more often than in any name."""
    runs = _compiled(r"[A-Z]?[a-z]+|[A-Z]+|\d+").findall(value.encode())
    return (
        len(runs) >= 4 and sum(map(len, runs)) < 2.7 * len(runs) and fits(r".*\d[A-Za-z].*", value)
    )


def share_of_capitals(value: str) -> float:
    return sum(map(str.isupper, value)) / len(value)


def fits(pattern: str, value: str) -> bool:
    return _compiled(pattern).fullmatch(value.encode()) is not None


@cache
def _compiled(pattern: str) -> Any:
    return re2.compile(pattern.encode())
