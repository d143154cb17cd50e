"""What a plugin adds to `hippo setup`."""

from collections.abc import Callable
from typing import Literal

from attrs import frozen

StepState = Literal["absent", "outdated", "current"]


@frozen
class SetupStep:
    """One change to the machine. Its functions may raise `HippoError`; the other steps go on."""

    name: str
    """What is added, and to what: `codex MCP server`."""
    place: str
    """The file or service that changes."""
    state: Callable[[], StepState]
    """Changes nothing."""
    install: Callable[[], object]
    uninstall: Callable[[], object]
    """Removes what `install` added and nothing else."""
    advice: str = ""
    """What is left for the person to do after `install`, as a sentence."""
    ask: Callable[[], object] = lambda: None
    """Puts further questions before `install`. Not called under `--yes`, so default to no cost."""
