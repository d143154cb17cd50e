"""Starts a note for a subject that has outgrown the catch-all."""

import posixpath
import re

from attrs import evolve

from hippo_core.gate import Change, RefusedError, find_heading, section_text
from hippo_core.notes import Note, is_instructions, links_in
from hippo_core.workspace import Workspace
from hippo_dream.settings import DreamSettings

_MAX_DESCRIPTION = 300
# What every disk can hold and a link can name.
_NAME = re.compile(
    r"""(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))[^\s.~-][^\\:*?"<>|#^\[\]%`]*""", re.I
)


def check_path(workspace: Workspace, path: str) -> None:
    """The gate sees to it that no other note has the name."""
    folder = workspace.settings.notes_dir
    names = path.removeprefix(f"{folder}/").removesuffix(".md").split("/")
    if not (workspace.is_note(path) and path.endswith(".md") and all(map(_is_plain, names))):
        raise RefusedError(f"a new note needs a plain name that ends in .md, below {folder}/")
    settings, name = workspace.settings, names[-1].casefold()
    first = DreamSettings.of(workspace).catch_all_note
    own = {Note(p, "").name.casefold() for p in (settings.entry_note, settings.log_path) if p}
    is_continuation = first and re.sub(r" \d+$", "", name) == Note(first, "").name.casefold()
    if name in own or is_continuation or is_instructions(path) or name.split(".")[0] == "readme":
        raise RefusedError("that name is reserved for hippo or for agents' instructions")
    if workspace.holds(path):
        raise RefusedError("the note exists already")


def _is_plain(name: str) -> bool:
    is_whole = name.isprintable() and not name.endswith((" ", "."))
    return bool(_NAME.fullmatch(name)) and is_whole and len(name.encode()) <= 120


def starting(asked: Change, description: str, catch_all: Note) -> list[Change]:
    """The new note's opening, and the move of the section that `asked.heading` names."""
    import yaml

    description = " ".join(description.split())
    if not 0 < len(description) <= _MAX_DESCRIPTION:
        raise RefusedError(
            f"a new note needs a `description` of up to {_MAX_DESCRIPTION} characters"
        )
    name = title = Note(asked.note, "").name
    if asked.heading and (heading := find_heading(catch_all.text, asked.heading)):
        title = heading.title
        is_beside = posixpath.dirname(asked.note) == posixpath.dirname(catch_all.path)
        links = links_in(section_text(catch_all.text, heading))
        if not is_beside and any(link.is_markdown or link.target[:1] == "." for link in links):
            raise RefusedError("the section's links would break in another folder")
    keys = yaml.safe_dump({"description": description}, allow_unicode=True, width=1 << 16)
    opening = evolve(asked, new=f"---\n{keys}---\n# {title}\n", heading=title)
    if not asked.heading:
        return [opening]
    link = evolve(asked, note=catch_all.path, kind="replace", new=f"See [[{name}]].")
    return [opening, evolve(link, seen=catch_all.digest, moves_to=asked.note)]
