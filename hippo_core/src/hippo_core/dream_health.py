"""Whether a workspace's dreams need a person's attention, for plugins."""

from hippo_core.dream.health import dream_warning

__all__ = ["dream_warning"]
