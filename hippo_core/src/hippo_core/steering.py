"""Tells where a person corrects an agent or lays down a rule."""

from collections.abc import Iterable


def rules_and_corrections(messages: Iterable[str]) -> list[str]:
    """The remarks that should outlast a compaction, in order, each whole enough to stand alone."""
    return []
