"""Reads the statements in agents' own Markdown: CLAUDE.md, AGENTS.md and Claude Code's memory."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from hippo_core.errors import HippoError
from hippo_core.redaction import redact
from hippo_core.text import one_line
from hippo_memory.remembering import draft
from hippo_memory.store import MemoryStore

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=[\w-]+:).*?\n---[ \t]*(?:\n|\Z)", re.S)
_COMMENT = re.compile(r"^[ \t]*<!--.*?-->|(^[ \t]*<!--.*)", re.S | re.M)
_HEADING = re.compile(r"(#{1,6})\s+((?:.*[^\s#])?)")
_BULLET = re.compile(r"(?:[-*+]|\d+[.)])\s+")
_FENCE = re.compile(r"\s*(```+|~~~+)")
_NO_STATEMENT = re.compile(r"@\S+|[\W_]*")
_POINTER = re.compile(r"\[[^\[\]]*\]\(([^)]{1,300})\)")


def claude_memory_folder(project: str) -> Path:
    """Claude Code keeps one for each repository, named after the main checkout's path."""
    config = Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser()
    folder = config / "projects" / re.sub(r"[^A-Za-z0-9]", "-", project) / "memory"
    if not folder.is_dir():
        raise HippoError(
            f"Claude Code has no memory of this project in {folder}; "
            "if it is elsewhere, name that folder"
        )
    return folder


def import_markdown(
    store: MemoryStore, files: Mapping[str, str], warn: Callable[[str], None]
) -> tuple[int, int]:
    """Takes texts by file name. Returns how many statements were new, and how many were there."""
    drafts, added = [], 0
    for name, text in files.items():
        for block in _blocks("\n".join(text.splitlines())):
            if name == "MEMORY.md" and files.keys() & _POINTER.findall(block):
                continue  # an entry of the index, whose file says more
            try:
                drafts.append(draft(block, confidence="observed", source=f"import:{name}"))
            except HippoError as error:
                warn(f"skipped {one_line(redact(block), 40)!r} in {name}: {error}")
    with store.writing():
        for memory in drafts:
            if not store.with_text(memory.text):
                store.add(memory)
                added += 1
    return added, len(drafts) - added


def _blocks(text: str) -> Iterator[str]:
    body, described = _FRONT_MATTER.subn("", text)
    body = _COMMENT.sub(r"\1", body).strip()
    if described and re.search(r"^name:", text, re.M) and not re.search(r"^#+ ", body, re.M):
        # One of Claude Code's memories: a rule, and its reasons in further paragraphs.
        yield from filter(None, [body])
        return
    for heading, lines in _pieces(body):
        block = "\n".join(lines).strip()
        if not _NO_STATEMENT.fullmatch(block):
            # A heading such as "Never" changes what its items mean.
            yield f"{heading}: {block}" if heading else block


def _pieces(body: str) -> list[tuple[str, list[str]]]:
    """Paragraphs and list items with their headings. What one introduces or nests stays with it."""
    pieces: list[tuple[str, list[str]]] = []
    heading, fence, last, gap, introduced = "", "", "", False, False
    for line in body.split("\n"):
        mark = _FENCE.match(line)
        if fence:
            pieces[-1][1].append(line)
            fence = "" if mark and mark[1].startswith(fence) else fence
        elif not line.strip():
            gap = True
        elif found := _HEADING.match(line):
            heading, last, introduced = found[2].rstrip(":"), "", False
        else:
            bullet = _BULLET.match(line)
            introduced = bool(bullet) and (introduced or last.rstrip("*_ ").endswith(":"))
            if last and (mark or introduced or line[0].isspace() or not (gap or bullet)):
                pieces[-1][1].append(line)
            else:
                pieces.append((heading, [line[bullet.end() :] if bullet else line]))
            fence, last, gap = mark[1] if mark else "", line, False
    return pieces
