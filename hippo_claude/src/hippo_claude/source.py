"""Finds Claude Code's transcripts. Hooks load this module, so parsing is imported on use."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hippo_core.jsonl import transcript_at
from hippo_core.sources import AgentHooks, Chunk, Cursor, Transcript

_OTHER_LOGS = re.compile(
    r"""(history|session_index)\.jsonl     # typed input and titles
    | agent-acompact-                      # a replay of a session that ends in its summary
    | (rollout|session)-\d{4}-\d\d-\d\dT   # other agents' transcripts, under a shared root
    | .*\.(trajectory|checkpoint\.[-\w]{36})\.jsonl$  # OpenClaw's copies of its transcripts
    | \._                                  # what macOS adds to a copied folder
    """,
    re.VERBOSE,
)
_OTHER_FOLDERS = ("tool-results", ".openclaw")


class ClaudeSource:
    def default_roots(self) -> list[Path]:
        return [_config_folder() / "projects"]

    def discover(self, root: Path) -> Iterator[Transcript]:
        # Beside projects/, Claude Code keeps caches and plugins with JSON lines of their own.
        is_config_folder = root.name != "projects" and (root / "projects").is_dir()
        yield from _transcripts(root, recurse=not is_config_folder)
        if is_config_folder:
            yield from _transcripts(root / "projects")

    def read(self, transcript: Transcript, cursor: Cursor | None) -> Chunk:
        from hippo_claude.reader import read_chunk

        return read_chunk(transcript.path, cursor)

    def resume_command(self, session: str) -> list[str]:
        return ["claude", "--resume", session]

    def agent_hooks(self) -> AgentHooks:
        from hippo_claude.hooks import ClaudeHooks

        return ClaudeHooks(_config_folder() / "settings.json")


def _config_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser()


def _transcripts(folder: Path | str, *, recurse: bool = True) -> Iterator[Transcript]:
    # Claude Code deletes old sessions at any moment.
    with suppress(FileNotFoundError, PermissionError), os.scandir(folder) as listing:
        for entry in sorted(listing, key=lambda entry: entry.name):
            if entry.is_dir():
                if recurse and entry.name not in _OTHER_FOLDERS and not _leads_back(entry):
                    yield from _transcripts(entry.path)
            elif entry.name.lower().endswith(".jsonl") and not _OTHER_LOGS.match(entry.name):
                with suppress(FileNotFoundError):
                    if entry.is_file():
                        yield transcript_at(entry)


def _leads_back(folder: os.DirEntry[str]) -> bool:
    """Whether this is a link to a folder that the walk has passed through."""
    return folder.is_symlink() and any(above.samefile(folder) for above in Path(folder).parents)
