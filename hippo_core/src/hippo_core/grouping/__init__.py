"""Keeps one repository one project, across moves, clones and worktrees that are gone.

Ingest does this. Readers need only `Hippo.project` and `Session.project`.
"""

from hippo_core.grouping.regrouping import (
    current_project,
    follow_repositories,
    notice_current_repository,
)

__all__ = ["current_project", "follow_repositories", "notice_current_repository"]
