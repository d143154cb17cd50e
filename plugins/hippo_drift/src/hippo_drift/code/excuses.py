"""Names that are right although the code does not spell them."""

from collections.abc import Callable

from hippo_core.lazy import regex
from hippo_drift.code.words import spellings

_OTHERS = (
    "git gh docker docker-compose podman kubectl helm terraform aws gcloud az curl wget ssh scp "
    "rsync tar grep rg sed awk find ls cat cp mv rm mkdir chmod ln apt apt-get brew yum dnf apk "
    "pacman pip pip3 pipx uv poetry conda pytest ruff mypy black tox npm pnpm yarn bun npx deno "
    "tsc eslint prettier jest vitest cargo rustup rustc go golangci-lint gem bundle mvn gradle "
    "gcc clang cmake make systemctl openssl psql jq gpg nix winget scoop choco composer dotnet "
    "cd source touch vim less tail head claude codex gemini code ollama"
)
OTHERS_PROGRAMS = frozenset(_OTHERS.split(" "))
_SUBCOMMANDS = (
    "add remove rm delete list ls get set show info install uninstall update upgrade init new "
    "create run start stop restart status login logout auth build test check config help version "
    "push pull up down exec use clean deploy serve logs"
)
EVERY_PROGRAMS = frozenset(_SUBCOMMANDS.split(" "))
"""Subcommands that do not tell one program from another."""
_EVERYONES = regex(
    r"--(?:help|version)|HOME|PATH|USER|SHELL|TERM|LANG|TMPDIR|EDITOR|PAGER|POST|HEAD|PATCH|DELETE"
    r"|CONNECT|OPTIONS|TODO|NULL|JSON|YAML|HTML|HTTPS?|(?:HTTPS?|ALL|NO)_PROXY|XDG_\w+|LC_\w+"
    r"|(?:GO|PYTHON|NODE_|CLASS|LD_LIBRARY_)PATH|NODE_ENV|JAVA_HOME|(?:C|CXX|LD)FLAGS|GOOS|GOARCH"
    r"|(?:RUST|CARGO)_\w+|PYTHON[A-Z]+|SIG(?:INT|TERM|HUP|QUIT|KILL|PIPE|WINCH|USR\d)|[a-z]{2}-[A-Z]{2}"
    r"|__\w+__|node_modules|(?:git|docker|npm|cargo|apt)-[a-z-]+|(?i:utf-8|x86_64|read-only)"
)
_PREFIXERS = ("SetEnvPrefix", "envconfig", "auto_envvar_prefix", "with_prefix", "envPrefix")
_RESPELLERS = ("rename_all", "alias_generator", "camelize")
_JOINT = regex(r"(?<=[^\W_])[-_]+(?=[^\W_])")


def is_everyones(word: str) -> bool:
    """A system or a common tool defines it, so it outlives any use in the code."""
    return word in OTHERS_PROGRAMS or bool(_EVERYONES.fullmatch(word))


def is_composed(word: str, has: Callable[..., bool]) -> bool:
    """Code may put `SHOP_` before a setting's name, or `-token` after a role's, or respell it."""
    snake, camel = spellings(word)[1:3]
    if word == camel != snake and has(snake) and has(*_RESPELLERS):
        return True
    for joint in _JOINT.finditer(word):
        first, rest = word[: joint.start()], word[joint.end() :]
        quoted = '"' + first.lstrip("-").lower()
        if has(f"+{joint[0]}{rest}") and has(quoted):
            return True
        is_prefix = has(first + joint[0]) or (
            word.isupper() and has(*_PREFIXERS) and has(first, quoted)
        )
        last = rest.rpartition("__")[2]
        if is_prefix and has(rest, last.lower(), *(spellings(last) if word.isupper() else ())):
            return True
    return False
