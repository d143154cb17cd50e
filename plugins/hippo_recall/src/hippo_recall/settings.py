"""This plugin's settings."""

from hippo_core.settings import COUNT, Setting, TeamSettings


class ContextSettings(TeamSettings):
    context_tokens = Setting(1500, COUNT, "The budget for context, at four characters each.")
    session_context_tokens = Setting(
        4000, COUNT, "The budget for all that a session's hooks hand it between two compactions."
    )
