"""Finds Cline's sessions. Hooks load this module, so parsing is imported on use."""

from collections.abc import Iterator
from pathlib import Path

from hippo_agent_kit.discovery import also_stamped_by, find_transcripts
from hippo_agents.cline import stores
from hippo_agents.cline.tasks import finding
from hippo_core.sources import AgentHooks, Chunk, Cursor, Transcript


class ClineSource:
    def default_roots(self) -> list[Path]:
        # Tasks come first, since a migrated one goes on as a session.
        tasks = [*finding.task_folders("saoudrizwan.claude-dev"), stores.data_folder() / "tasks"]
        return [*tasks, stores.sessions_folder()]

    def discover(self, root: Path) -> Iterator[Transcript]:
        yield from finding.find_tasks(root, of_roo=False)
        for found in find_transcripts(root, stores.is_session, finding.outside_tasks):
            yield also_stamped_by(found, stores.manifest_of(found.path))

    def read(self, transcript: Transcript, cursor: Cursor | None) -> Chunk:
        if transcript.path.name == finding.SHOWN:
            from hippo_agents.cline.tasks.reader import TaskReader

            return TaskReader(transcript, stores.ID_PREFIX).read(cursor)
        from hippo_agents.cline.reader import SessionReader

        return SessionReader(transcript).read(cursor)

    def resume_command(self, session: str) -> list[str]:
        return ["cline", "--id", session.removeprefix(stores.ID_PREFIX)]

    def agent_hooks(self) -> AgentHooks:
        from hippo_agents.cline.hooks import ClineHooks

        return ClineHooks(stores.cline_folder() / "hippo-hooks.sh")
