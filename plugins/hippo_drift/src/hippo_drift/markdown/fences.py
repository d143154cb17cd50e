"""The names in a fenced block: commands, a tree of files, settings or code."""

import re
from collections.abc import Iterator, Sequence

from hippo_core.lazy import regex
from hippo_drift.markdown import samples
from hippo_drift.markdown.mention import IMPORTABLE, Kind, Mention
from hippo_drift.markdown.shapes import names_in
from hippo_drift.markdown.shell import commands_in
from hippo_drift.markdown.tense import is_past

_SHELLS = (
    "",
    "sh",
    "bash",
    "zsh",
    "fish",
    "shell",
    "console",
    "shell-session",
    "text",
    "txt",
    "powershell",
    "bat",
    "cmd",
)
_SETTINGS = ("yaml", "yml", "toml", "ini", "json", "jsonc", "json5", "env", "dotenv", "properties")
_NO_CLAIMS = ("markdown", "md", "log", "output", "gitignore")
_BRANCH = regex(r"([\s│|]*(?:[├└┣┗][─━]+|[|`+\\]--+)\s*)(?:[^\w\s.]+ )?([^\s#]+)")
_ENTRY = regex(r"(\s*)([\w.@/-]+)(?:\s{2,}|\s+[#(<←-]|\s*$)")
_REMARK = regex(r"(?:^|\s)(?:#|//)\s")
_KEY = regex(r"""\s*(?:- )?["']?([A-Za-z]{4,})["']?\s*[:=]""")
_VARIABLE = regex(r"(?:^|\s)([A-Z]{4,})=")
# As an argument, such a name stands for a file of the reader's.
_ANY_FILE = regex(
    r"(?:\./)?(?:(?:src/)?(?:main|index|lib|foo|file|input|output|test|example)\.\w+|\.[\w.]+)"
)
_RUN_STEP = regex(r"\s*(?:- )?(?:run|command|entry|script):\s+")


def in_command(text: str, *, is_sample: bool = False) -> Iterator[Mention]:
    for command, runs, is_others in commands_in(text):
        yield from runs
        own = command.partition(" -- ")[2] if is_others else command
        for mention in names_in(command, is_sample=is_sample):
            if mention.kind is Kind.PATH:
                is_argument = not command.lstrip("$ ").startswith(mention.word)
                is_input = any(run.kind is Kind.WORD for run in runs) and "/" not in mention.word
                if not (is_argument and (is_input or _ANY_FILE.fullmatch(mention.word))):
                    yield mention
            elif mention.word in own or mention.word.isupper():
                yield mention
    yield from (Mention(Kind.NAME, name) for name in _VARIABLE.findall(text))


def in_fence(language: str, lines: Sequence[str]) -> Iterator[tuple[int, Mention]]:
    """Each with the index of its line."""
    if language in _NO_CLAIMS:
        return
    entries = _tree(lines) if language in (*_SHELLS, "tree", "plaintext") else {}
    text = "\n".join(lines)
    own, imported = _own_names(language, text), samples.imports(text)
    stand_ins = set() if language in (*_SETTINGS, *_SHELLS[1:]) else samples.stand_ins(text)
    continued = ""
    for at, line in enumerate(lines):
        code, remark = (*_REMARK.split(line, 1), "")[:2]
        if remark and is_past(remark):
            continue
        found = list(names_in(remark, is_prose=True))
        if at in entries:
            found += [entries[at], *names_in(code.partition(entries[at].word)[2], is_prose=True)]
        elif language in _SHELLS:
            whole = continued + code
            found += (
                m for m in _in_shell(whole, language) if m.written in code and m.word not in own
            )
            continued = f"{whole.rstrip()[:-1][:200]} " if code.rstrip().endswith("\\") else ""
        elif step := _RUN_STEP.match(code):
            found += in_command(code[step.end() :], is_sample=True)
        else:
            found += (m for m in names_in(code, is_sample=True) if m.word not in own)
            if language in _SETTINGS and (key := _KEY.match(code)):
                found.append(Mention(Kind.NAME, key[1], is_sample=True))
        yield from ((at, _as_used(mention, stand_ins, imported)) for mention in found)


def _as_used(mention: Mention, stand_ins: set[str], imported: dict[str, str]) -> Mention:
    if mention.kind is Kind.NAME and mention.word in stand_ins:
        return mention._replace(kind=Kind.STAND_IN)
    is_imported = mention.kind in IMPORTABLE and mention.word in imported
    return mention._replace(within=imported[mention.word]) if is_imported else mention


def _in_shell(line: str, language: str) -> Iterator[Mention]:
    """In a block of plain text, a line with no prompt may be output."""
    is_command = language not in ("", "text", "txt") or line.lstrip().startswith("$")
    for mention in in_command(line, is_sample=True):
        is_run = mention.kind is Kind.COMMAND
        yield mention._replace(is_sample=not is_command) if is_run else mention


def _own_names(language: str, code: str) -> set[str]:
    """The variables that the block sets for its own use."""
    if language in _SHELLS:
        return set(re.findall(r"(?m)^\s*(\w+)=", code)) & set(re.findall(r"\$\{?(\w+)", code))
    return set() if language in _SETTINGS else samples.variables_set(code)


def _tree(lines: Sequence[str]) -> dict[int, Mention]:
    """The entries of a listing that is drawn with lines, or indented below folders."""
    entries = {}
    above: list[tuple[int, str]] = []
    for at, line in enumerate(lines):
        drawn = _BRANCH.match(line)
        if not (entry := drawn or _ENTRY.match(line)):
            continue
        depth, name = len(entry[1]), entry[2]
        while above and above[-1][0] >= depth:
            above.pop()
        if drawn or name.endswith("/") or (above and above[-1][1].endswith("/")):
            folders = "".join(f"{folder.rstrip('/')}/" for _, folder in above)
            entries[at] = Mention(
                Kind.PATH, name.rstrip(","), within=folders, is_sample=not folders
            )
        above.append((depth, name))
    return entries
