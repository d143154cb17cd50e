"""The settings of a machine (`config.toml`) and of a workspace (`.hippo/hippo.toml`)."""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from attrs import field, fields_dict, frozen

from hippo_core.errors import HippoError
from hippo_core.files import read_within
from hippo_core.toml_text import load_toml

PROTOCOL = "HIPPO_V1"
MAX_MEBIBYTES = 1


class Shape(NamedTuple):
    """What a setting accepts. Plain checks, since every hook reads the settings."""

    description: str
    accepts: Callable[[Any], object]


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and value.strip() != "" and not set(value) & set("\0\r\n")


def _is_list(value: Any, accepts: Callable[[Any], bool] = _is_text) -> bool:
    return isinstance(value, list) and all(map(accepts, value))


def _is_inside(value: Any) -> bool:
    if not _is_text(value) or re.match(r"[/\\~]|[A-Za-z]:", value):
        return False
    return not {"..", ".git", ".hippo"} & set(re.split(r"[/\\]", value.lower()))


def _is_markdown(value: Any) -> bool:
    return _is_inside(value) and value.lower().endswith(".md")


def _is_table(value: Any, accepts: Callable[[Any], bool]) -> bool:
    return isinstance(value, dict) and all(map(accepts, value.values()))


TEXT = Shape("text", _is_text)
NAME = Shape("a name, not an email address", lambda v: _is_text(v) and "@" not in v)
LIST = Shape('a list such as ["a", "b"]', _is_list)
FILLED = Shape('a list that is not empty, such as ["a"]', lambda v: v and _is_list(v))
COUNT = Shape("a whole number above 0", lambda v: type(v) is int and v > 0)
FLAG = Shape("true or false", lambda v: isinstance(v, bool))
TIME = Shape('a time such as "03:30"', lambda v: re.fullmatch(r"([01]?\d|2[0-3]):[0-5]\d", f"{v}"))
ROOTS = Shape(
    "a list of folders, or a table of such lists by source",
    lambda v: _is_list(v) or _is_table(v, _is_list),
)
TABLES = Shape("a table for each provider", lambda v: _is_table(v, lambda t: isinstance(t, dict)))
FOLDER = Shape("a relative path that stays inside the workspace", _is_inside)
NOTE = Shape("a relative path to a .md file inside the workspace", _is_markdown)
NOTES = Shape("a list of .md paths inside the workspace", lambda v: _is_list(v, _is_markdown))


def _setting(default: Any, shape: Shape, doc: str) -> Any:
    return field(default=default, metadata={"shape": shape, "doc": doc})


_Tables = Mapping[str, Mapping[str, Any]]


@frozen
class Config:
    """One person's settings on one machine."""

    workspace: str | None = _setting(None, TEXT, "The workspace to use outside any other.")
    workspaces: Sequence[str] = _setting(
        (), LIST, "The workspaces that `hippo init` registered. Hooks act only on these."
    )
    transcript_roots: Sequence[str] | Mapping[str, Sequence[str]] | None = _setting(
        None, ROOTS, "Where to look for transcripts, in place of each agent's usual folders."
    )
    exclude: Sequence[str] = _setting((), LIST, "Project folders whose sessions are never indexed.")
    model: str | None = _setting(None, TEXT, "The backend or named model that proposes.")
    reviewer_model: str | None = _setting(None, TEXT, "The one that reviews; else `model`.")
    model_command: Sequence[str] | None = _setting(
        None, FILLED, "A program and its arguments; selects the `command` backend."
    )
    reviewer_command_override: Sequence[str] | None = _setting(
        None, FILLED, "The same, for reviews alone."
    )
    embedding_model: str | None = _setting(
        None, TEXT, "Turns on search by meaning: an ONNX model's name on the hub, or its folder."
    )
    capture_errors: bool = _setting(True, FLAG, "Keep agents' telling tool errors as memories.")
    recall_fixes: bool = _setting(True, FLAG, "Tell an agent what fixed the same failure before.")
    curate_unattended: bool = _setting(
        False, FLAG, "Let an unattended sleep send the inbox's episodes to the model."
    )
    index: str = _setting("local", TEXT, "Where history is kept.")
    store: str = _setting("local", TEXT, "Where notes and records are kept.")
    dream_at: str = _setting("03:30", TIME, "The local time for a scheduled dream.")
    ingest_interval_minutes: int = _setting(10, COUNT, "The time between scheduled ingests.")
    max_model_calls: int = _setting(50, COUNT, "Model calls in one run, reviews included.")
    max_model_tokens: int = _setting(500_000, COUNT, "Model tokens a day on this machine.")
    reviewers: Sequence[str] = _setting(("model",), FILLED, "All must confirm a model's change.")
    share_evidence: bool = _setting(False, FLAG, "Put short, redacted quotes into your receipts.")
    share_handoffs: bool = _setting(
        False, FLAG, "Write your redacted handoffs where git sees them."
    )
    theme: str | None = _setting(None, TEXT, "The theme pack that styles the dashboard.")
    owner: str | None = _setting(
        None, NAME, "The name on your records; else git's `user.name`, else your login."
    )
    providers: Mapping[str, _Tables] = field(factory=dict)
    """Provider settings by kind and name."""


# `reviewers` is taken by the list above, so the tables of that kind have another name.
PROVIDER_TABLES = {
    "sources": "sources",
    "models": "models",
    "stores": "stores",
    "indexes": "indexes",
    "reviewers": "reviewer",
}

BACKEND_KEY = "backend"
"""Makes `[models.NAME]` a named model: the rest of the table is for the backend that it names."""


@frozen
class WorkspaceSettings:
    """What a team shares. Nothing here can name a program, a server or an outside path."""

    notes_dir: str = _setting("notes", FOLDER, "The notes folder; `.` is allowed.")
    entry_note: str = _setting(
        "<notes_dir>/START HERE.md", NOTE, "Every session gets it, up to its first `## ` heading."
    )
    required_notes: Sequence[str] = _setting((), NOTES, "Every session is told to read these.")
    passes_off: Sequence[str] = _setting((), LIST, "Dreaming passes to skip.")
    catch_all_note: str | None = _setting(
        None, NOTE, "Learns from the sessions that point at no other note."
    )
    context_tokens: int = _setting(1500, COUNT, "The budget for context, at four characters each.")
    log_path: str = _setting("<notes_dir>/Session log.md", NOTE, "Where `hippo log` writes.")
    extra_reviewers: Sequence[str] = _setting((), LIST, "Reviewers added to each person's own.")


_Settings = TypeVar("_Settings", Config, WorkspaceSettings)


def shapes(kind: type[_Settings]) -> dict[str, Shape]:
    return {name: f.metadata["shape"] for name, f in fields_dict(kind).items() if f.metadata}


def unknown_keys(kind: type[_Settings], values: Mapping[str, Any], file: Path) -> list[str]:
    """A line for each key that has no effect, such as a misspelt one."""
    known = {"protocol", *shapes(kind), *(PROVIDER_TABLES.values() if kind is Config else ())}
    return [
        f"{file} has the unknown key {key!r}, which is ignored; correct or remove it"
        for key in values
        if key not in known
    ]


def parse_toml(data: bytes, name: object) -> dict[str, Any]:
    try:
        values = load_toml(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise HippoError(f"{name} is not valid UTF-8 TOML; save it as UTF-8") from None
    except ValueError as error:
        raise HippoError(f"{name} is not valid UTF-8 TOML: {error}; correct it") from None
    if values.get("protocol", PROTOCOL) != PROTOCOL:
        raise HippoError(f"{name} is in the format {values['protocol']!r}; upgrade hippo")
    return values


def read_toml(file: Path) -> dict[str, Any]:
    return parse_toml(read_within(file, MAX_MEBIBYTES), file) if file.is_file() else {}


def _checked(known: Mapping[str, Shape], values: Mapping[str, Any], file: Path) -> dict[str, Any]:
    for key, shape in known.items():
        if key in values and not shape.accepts(values[key]):
            raise HippoError(
                f"{key} in {file} must be {shape.description}; "
                f"use `hippo config set {key} VALUE` or `hippo config unset {key}`"
            )
    return {key: values[key] for key in known if key in values}


def config_from(values: Mapping[str, Any], file: Path) -> Config:
    tables = _checked(dict.fromkeys(PROVIDER_TABLES.values(), TABLES), values, file)
    providers = {kind: tables.get(table, {}) for kind, table in PROVIDER_TABLES.items()}
    return Config(**_checked(shapes(Config), values, file), providers=providers)


def workspace_settings_from(values: Mapping[str, Any], file: Path) -> WorkspaceSettings:
    given = _checked(shapes(WorkspaceSettings), values, file)
    notes_dir = given.setdefault("notes_dir", "notes")
    for key in ("entry_note", "log_path"):
        default = fields_dict(WorkspaceSettings)[key].default
        given.setdefault(key, str(default).replace("<notes_dir>", notes_dir))
    for key, shape in shapes(WorkspaceSettings).items():
        if key in given and shape in (FOLDER, NOTE):
            given[key] = _tidy(given[key])
    given["required_notes"] = [_tidy(path) for path in given.get("required_notes", ())]
    return WorkspaceSettings(**given)


def _tidy(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))
