"""The settings that core itself reads."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hippo_core.settings.declaring import MachineSettings, Setting, TeamSettings
from hippo_core.settings.shapes import (
    COUNT,
    FILLED,
    FLAG,
    FOLDER,
    FOLDERS,
    LIST,
    NAME,
    NOTE,
    NOTES,
    PATHS,
    PLACE,
    ROOTS,
    TABLES,
    TEXT,
)

# `reviewers` is a setting, so the tables of that kind have another name.
PROVIDER_TABLES = {
    "sources": "sources",
    "models": "models",
    "stores": "stores",
    "indexes": "indexes",
    "reviewers": "reviewer",
}
BACKEND_KEY = "backend"
"""Makes `[models.NAME]` a named model: the rest of the table is for the backend that it names."""

_Words = Sequence[str]


class Config(MachineSettings):
    workspace = Setting[str | None](None, PLACE, "The workspace to use outside any other.")
    workspaces = Setting[_Words](
        (), FOLDERS, "The workspaces that `hippo init` registered. Hooks act only on these."
    )
    transcript_roots = Setting[_Words | Mapping[str, _Words] | None](
        None, ROOTS, "Where to look for transcripts, in place of each agent's usual folders."
    )
    exclude = Setting[_Words]((), FOLDERS, "Folders whose sessions are hidden, and not indexed.")
    model = Setting[str | None](None, TEXT, "The backend or named model that proposes.")
    reviewer_model = Setting[str | None](None, TEXT, "The one that reviews; else `model`.")
    reader_model = Setting[str | None](None, TEXT, "The one that reads sessions; else `model`.")
    model_command = Setting[_Words | None](
        None, FILLED, "A program and its arguments; selects the `command` backend."
    )
    reviewer_command_override = Setting[_Words | None](None, FILLED, "The same, for reviews alone.")
    context_window = Setting[int | None](
        None, COUNT, "The tokens that the smallest of these models holds. Dreams fit prompts to it."
    )
    index = Setting("local", TEXT, "Where history is kept.")
    store = Setting("local", TEXT, "Where notes and records are kept.")
    max_model_calls = Setting(50, COUNT, "Model calls in one run, reviews included.")
    max_model_tokens = Setting(500_000, COUNT, "Model tokens a day on this machine.")
    reviewers = Setting[_Words](("model",), FILLED, "All must confirm a model's change.")
    share_evidence = Setting(False, FLAG, "Put short, redacted quotes into your receipts.")
    share_handoffs = Setting(False, FLAG, "Write your redacted handoffs where git sees them.")
    owner = Setting[str | None](
        None, NAME, "The name on your records; else git's `user.name`, else your login."
    )

    def __init__(self, values: Mapping[str, Any], file: Path) -> None:
        super().__init__(values, file)
        self.providers: Mapping[str, Mapping[str, Mapping[str, Any]]] = {
            kind: self._checked(table, TABLES, values.get(table, {}))
            for kind, table in PROVIDER_TABLES.items()
        }
        """Provider settings by kind and name."""


class WorkspaceSettings(TeamSettings):
    """Its attributes are all the keys of the workspace's file, also those that plugins declare."""

    notes_dir = Setting("notes", FOLDER, "The notes folder; `.` is allowed.")
    entry_note = Setting(
        "<notes_dir>/START HERE.md", NOTE, "Every session gets it, up to its first `## ` heading."
    )
    required_notes = Setting[_Words]((), NOTES, "Every session is told to read these.")
    documents = Setting[_Words](
        (), PATHS, "The repository's Markdown that is searched and kept true. `!` leaves some out."
    )
    log_path = Setting("<notes_dir>/Session log.md", NOTE, "Where `hippo log` writes.")
    extra_reviewers = Setting[_Words]((), LIST, "Reviewers added to each person's own.")

    def __init__(
        self,
        values: Mapping[str, Any],
        file: Path,
        declared: Callable[[], Mapping[str, Setting[Any]]] = dict,
    ) -> None:
        super().__init__(values, file)
        self._declared = declared
        in_notes = (WorkspaceSettings.entry_note, WorkspaceSettings.log_path)
        defaults = {s.name: s.default.replace("<notes_dir>", self.notes_dir) for s in in_notes}
        self.values = {**defaults, **values}

    if not TYPE_CHECKING:  # Typed code asks the plugin's own group, and is told of a misspelling.

        def __getattr__(self, name: str) -> Any:
            setting = None if name.startswith("_") else self._declared().get(name)
            if setting is None or not setting.is_shared:
                raise AttributeError(name)
            return self.value_of(setting)
