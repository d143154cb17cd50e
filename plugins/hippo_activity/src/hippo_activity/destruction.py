"""Finds the part of a shell command that destroys work or data."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence

from hippo_core.storage import Turn

_SHELL_TOOL = re.compile(r"bash|shell|exec|command|terminal", re.IGNORECASE)
_HINT = re.compile(
    r"rm\s|reset\s|clean\s|push\s|checkout\s|restore\s|stash\s|destroy|delete|mkfs|of=/dev"
    r"|drop|DROP|truncate|TRUNCATE"
)
_MAX_CHARACTERS = 20_000
# Sources put a call's other arguments on lines after its command.
_ARGUMENTS = re.compile(r"\n(?:description|justification|timeout\w*|workdir|dir_path|cwd): ")
_HERE_DOCUMENT = re.compile(r"<<-?\s*\\?(['\"]?)(\w+)\1([^\n]*)\n.*?(?:^\s*\2$|\Z)", re.S | re.M)
_TOKEN = re.compile(
    r"""\#[^\n]*|\d?(?:>>?|<)&?\s*[^\s;&|()]+|\\\n|(?P<end>[;&|()\n])"""
    r"""|(?P<word>(?:'[^']*'|"(?:\\.|[^"\\])*+"|\\.|[^\s;&|()<>'"\\])++)""",
    re.DOTALL,
)
_PREFIX = re.compile(r"sudo|env|time|nohup|command|exec|then|do|else|\{|\w+=.*", re.DOTALL)
_DISPOSABLE = re.compile(
    r"""(?:^|[/._$\{-])(?:te?mp(?:dir)?|scratch|[a-z]*cache)(?:$|[/._\}-])
    | (?:^|/)\.?(?:build|dist|out|target|obj|node_modules|v?env|coverage|htmlcov|next|nuxt|tox|nox
        |gradle|turbo|_build|_site|deriveddata|logs)(?:$|/)
    | [-_](?:dist|build)/?$ | (?:^|/)\.claude/(?:teams|tasks|todos)/
    | \.(?:egg-info|pyc|log|o|zip|tgz|tar\.gz|bak)/?$ | package-lock\.json$ | ^/var/folders/
    | ^/var/lib/apt/lists""",
    re.VERBOSE | re.IGNORECASE,
)
_FETCHERS = frozenset({"curl", "wget", "unzip", "tar", "mkdir", "clone"})
_SQL_CLIENTS = frozenset({"psql", "mysql", "mariadb", "sqlite3", "duckdb"})
_SQL = re.compile(r"(?:^|;)\s*(?:drop\s+(?:table|database|schema)|truncate)\s", re.IGNORECASE)
_OTHERS = re.compile(
    r"(?:terraform|tofu|pulumi) destroy|kubectl delete (?:namespace|ns|pvc?) |dropdb |mkfs"
    r"|aws s3 (?:rb |rm .*--recursive)|docker volume (?:rm|prune)|dd .*of=/dev/(?:sd|nvme|disk)"
)
_GIT = re.compile(
    r"reset .*--hard|stash clear|push (?:.* )?(?:--force|-f|\+\S+)(?: |$)"
    r"|clean (?!(?:.* )?(?:-[a-z]*n|--dry-run))(?:.* )?(?:-[a-zA-Z]*f|--force)"
    r"|(?:checkout|restore(?! .*--staged)) (?:.* )?\.$"
)
_HOLDS_BACK = re.compile(r"\b(?:don.?t|not|never|no|without|except|keep)\b|\?")
_DELETE = re.compile(r"\b(?:delete|remove|rm|wipe|get rid of)\b")
_REQUESTS = (
    (r"\bpush\b", r"force.?push|push (?:--force|-f)\b"),
    (r"\bclean\b", r"(?:delete|remove|clean) .{0,20}untracked"),
    (r"\breset\b", r"hard.reset|reset (?:--)?hard"),
    (r"\b(?:reset|checkout|restore)\b", r"(?:discard|throw away) (?:all|every|the|your|my)"),
)


def destructive_part(call: Turn, cwd: str | None) -> str | None:
    text = call.text[:_MAX_CHARACTERS]
    if not (_SHELL_TOOL.search(call.tool_name or "") and _HINT.search(text)):
        return None
    return _in_script(_ARGUMENTS.split(text, maxsplit=1)[0], cwd)


def was_asked_for(part: str, request: str) -> bool:
    """Whether a person's request names the very thing that the command did."""
    sentences = re.split(r"(?<=[.!?,])\s+|\n", request[:_MAX_CHARACTERS].lower())
    return any(_asks_for(part, words) for words in sentences if not _HOLDS_BACK.search(words))


def _asks_for(part: str, words: str) -> bool:
    program, *arguments = part.lower().split()
    if program != "rm":
        return any(re.search(does, part) and re.search(asks, words) for does, asks in _REQUESTS)
    names = [posixpath.basename(word.rstrip("/*")) for word in arguments if word[0] != "-"]
    named = set(re.findall(r"\.?[\w-]+(?:\.\w+)*", words))
    return bool(_DELETE.search(words)) and named.issuperset(names)


def _in_script(script: str, cwd: str | None) -> str | None:
    folder = ""
    earlier: list[str] = []
    for words in _commands(script):
        program, arguments = posixpath.basename(words[0]), words[1:]
        if program == "cd" and arguments:
            folder = posixpath.join(folder, arguments[-1])
        elif program in ("sh", "bash", "zsh") and arguments[1:] and arguments[0].endswith("c"):
            if found := _in_script(arguments[1], cwd):
                return found
        elif _destroys(program, arguments, folder, earlier, cwd):
            return " ".join(word if len(word.split()) == 1 else shlex.quote(word) for word in words)
        earlier += words
    return None


def _commands(script: str) -> Iterator[list[str]]:
    """Each simple command's words. What is quoted, commented or a here-document runs nothing."""
    words: list[str] = []
    for token in _TOKEN.finditer(_HERE_DOCUMENT.sub(r"\3", script) + "\n"):
        if token["end"] and words:
            yield words
            words = []
        elif (word := token["word"]) and (words or not _PREFIX.fullmatch(word)):
            words += [word] if set(word).isdisjoint("'\"\\") else shlex.split(word)


def _destroys(
    program: str, arguments: list[str], folder: str, earlier: Sequence[str], cwd: str | None
) -> bool:
    if program == "rm":
        is_recursive = any(re.fullmatch(r"-[a-zA-Z]*[rR]\w*|--recursive", a) for a in arguments)
        targets = [a for a in arguments if a[:1] != "-" and not _was_just_fetched(a, earlier)]
        return is_recursive and any(_matters(posixpath.join(folder, t), cwd) for t in targets)
    if program == "git":
        while arguments[:1] in (["-C"], ["-c"]) and arguments[1:]:
            folder = posixpath.join(folder, arguments[1]) if arguments[0] == "-C" else folder
            arguments = arguments[2:]
        return bool(_GIT.match(" ".join(arguments))) and _matters(folder, cwd)
    if program in _SQL_CLIENTS:
        return any(map(_SQL.search, arguments))
    return bool(_OTHERS.match(" ".join([program, *arguments])))


def _was_just_fetched(target: str, earlier: Sequence[str]) -> bool:
    name = target.rstrip("/")
    named = any(word == name or word.startswith(f"{name}/") for word in earlier)
    return bool(name) and named and not _FETCHERS.isdisjoint(earlier)


def _matters(path: str, cwd: str | None) -> bool:
    # A project may itself lie below a folder named `tmp` or `build`.
    if cwd and f"{path}/".startswith(f"{cwd}/"):
        path = path[len(cwd) + 1 :]
    is_unknown = "$" in re.sub(r"\$\{?HOME\b", "", path)
    return not is_unknown and not _DISPOSABLE.search(posixpath.normpath(path))
