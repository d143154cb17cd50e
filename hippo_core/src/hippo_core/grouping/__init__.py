"""Keeps one repository one project, across moves, clones and worktrees that are gone.

Ingest does this. Readers need only `Hippo.project` and `Session.project`.
"""

from hippo_core.grouping.regrouping import follow_repositories

__all__ = ["follow_repositories"]
