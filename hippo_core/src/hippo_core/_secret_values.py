"""Tells a secret from the code, placeholder or ordinary word that stands where one could.

A judge gets what its rule matched before the value, the value, and the two bytes that follow.
"""

from functools import cache
from typing import Any

import re2

_REFERENCE = (
    r"\$[{(].*|\$[A-Z_][A-Z0-9_]*|\$[a-z_]+|\$\d|\$env:.*|.*\$\{.*|.*\{\{.*|#?\{.*\}|<.*>|%\w+%"
    r"|%(?:\(\w+\))?[sr]|.*\[redacted:.*|[a-z]+://.*|(?:~|\.\.?|/[a-z]+|/Users)/[\w./-]*"
    r"|[A-Z]+(?:_[A-Z]+)+"
)
_STAND_IN = (
    r"(?i)[^a-z0-9]*|x+|.*(?:\*\*\*|xxxx|\.\.\.|…).*|(?:your|insert|enter)[ _-].*|.*[_-]here"
)
_SECRET_WORD = r"(?i).*(?:pass|pw|secret|token|key|cred|auth).*"
_PLAIN_WORD = (
    r"(?i)none|null|nil|true|false|undefined|str|string|bytes|bool|boolean|int|integer|number|text"
    r"|object|unknown|any|optional|required|default|value|hidden|redacted|masked|empty|missing"
    r"|invalid|incorrect|include|inherit|(?:pass(?:word|wd|phrase)?|secret[_-]?key|api[_ -]?key):?"
)
_NAME = r"[A-Za-z_$][\w$]*"
_EXPRESSION = rf"[-*&!(\[{{]*{_NAME}(?:(?:\??\.|::|->){_NAME})*(?:[(\[<].*|[,;:)\]}}!?.]*)"
_FILE_OR_UNIT = (
    r"png|jpe?g|gif|svg|webp|ico|css|[cm]?[jt]sx?|json|py|md|txt|html|ya?ml|toml|lock|log|tgz|gz"
    r"|zip|patch|service|socket|timer|target|slice"
)


def always(lead: str, value: str, after: str) -> bool:
    return True


def random_looking(lead: str, value: str, after: str) -> bool:
    """For places where most values are harmless, such as anything called `token`."""
    return _is_random(value) and not _is_placeholder(value) and not _is_code(value)


def literal(lead: str, value: str, after: str) -> bool:
    """For places that hold nothing but the secret or a stand-in for it."""
    return not _is_placeholder(value)


def quoted(lead: str, value: str, after: str) -> bool:
    if len(value) < 3 or _is_placeholder(value):
        return False
    if _names_password(lead):
        is_label = " " in value and _is(_SECRET_WORD, value)
        return not is_label
    is_field_name = _is(r"[A-Za-z_.-]+", value) and _is(_SECRET_WORD, value[-6:])
    return len(value) >= 6 and " " not in value and not is_field_name


def unquoted(lead: str, value: str, after: str) -> bool:
    """Without quotes a value may be a setting's text or a variable's name."""
    if len(value) < 4 or _is_placeholder(value) or _is_code(value):
        return False
    if not _is(r"[A-Za-z]+(?:-[A-Za-z]+)*", value):
        return not _is(r"(?:pass(?:word|wd)?|secret|token|key)\d", value) or after[:1] not in ",)"
    # A plain word counts only where neither code nor a sentence would put it.
    if _is(_SECRET_WORD, value) and "-" not in value:
        return False
    if lead.endswith("="):
        return after[:1] not in (",", ")")
    ends_line = after[:1] in ("", "\n", "\r", '"', "\\")
    return ends_line and len(value) >= 6 and value.islower() and not lead.startswith(".")


def variable(lead: str, value: str, after: str) -> bool:
    """`NAME=value`, as a shell or an env file has it."""
    return len(value) >= 3 and not _is_placeholder(value) and not _is_code(value)


def stated(lead: str, value: str, after: str) -> bool:
    """In a sentence or after a flag, where an ordinary word may follow instead."""
    is_word = _is(r"[(\[*_]*(?:\pL|[-/'’])+[)\]*_:]*|\d{1,3}(?:-\w+)?|-.*", value)
    return len(value) >= 5 and not (is_word or _is_placeholder(value) or _is_code(value))


def credential(lead: str, value: str, after: str) -> bool:
    """What follows `Authorization: Bearer`."""
    return not _is_placeholder(value) and not _is(r"[A-Z]+|[a-z_]+\.?", value)


def cookies(lead: str, value: str, after: str) -> bool:
    return not all(_is_placeholder(pair.partition("=")[2]) for pair in value.split(";"))


def address(lead: str, value: str, after: str) -> bool:
    user, _, host = value.partition("@")
    is_remote = user == "git" or after in (":/", ":~")
    is_code = after.startswith("(") or host.startswith(("self.", "np.", "torch."))
    return not (is_remote or is_code or _is(_FILE_OR_UNIT, host.rpartition(".")[2]))


def encoded(lead: str, value: str, after: str) -> bool:
    """Base64 is rich in capitals; paths, long names and hexadecimal digests are not."""
    sample = value[:2000]
    capitals = sum(map(str.isupper, sample))
    return capitals > len(sample) / 4 and any(map(str.islower, sample))


def _names_password(lead: str) -> bool:
    return "pass" in lead.lower() or "pwd" in lead.lower()


def _is_placeholder(value: str) -> bool:
    return _is(f"{_REFERENCE}|(?:{_STAND_IN})|(?:{_PLAIN_WORD})", value)


def _is_random(value: str) -> bool:
    if len(value) < 8 or " " in value:
        return False
    has_digits = _is(r".*(?:\d[A-Za-z]|[A-Za-z]\d.*\d|\d{6}).*", value)
    capitals = sum(map(str.isupper, value)) / len(value)
    return has_digits or (len(value) >= 20 and 0.3 < capitals < 0.7)


def _is_code(value: str) -> bool:
    """A call, a subscript, an attribute, or a name as programmers write them."""
    if not _is(_EXPRESSION, value):
        return value.startswith(("(", "[", "{", "<", "=", ">"))
    if _is(r".*\d[A-Za-z]+\d.*|[A-Za-z]+\d+[!?]+", value) and not _is(r".*[(\[].*", value):
        return False
    return _is(r".*[(\[<.:,;)>].*|\D*_\D*\d?|[*&!].*|[A-Za-z][a-z]+(?:[A-Z][a-z]+)+", value)


def _is(pattern: str, value: str) -> bool:
    return _compiled(pattern).fullmatch(value.encode()) is not None


@cache
def _compiled(pattern: str) -> Any:
    return re2.compile(pattern.encode())
