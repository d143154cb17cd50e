"""This plugin's settings."""

from collections.abc import Sequence

from hippo_core.settings import LIST, NOTE, Setting, TeamSettings


class DreamSettings(TeamSettings):
    passes_off = Setting[Sequence[str]]((), LIST, "Dreaming passes to skip.")
    catch_all_note = Setting[str | None](
        None, NOTE, "Learns from the sessions that point at no other note."
    )
