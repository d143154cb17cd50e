"""The installed plugins: calling their hooks, and selecting among their providers."""

from hippo_core.plugins.calling import Answer, Plugins
from hippo_core.plugins.entry_points import EntryPoint, installed_entry_points
from hippo_core.plugins.registry import KIND_NAMES, ProviderKind, Providers, settings_errors

__all__ = [
    "KIND_NAMES",
    "Answer",
    "EntryPoint",
    "Plugins",
    "ProviderKind",
    "Providers",
    "installed_entry_points",
    "settings_errors",
]
