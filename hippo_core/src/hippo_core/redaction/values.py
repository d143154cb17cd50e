"""Tells a secret from the code, placeholder or ordinary word that stands where one could.

A judge gets what its rule matched before the value, the value, and the two bytes that follow.
"""

from functools import cache
from typing import Any

import re2

from hippo_core.redaction.languages import PASSWORDS, SECRETS
from hippo_core.redaction.names import PASSWORD_WORD
from hippo_core.redaction.words import is_ordinary

_VARIABLE = r"\$[{(].*|\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d|env:.*)|%\w+%|[A-Z]+(?:_[A-Z]+)+|\$[A-Z_]+/.*|\$[$!][a-z-]+|\$[a-z]+(?:[A-Z][a-z]+)+"
_TEMPLATE = r".*(?:\$\{|\{\{).*|#?\{.*\}|<.*>|<[a-z-]+|(?:%(?:\(\w+\))?[sdqrv]\W?)+"
_LOCATION = r"[a-z]+://.*|arn:.*|(?:~|\.\.?|/[a-z]+|/Users)/[\w./-]*"
_MASK = r"[[:punct:]\s•]*|[xX]+|.*(?:\*\*\*|xxxx|XXXX|\.\.\.|…|\\u2026|\[redacted[:\]]).*|\w+[_-]xxx|(?:\\+u2022)+"
_INSTRUCTION = r"(?i:(?:your|insert|enter)[ _-].*|.*[_-]here|dummy|placeholder|whatever|todo|tbd|n/a|not[_-](?:required|needed|set|used))"
_KEYWORD = (
    r"(?i:none|null|nil|true|false|undefined|str|string|bytes|bool|boolean|int|integer|number|text"
    r"|object|unknown|any|optional|required|default|value|hidden|redacted|masked|empty|missing"
    r"|invalid|incorrect|include|inherit|(?:pass(?:word|wd|phrase)?|(?:secret|api)[_ -]?key):?)"
)
_PLACEHOLDER = "|".join((_VARIABLE, _TEMPLATE, _LOCATION, _MASK, _INSTRUCTION, _KEYWORD))

_NAME = r"[A-Za-z_$][\w$]*"
_EXPRESSION = rf"[-*&!(\[{{]*{_NAME}(?:(?:\??\.|::|->){_NAME})*(?:[(\[<].*|[,;:)\]}}!?.]*)"
_CALL_OR_ATTRIBUTE = r".*[(\[]|(?:[^\d(\[]*|[a-z_][\w.]*)[(\[].*|[a-z_]{2,}\.[a-z_]{3}.*"
_WITH_DIGITS = r".*\d[A-Za-z]+\d.*|[A-Za-z]+\d+[!?]+"
_PROGRAMMERS_NAME = r".*[<.:,;)>].*|\D*_\D*\d?|[*&!].*|[A-Za-z][a-z]+(?:[A-Z][a-z]+)+"
_CODE_AFTER_EQUALS = r"[a-z_][\w.]*[(\[]|[a-z_]+\.[A-Z_]+|[a-z_.]+\(.*\)|[\w.]+\)+|[(\[{=].*"

_ABOUT_SECRETS = rf"(?i).*(?:pass|pw|secret|token|key|cred|auth|{PASSWORDS}|{SECRETS}).*"
_UNSPACED_SCRIPT = r"(?:[\x{e00}-\x{e7f}\x{3000}-\x{d7ff}]|\\+u(?:0e|[3-9a-d])).*"
_TECHNICAL = (
    r"(?i:sha-?\d+|md5|utf-?\d+|base\d\d|oauth2|argon2|pbkdf2|x509|aes-?\d+|rsa-?\d+|ed\d{3,}"
    r"|[hre]s(?:256|384|512)|int\d\d?|float\d\d|ipv[46]|http2|i18n|l10n|k8s|e2e|2fa|ec2|auth0"
    r"|1password|python\d|sqlite3|psycopg2|boto3|log4j|neo4j|win32|pkcs#?\d+|rfc-?\d+|iso-?\d+"
    r"|x86|amd64|arm64|latin-?1|chacha20|poly1305|crc32|blake2|fido2|saml2|socks[45]|pop3|imap4"
    r"|route53|\bs3\b|[_-]?v\d\b)"
)
_FIGURE = (
    r"[#~+$(*]*[\d.,:/+x-]+(?:-?[A-Za-z%]{1,2}|-[a-z-]+|bits?|chars?|bytes?|days?|min)?\+?"
    r"|#[[:xdigit:]]+|[A-Z]+-\d+|\d{4}-\d\d-\d\d.*|v?\d+\.\d+.*|0x[[:xdigit:]]+"
)
_REFERENCE = (
    r".*(?:://|[(\[{<]|\\[ux]).*|[\w.@~-]*/[\w.@/:#-]*|[\w.@-]+\.[a-z]{1,5}(?:[:#][\w:-]*)?|[=-].*"
    r"|[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+|[@$*&]+[A-Za-z_.]+\d?|[a-z]+[A-Z]?[A-Za-z]*=.*"
)
_NUMBERED_NAME = r"(?:[a-z]+|[A-Z]+)\d*(?:[_:-]+(?:[A-Za-z]+\d?|\d{1,3}))+|[A-Za-z]+(?:[_:-][A-Za-z]+\d?)+|(?:[a-z]+[A-Z]|[A-Z][a-z]+[A-Z])[A-Za-z]+\d"
_LETTER = r"(?:[A-Za-z\x{c0}-\x{6ff}]|\\+u0[0-6][0-9a-f]{2})"
_LATIN = r"[!-~\x{c0}-\x{24f}]"
_SYMBOL = r"[!@#$%^&*]"
_WORD = r"[(\[*_]*(?:\pL|[-/\x{2019}]|\\+u[0-9a-f]{4})+[)\]*_:]*"
_FILE_OR_UNIT = (
    r"png|jpe?g|gif|svg|webp|ico|css|[cm]?[jt]sx?|json|py|md|txt|html|ya?ml|toml|lock|log|tgz|gz"
    r"|zip|patch|service|socket|timer|target|slice"
)


def always(lead: str, value: str, after: str) -> bool:
    return True


def literal(lead: str, value: str, after: str) -> bool:
    """For places that hold nothing but the secret or a stand-in for it."""
    return not _is(_PLACEHOLDER, value)


def random_looking(lead: str, value: str, after: str) -> bool:
    """For places where most values are harmless, such as anything called `token`."""
    if len(value) < 8 or _is(r"-?[\d.]+|0x[[:xdigit:]]{1,16}|(?:AWS4-)?HMAC-SHA.*", value):
        return False
    has_digits = _is(r".*(?:\d[A-Za-z]|[A-Za-z]\d.*\d|\d{6}).*", value)
    has_mixed_case = len(value) >= 20 and 0.3 < _share_of_capitals(value) < 0.7
    return (has_digits or has_mixed_case) and not (_is(_PLACEHOLDER, value) or _is_code(value))


def quoted(lead: str, value: str, after: str) -> bool:
    if _is(rf"(?is).*(?:pass|pw|psk|{PASSWORD_WORD}).*", lead):
        return quoted_password(lead, value, after)
    if _stands_in_for_key(lead, value):
        return False
    is_field_name = _is(rf"(?i)[a-z_.-]*(?:token|key|key_?id)|secret|{_UNSPACED_SCRIPT}", value)
    return len(value) >= 6 and " " not in value and not (is_field_name or _is(_PLACEHOLDER, value))


def quoted_password(lead: str, value: str, after: str) -> bool:
    is_label = _is(rf"(?i:{PASSWORDS}):?|{_UNSPACED_SCRIPT}", value) or (
        " " in value and (_is(_ABOUT_SECRETS, value) or _is_message(value))
    )
    return len(value) >= 3 and not (is_label or _is(_PLACEHOLDER, value))


def fallback(lead: str, value: str, after: str) -> bool:
    """After `??` or `or`. Backticks there are a sentence's, about two names."""
    return not lead.endswith("`") and quoted(lead, value, after)


def paired(lead: str, value: str, after: str) -> bool:
    """The `value` that goes with a `name`."""
    is_quoted = lead.endswith(("'", '"', "`"))
    return quoted(lead, value, after) and (is_quoted or not _is(r"\D*[.(\[{]\D*", value))


def argument(lead: str, value: str, after: str) -> bool:
    """Where a program takes a password. Prose about the program puts a word there."""
    if len(value) < 3 or value.startswith(("-", "<", "[", "/", "|", ">")):
        return False
    is_apart = lead.endswith(" ") and _is("[A-Za-z]+[.:]?", value)
    return not (_is(_PLACEHOLDER, value) or (is_apart and is_ordinary(value.rstrip(".:"))))


def after_flag(lead: str, value: str, after: str) -> bool:
    """A word counts only where no sentence about the flag goes on."""
    is_last = after in ("", " -") or not after.startswith(" ")
    return stated(lead, value, after) or (is_last and unusual(lead, value, after))


def cell(lead: str, value: str, after: str) -> bool:
    """Under a heading, which may also head remarks about passwords, or a list in code."""
    if _is(r"(?i).*token.*", lead) and not _is(rf"(?s).*{PASSWORD_WORD}.*", lead):
        return generated(lead, value, after)
    if not _is(rf"(?s).*{PASSWORD_WORD}.*", lead):
        return likely(lead, value, after)
    is_word = value.islower() and unusual(lead, value, after)
    return is_word or chosen(lead, value, after) or _is(r"\d{6,12}", value)


def chosen(lead: str, value: str, after: str) -> bool:
    """Like `likely`, but also uncommon words that are strung together."""
    return likely(lead, value, after) or _is_passphrase(value)


def unusual(lead: str, value: str, after: str) -> bool:
    """Like `likely`, but a word counts too unless it is an ordinary one."""
    if not _is("[A-Za-z][a-z]{5,}", value):
        return chosen(lead, value, after)
    return not (is_ordinary(value) or _is(_PLACEHOLDER, value) or _is(_ABOUT_SECRETS, value))


def likely(lead: str, value: str, after: str) -> bool:
    """Where much else may stand: letters with digits or symbols, as in no name or figure."""
    if not 6 <= len(value) <= 200 or not _is(rf"{_LATIN}*(?:\d|{_SYMBOL}){_LATIN}*", value):
        return False
    if _is(f"{_PLACEHOLDER}|{_FIGURE}|{_NUMBERED_NAME}", value):
        return False
    if _is(_REFERENCE, value) and not (_is_choppy(value) and _is(r"[\w+/][\w+/.=@-]{11,}", value)):
        return False
    if _is(r"[A-Za-z]+\d", value) and _is(_ABOUT_SECRETS, value):
        return False
    if _is(r"\w+(?:Key|Secret|Token)s?|[a-z]+(?:_[a-z]+){2,}\d+|[\w/!-]+[/!-]\*", value):
        return False
    if _is(r"\w{20,}", value) and _is(r"(?:.*[A-Z_][a-z]{3}){4}.*", value):
        return False
    rest = _compiled(_TECHNICAL).sub(b"", value.encode()).decode()
    return _is(r".*(?:[A-Za-z].*\d|\d.*[A-Za-z]|[A-Za-z][!@#$%^&][A-Za-z]).*", rest)


def generated(lead: str, value: str, after: str) -> bool:
    """Some way from its name, only what could hardly be anything but a password."""
    if len(value) < 8 or _is(r"[0-9a-f-]+|[a-z]+_\w+|.*\*\*.*", value):
        return False
    is_decorated = _is(
        rf".*\d.*{_SYMBOL}.*|.*\w{_SYMBOL}.*\d.*|[A-Za-z][a-z]{{4,}}\d{{2,4}}", value
    )
    return (is_decorated or _is_choppy(value)) and likely(lead, value, after)


def generated_key(lead: str, value: str, after: str) -> bool:
    is_mixed = len(value) >= 12 and not (value.islower() or value.isupper())
    return is_mixed and _is_choppy(value) and generated(lead, value, after)


def unquoted(lead: str, value: str, after: str) -> bool:
    """Without quotes a value may be a setting's text or a variable's name."""
    if len(value) < 4 or _is(f"{_PLACEHOLDER}|{_UNSPACED_SCRIPT}|#[[:xdigit:]]{{3,8}}", value):
        return False
    if _is_code(value) or _is(r"\w+\}.*", value) or _stands_in_for_key(lead, value):
        return False
    is_argument = after[:1] in (",", ")")
    if not _is(rf"{_LETTER}+|[A-Za-z]+(?:-[A-Za-z]+)+", value):
        return not (is_argument and _is(r"(?:pass(?:word|wd)?|secret|token|key)\d", value))
    # A plain word counts only where neither code nor a sentence would put it.
    if _is(_ABOUT_SECRETS, value) and "-" not in value:
        return False
    if lead.endswith("="):
        return not is_argument
    ends_line = after[:1] in ("", "\n", "\r", "\t", '"', "\\")
    return ends_line and len(value) >= 6 and value.islower() and not lead.startswith(".")


def variable(lead: str, value: str, after: str) -> bool:
    """`NAME=value`, as a shell or an env file has it."""
    is_code = _is(_CODE_AFTER_EQUALS, value) or (after.startswith(",") and _is_code(value))
    is_stand_in = _is(_PLACEHOLDER, value) or _stands_in_for_key(lead, value)
    return len(value) >= 3 and not (is_code or is_stand_in)


def stated(lead: str, value: str, after: str) -> bool:
    """In a sentence or after a flag, where a word, a count or another flag may follow instead."""
    is_other = _is(
        rf"{_WORD}|\d{{1,3}}(?:-\w+)?|-.*|\\+u20.*|{_UNSPACED_SCRIPT}|{_TECHNICAL}\w*", value
    )
    if _is_passphrase(value):
        return True
    return len(value) >= 5 and not (is_other or _is(_PLACEHOLDER, value) or _is_code(value))


def credential(lead: str, value: str, after: str) -> bool:
    """What follows `Authorization: Bearer`."""
    return not (_is(_PLACEHOLDER, value) or _is(r"[A-Z]+|[a-z_]+\.?|base64", value))


def cookies(lead: str, value: str, after: str) -> bool:
    return not all(_is(_PLACEHOLDER, pair.partition("=")[2]) for pair in value.split(";"))


def address(lead: str, value: str, after: str) -> bool:
    user, _, host = value.partition("@")
    is_remote = user == "git" or after in (":/", ":~")
    is_matrix_product = after.startswith("(") or host.startswith(("self.", "np.", "torch."))
    return not (is_remote or is_matrix_product or _is(_FILE_OR_UNIT, host.rpartition(".")[2]))


def encoded(lead: str, value: str, after: str) -> bool:
    """Base64 is rich in capitals; paths, long names and hexadecimal digests are not."""
    return _share_of_capitals(value[:2000]) > 0.25 and not value.isupper()


def _stands_in_for_key(lead: str, value: str) -> bool:
    """People choose passwords, but a service issues keys, and none is an ordinary word or two."""
    if not _is(r"[A-Za-z]{2,}(?:[_-][A-Za-z]+)?", value) or not _is(
        r"(?is).*(?:token|api[ _-]?key)\W*", lead
    ):
        return False
    return all(map(is_ordinary, value.replace("_", "-").split("-")))


def _is_message(value: str) -> bool:
    words = value.rstrip(".!").split()
    return value[0].isupper() and 2 * sum(map(is_ordinary, words)) > len(words)


def _is_passphrase(value: str) -> bool:
    if not _is(r"[A-Za-z]+(?:-[A-Za-z]+){2,}|[A-Za-z]+(?:[_-][A-Za-z]+)+[_-]?\d{2,}", value):
        return False
    words = [word.decode() for word in _compiled("[A-Za-z]+").findall(value.encode())]
    is_name = value.isupper() or _is(_ABOUT_SECRETS, value)
    return sum(not is_ordinary(word) for word in words) >= 2 and not is_name


def _is_code(value: str) -> bool:
    if not _is(_EXPRESSION, value):
        return value.startswith(("(", "[", "{", "<", "=", ">"))
    if _is(_CALL_OR_ATTRIBUTE, value):
        return True
    if _is(r"[a-z]+(?:[A-Z][a-z]+)+!|\w+(?:Key|Secret|Token|Type)s?", value):
        return True
    return _is(_PROGRAMMERS_NAME, value) and not _is(_WITH_DIGITS, value)


def _is_choppy(value: str) -> bool:
    """Whether digits and cases take turns more often than in any name."""
    runs = _compiled(r"[A-Z]?[a-z]+|[A-Z]+|\d+").findall(value.encode())
    return (
        len(runs) >= 4 and sum(map(len, runs)) < 2.7 * len(runs) and _is(r".*\d[A-Za-z].*", value)
    )


def _share_of_capitals(value: str) -> float:
    return sum(map(str.isupper, value)) / len(value)


def _is(pattern: str, value: str) -> bool:
    return _compiled(pattern).fullmatch(value.encode()) is not None


@cache
def _compiled(pattern: str) -> Any:
    return re2.compile(pattern.encode())
