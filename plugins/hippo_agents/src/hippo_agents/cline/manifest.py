"""What the file beside a session's messages says of it."""

from datetime import datetime
from pathlib import Path

from attrs import evolve

from hippo_agent_kit.json_values import as_object, parse_json, text_at, time_of
from hippo_agent_kit.settings_file import read_file
from hippo_agents.cline.prompts import unwrapped
from hippo_agents.cline.stores import ID_PREFIX
from hippo_core.errors import HippoError
from hippo_core.sources import SessionInfo

_IMPORTED_PREFIXES = {"claude-code": "", "codex": "codex-", "opencode": "opencode-"}


class Manifest:
    def __init__(self, path: Path) -> None:
        self._values = values = as_object(parse_json(read_file(path)))
        if not values:
            # Without its folder, a session would slip past `exclude`.
            raise HippoError(f"{path.name} beside it is missing or damaged; restore that file")
        self._metadata = metadata = as_object(values.get("metadata"))
        self.cwd = text_at(values, "cwd") or text_at(values, "workspace_root") or None
        self.project = text_at(values, "workspace_root") or self.cwd
        self.branch = text_at(metadata.get("git"), "branch") or None
        self.remote = text_at(metadata.get("git"), "url") or None
        self.is_interactive = values.get("interactive") is True
        self.is_migrated = any(map(metadata.get, ("legacyTask", "migratedFromLegacyTask")))
        self._forked_at = time_of(text_at(metadata.get("fork"), "forkedAt"))
        self._imported_at = time_of(text_at(metadata.get("importedFrom"), "importedAt"))

    def is_inherited(self, ts: datetime | None) -> bool:
        """Whether a message of this time is a fork's copy."""
        return bool(ts and self._forked_at and ts <= self._forked_at)

    def is_imported(self, ts: datetime | None) -> bool:
        return bool(self._imported_at and (not ts or ts <= self._imported_at))

    def describe(self, session: SessionInfo) -> SessionInfo:
        """Adds what does not hold for the session's sub-agents."""
        origin = text_at(self._metadata.get("fork"), "forkedFromSessionId")
        imported = self._metadata.get("importedFrom")
        prefix = _IMPORTED_PREFIXES.get(text_at(imported, "tool"))
        if prefix is not None and (original := text_at(imported, "sourceSessionId")):
            until = self._imported_at
            session = evolve(session, imported_from=prefix + original, imported_until=until)
        forked_from = ID_PREFIX + origin if origin else None
        return evolve(session, title=self._chosen_title(), forked_from=forked_from)

    def _chosen_title(self) -> str | None:
        """Until a person renames it, the title is the start of a prompt, template included."""
        title, prompt = text_at(self._metadata, "title"), text_at(self._values, "prompt")
        return None if (unwrapped(prompt) or prompt).startswith(title) else title
