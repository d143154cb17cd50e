"""The commands and questions whose answer is a secret."""

from hippo_core.redaction.names import ANY, PASSWORD, PASSWORD_WORD, SECRET
from hippo_core.redaction.syntax import QUOTE

_NAME = rf"(?:{ANY}|(?i:token|[_-]key))"
_END = r"""(?:["'`\s;|&)}]|$)"""
_STEP = r"[^\n;|&]*"
_READER = r"(?:cat|head|tail|bat|nl|type|Get-Content|sed -n|base64|decrypt)"

FILE = (
    rf"(?:{_NAME}(?:[_.-](?:prod|production|staging|dev|test))?(?:\.(?:txt|secret|key))?"
    r"|secrets/[\w-]+(?:\.txt)?|\.secret)"
)
"""How the path of a file ends that holds one secret and nothing else."""

PRINTS = "|".join(
    (
        rf"\b(?:echo|printf|Write-(?:Host|Output)) {_STEP}(?:\$(?:\{{|env:)?|%)\w*{_NAME}\b",
        rf"\b(?:printenv|config(?::| )get|configure get|output(?: -raw)?) [\w./:-]*{_NAME}{_END}",
        rf"\b{_READER} {_STEP}{FILE}{_END}",
        rf"(?:jsonpath[= ]|\b[jy]q |-field[= ]|--query |\bop read ){_STEP}{_NAME}{_END}",
        rf"\bgrep {_STEP}{ANY}{_STEP}\| *(?:cut|awk|sed) ",
        rf"\b(?:print|console\.log)\((?:os\.(?:environ|getenv)|process\.env)[^\n,]*{_NAME}{_END}",
        r"\b(?:(?:go)?pass show|bw get password|gh auth token|secret-tool lookup|get-secret-value"
        r"|get-login-password|print-access-token|secrets versions access)\b",
        rf"\bfind-(?:generic|internet)-password{_STEP} -w|get-parameter {_STEP}--with-decryption",
    )
)
"""A command that prints a secret without its name."""

NO_SECRET = r"\b(?:pwd|(?:OLD)?PWD)\b|/etc/passwd|(?i:pub(?:lic)?[_-]?key)"
"""What only looks like such a command."""

_ASKED_FOR = rf"(?:{PASSWORD_WORD}|{PASSWORD}|{SECRET}|(?i:token))"
QUESTION = (
    r"(?i:\b(?:what(?:'s|\x{2019}s| is| was)?|which|provide|enter|paste|send|give|tell|share|need"
    rf"|have|know|type))\b[^\n.?]{{0,60}}{_ASKED_FOR}(?:{QUOTE}|\*\*)?"
    r"(?:[?.:,]|$| (?:for|of|to|so|and|here|please|should|do|does|did|you)\b| \()"
)
"""Asks for a secret, and not about one."""
