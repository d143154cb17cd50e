"""The settings that a plugin may change for a person who asks it to."""

from hippo_core.app import Hippo
from hippo_core.settings_editing import set_setting, unset_setting


def set_theme(app: Hippo, name: str | None) -> None:
    """None restores the dashboard's own look."""
    if name:
        set_setting(app, "theme", [name])
    elif app.config.theme:
        unset_setting(app, "theme")
