"""Who is to be handed context, where they work, and what they have already."""

from functools import cached_property
from pathlib import Path

from attrs import Factory, define

from hippo_core.app import Hippo
from hippo_core.hookspecs import hippo_branch
from hippo_core.recallable import Asking, Framing
from hippo_core.repositories import Branch
from hippo_core.sources import Loads
from hippo_core.storage import Scope
from hippo_core.workspace import Workspace
from hippo_recall.context.given import Given
from hippo_recall.context.loaded import Loaded
from hippo_recall.search.offered import Contained, offered_records
from hippo_recall.trail.reading import Trail


@define(slots=False)
class Situation:
    app: Hippo
    workspace: Workspace | None
    cwd: Path
    session: str | None
    loads: Loads = Factory(Loads)
    framing: Framing = "observe"
    given: Given = Factory(Given)

    @cached_property
    def folder(self) -> Path:
        """Naming a workspace asks for its project. Falling back to the default one does not."""
        app, workspace = self.app, self.workspace
        is_named = workspace and app.chosen_workspace
        if workspace and is_named and app.registered_root_for(self.cwd) != workspace.root:
            return workspace.root
        return self.cwd

    @cached_property
    def project(self) -> str:
        return self.app.project(self.folder)

    @cached_property
    def copy(self) -> Path:
        """The top of the working copy."""
        checkout = self.app.checkout(self.folder)
        return checkout.root if checkout else Path(self.project)

    @cached_property
    def branch(self) -> Branch:
        return self.app.plugins.first(hippo_branch, self.folder) or Branch("")

    @cached_property
    def asking(self) -> Asking:
        scope = Scope(project=self.project, not_session=self.session)
        return Asking(self.workspace, scope, self.session, deliberate=False, framing=self.framing)

    @cached_property
    def offered(self) -> list[Contained]:
        return offered_records(self.app, self.asking)

    @cached_property
    def trail(self) -> Trail:
        return Trail(self.app, self.project, self.session)

    @cached_property
    def loaded(self) -> Loaded:
        assert self.workspace is not None
        return Loaded(self.workspace, self.cwd, self.loads)
