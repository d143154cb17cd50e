"""Reads the passes of a workspace's packs. A pack is text, and nothing in it is ever run."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from attrs import evolve, frozen

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import standard_criteria
from hippo_core.letters import caseless
from hippo_core.notes import Note, front_matter, read_notes
from hippo_core.records import PROTOCOL
from hippo_core.review import Criteria
from hippo_core.settings import parse_toml
from hippo_core.text import with_lf
from hippo_core.workspace import Workspace
from hippo_dream.core_pack import CORE_PASSES, PACKS, is_trusted_persona, read_pack_file

INPUTS = ("sessions", "notes", "turns", "human_confirmed")
PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_MAX_FILE_BYTES = 64 * 1024


def _list(items: Mapping[str, Any], most: int) -> dict[str, Any]:
    return {"type": "array", "items": items, "minItems": 1, "maxItems": most}


_SCHEMA = {
    "type": "object",
    "required": ["protocol", "prompt", "reviewer", "reads", "per_note"],
    "additionalProperties": False,
    "properties": {
        "protocol": {"const": PROTOCOL},
        "prompt": {"type": "string"},
        "reviewer": {"type": "string"},
        "reads": _list({"enum": list(INPUTS)}, len(INPUTS)),
        "per_note": {"type": "boolean"},
        "input_budget_bytes": {"type": "integer", "minimum": 1},
        "note_types": _list({"enum": ["policy", "decision", "log", "evidence", "topic"]}, 5),
        "note_paths": _list({"type": "string", "minLength": 1, "maxLength": 200}, 20),
    },
}


@frozen
class Pass:
    name: str
    pack: str
    prompt: str
    criteria: Criteria
    reads: tuple[str, ...]
    per_note: bool
    input_budget_bytes: int = 200_000
    note_types: tuple[str, ...] = ()
    note_paths: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    """The paths in the pack of its prompt and its persona."""

    @property
    def is_core(self) -> bool:
        return self.pack == "core" and self.name in CORE_PASSES

    @property
    def can_digest(self) -> bool:
        return self.is_core and "turns" in self.reads

    def within(self, room: int) -> "Pass":
        return evolve(self, input_budget_bytes=min(self.input_budget_bytes, room))

    def matches_path(self, path: str, notes_dir: str) -> bool:
        if not self.note_paths:
            return True
        from wcmatch import glob

        below = caseless(posixpath.relpath(path, notes_dir))
        patterns = [caseless(p) for p in self.note_paths]
        return glob.globmatch(below, patterns, flags=glob.GLOBSTAR | glob.FORCEUNIX)

    def matches_type(self, note: Note) -> bool:
        return not self.note_types or front_matter(note).type in self.note_types


def matching_notes(workspace: Workspace, pass_: Pass) -> list[str]:
    """The notes that the pass would work on, if a session pointed at them."""
    return [
        note.path
        for note in read_notes(workspace, lambda unreadable: None)
        if pass_.matches_path(note.path, workspace.settings.notes_dir) and pass_.matches_type(note)
    ]


class BrokenPassError(HippoError):
    def __init__(self, problems: list[tuple[str, str]]) -> None:
        super().__init__("; ".join(f"{file}: {problem}" for file, problem in problems))
        self.problems = problems
        """Each with the path in the pack of the file that has it."""


def read_pass(pack: str, name: str, read: Callable[[str], bytes | None]) -> Pass:
    """The pass `name`, as a pack outside core has it. `read` takes a path in the pack."""
    from jsonschema import Draft202012Validator

    file = f"passes/{name}.toml"
    try:
        values = parse_toml(read(file) or b"", "it")
    except HippoError as error:
        raise BrokenPassError([(file, str(error))]) from None
    problems = [
        (file, f"{'.'.join(map(str, error.path))}: {error.message}".removeprefix(": "))
        for error in Draft202012Validator(_SCHEMA).iter_errors(values)
    ]
    texts = {}
    for key in ("prompt", "reviewer"):
        try:
            texts[key] = _text(read, values[key]) if isinstance(values.get(key), str) else ""
        except ValueError as error:
            problems.append((file, f"{key} {values[key]!r} {error}"))
    reads = values["reads"] if isinstance(values.get("reads"), list) else INPUTS
    for unread in dict.fromkeys(PLACEHOLDER.findall(texts.get("prompt", ""))):
        if unread not in reads:
            problems.append((values["prompt"], f"{{{{{unread}}}}} is not in the reads of {file}"))
    if problems:
        raise BrokenPassError(problems)
    reviewer = f"pass-reviewer/{posixpath.basename(values['reviewer'])}"
    criteria = Criteria(reviewer, standard_criteria().persona, texts["reviewer"])
    options: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value
        for key, value in values.items()
        if key not in ("protocol", "prompt", "reviewer")
    }
    files = (values["prompt"], values["reviewer"])
    return Pass(name, pack, texts["prompt"], criteria, files=files, **options)


def _text(read: Callable[[str], bytes | None], path: str) -> str:
    inside = not {"", ".", ".."} & set(path.split("/")) and "\\" not in path
    data = read(path) if inside else None
    if data is None:
        raise ValueError("is not a file in the pack")
    if len(data) > _MAX_FILE_BYTES:
        raise ValueError(f"is over {_MAX_FILE_BYTES >> 10} KiB")
    try:
        return with_lf(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError("is not UTF-8") from None


def pass_files(workspace: Workspace) -> Iterator[tuple[str, str]]:
    """The pack and the name of each installed pass."""
    for path in workspace.store.walk(PACKS):
        if found := re.fullmatch(r"([^/]+)/passes/([^/]+)\.toml", path[len(PACKS) + 1 :]):
            yield found[1], found[2]


def load_passes(app: Hippo, workspace: Workspace) -> tuple[list[Pass], dict[str, str]]:
    """The passes in the order that they run, and what is wrong with each that cannot be read."""
    passes, broken, files = [], {}, dict[str, str]()
    for pack, name in pass_files(workspace):
        file = f"{PACKS}/{pack}/passes/{name}.toml"
        reserved = f"{PACKS}/core/passes/{name}.toml" if name in CORE_PASSES else file
        first = files.setdefault(name.casefold(), reserved)
        if first != file:
            raise HippoError(
                f"two passes are named {name}: {first} and {file}; rename or remove one"
            )
        try:
            passes.append(_load(app, workspace, pack, name))
        except HippoError as error:
            broken[name] = (
                f"{PACKS}/{pack}/{error}" if isinstance(error, BrokenPassError) else str(error)
            )
    order = {name: place for place, name in enumerate(CORE_PASSES)}
    return sorted(passes, key=lambda p: (order.get(p.name, len(order)), p.name)), broken


def _load(app: Hippo, workspace: Workspace, pack: str, name: str) -> Pass:
    found = read_pass(pack, name, lambda path: read_pack_file(workspace, pack, path))
    persona = found.criteria.untrusted
    if not (found.is_core and is_trusted_persona(app, workspace, persona)):
        return found
    return evolve(found, criteria=Criteria(posixpath.basename(found.criteria.name), persona))
