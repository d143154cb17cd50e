"""The lines that keep personal files out of git and let appends to a note merge."""

import codecs
import re
from collections.abc import Iterable

from hippo_core.errors import HippoError
from hippo_core.files import DRAFTS
from hippo_core.storage import Store
from hippo_core.workspace import Workspace


def add_missing_rules(workspace: Workspace) -> list[str]:
    """Append the rules that the workspace lacks, and say what changed."""
    notes_dir = workspace.settings.notes_dir
    notes = "" if notes_dir == "." else f"/{_literal(notes_dir)}"
    rules = {
        ".hippo/.gitignore": list(workspace.personal_records),
        ".gitignore": [f"/{_literal(workspace.settings.log_path)}", DRAFTS],
        ".gitattributes": [f"{_one_word(f'{notes}/**/*.md')} merge=union"],
    }
    return [
        f"added to {path}: {', '.join(added)}"
        for path, lines in rules.items()
        if (added := _append_missing(workspace.store, path, lines))
    ]


def exempt_from_union(store: Store, folders: Iterable[str], files: Iterable[str]) -> list[str]:
    """Have these notes merge as git usually does, and say what changed."""
    if b"merge=union" not in (store.read(".gitattributes") or b""):
        return []
    patterns = [f"/{_literal(folder)}/**/*.md" for folder in dict.fromkeys(folders)]
    patterns += [f"/{_literal(file)}" for file in files]
    rules = [f"{_one_word(pattern)} !merge" for pattern in patterns]
    added = _append_missing(store, ".gitattributes", rules)
    return [f"added to .gitattributes: {len(added)} exemptions from merge=union"] if added else []


def _literal(path: str) -> str:
    """A pattern that matches only this path. Git drops a last space unless it is escaped."""
    if re.search(r"[\r\n]", path):
        raise HippoError(f"git has no rule for a path with a line break; rename {path!r}")
    return re.sub(r"[\\*?\[]| $", r"\\\g<0>", path)


def _one_word(pattern: str) -> str:
    """In `.gitattributes` a blank ends the pattern, unless it is quoted as in C."""
    if not re.search(r"[ \t]", pattern):
        return pattern
    return '"' + re.sub(r'[\\"]', r"\\\g<0>", pattern) + '"'


def _append_missing(store: Store, path: str, lines: list[str]) -> list[str]:
    old = store.read(path) or b""
    if old.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise HippoError(f"{path} is UTF-16, which git cannot read; save it as UTF-8 and repeat")
    body = old.removeprefix(codecs.BOM_UTF8)
    present = {line.rstrip(b" ") for line in body.splitlines()}
    missing = [line for line in lines if line.encode().rstrip(b" ") not in present]
    if missing:
        newline = b"\r\n" if b"\r\n" in old else b"\n"
        gap = newline if body and not body.endswith(b"\n") else b""
        store.write(path, old + gap + b"".join(line.encode() + newline for line in missing))
    return missing
