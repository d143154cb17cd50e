"""Tells a secret from the code, placeholder or ordinary word that stands where one could.

A judge gets what its rule matched before the value, the value, and the two bytes that follow.
"""

from functools import cache
from typing import Any

import re2

_VARIABLE = r"\$[{(].*|\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d|env:.*)|%\w+%|[A-Z]+(?:_[A-Z]+)+"
_TEMPLATE = r".*(?:\$\{|\{\{).*|#?\{.*\}|<.*>|(?:%(?:\(\w+\))?[sr]\W?)+"
_LOCATION = r"[a-z]+://.*|arn:.*|(?:~|\.\.?|/[a-z]+|/Users)/[\w./-]*"
_MASK = r"[[:punct:]\s•]*|[xX]+|.*(?:\*\*\*|xxxx|XXXX|\.\.\.|…|\[redacted:).*"
_INSTRUCTION = r"(?i:(?:your|insert|enter)[ _-].*|.*[_-]here)"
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

_ABOUT_SECRETS = r"(?i).*(?:pass|pw|secret|token|key|cred|auth).*"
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
    if len(value) < 8 or _is(r"-?[\d.]+|0x[[:xdigit:]]{1,16}|AWS4-HMAC-SHA256", value):
        return False
    has_digits = _is(r".*(?:\d[A-Za-z]|[A-Za-z]\d.*\d|\d{6}).*", value)
    has_mixed_case = len(value) >= 20 and 0.3 < _share_of_capitals(value) < 0.7
    return (has_digits or has_mixed_case) and not (_is(_PLACEHOLDER, value) or _is_code(value))


def quoted(lead: str, value: str, after: str) -> bool:
    if len(value) < 3 or _is(_PLACEHOLDER, value):
        return False
    if _is(r"(?i).*(?:pass|pwd).*", lead):
        is_label = " " in value and _is(_ABOUT_SECRETS, value)
        return not is_label
    is_field_name = _is(r"(?i)[a-z_.-]*(?:token|key)", value)
    return len(value) >= 6 and " " not in value and not is_field_name


def unquoted(lead: str, value: str, after: str) -> bool:
    """Without quotes a value may be a setting's text or a variable's name."""
    if len(value) < 4 or _is(_PLACEHOLDER, value) or _is_code(value):
        return False
    is_argument = after[:1] in (",", ")")
    if not _is(r"[A-Za-z]+(?:-[A-Za-z]+)*", value):
        return not (is_argument and _is(r"(?:pass(?:word|wd)?|secret|token|key)\d", value))
    # A plain word counts only where neither code nor a sentence would put it.
    if _is(_ABOUT_SECRETS, value) and "-" not in value:
        return False
    if lead.endswith("="):
        return not is_argument
    ends_line = after[:1] in ("", "\n", "\r", '"', "\\")
    return ends_line and len(value) >= 6 and value.islower() and not lead.startswith(".")


def variable(lead: str, value: str, after: str) -> bool:
    """`NAME=value`, as a shell or an env file has it."""
    is_code = _is(_CODE_AFTER_EQUALS, value) or (after.startswith(",") and _is_code(value))
    return len(value) >= 3 and not (is_code or _is(_PLACEHOLDER, value))


def stated(lead: str, value: str, after: str) -> bool:
    """In a sentence or after a flag, where a word, a count or another flag may follow instead."""
    is_ordinary = _is(rf"{_WORD}|\d{{1,3}}(?:-\w+)?|-.*", value)
    return len(value) >= 5 and not (is_ordinary or _is(_PLACEHOLDER, value) or _is_code(value))


def mixed(lead: str, value: str, after: str) -> bool:
    """With no verb or sign before it, only letters, digits and symbols together are a password."""
    has_all = all(_is(f".*[{kind}].*", value) for kind in ("A-Za-z", "0-9", "!@#$%^&*"))
    return has_all and stated(lead, value, after)


def credential(lead: str, value: str, after: str) -> bool:
    """What follows `Authorization: Bearer`."""
    return not (_is(_PLACEHOLDER, value) or _is(r"[A-Z]+|[a-z_]+\.?", value))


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


def _is_code(value: str) -> bool:
    if not _is(_EXPRESSION, value):
        return value.startswith(("(", "[", "{", "<", "=", ">"))
    if _is(_CALL_OR_ATTRIBUTE, value):
        return True
    return _is(_PROGRAMMERS_NAME, value) and not _is(_WITH_DIGITS, value)


def _share_of_capitals(value: str) -> float:
    return sum(map(str.isupper, value)) / len(value)


def _is(pattern: str, value: str) -> bool:
    return _compiled(pattern).fullmatch(value.encode()) is not None


@cache
def _compiled(pattern: str) -> Any:
    return re2.compile(pattern.encode())
