"""How another plugin joins `remember` and `sleep`, without this one importing it.

It names a module that fits `Extension` in the entry-point group `hippo.memory`.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.workspace import Workspace

GROUP = "hippo.memory"


class Told(NamedTuple):
    """A deliberate `remember`, as it was given: nothing here is redacted."""

    text: str
    reporter: str
    """`human`, `cli` or an agent's name."""
    kind: str | None = None
    about: Sequence[str] = ()
    facts: Sequence[tuple[str, str]] = ()
    """Fields and values of the one entity in `about`."""
    type: str | None = None
    confidence: float | None = None
    secret: bool = False
    at: str | None = None

    @property
    def statement(self) -> str:
        """The text, followed by the facts."""
        stated = (f"{', '.join(self.about)}: {field} = {value}" for field, value in self.facts)
        return "\n".join([self.text.strip(), *stated]).strip()


class Taken(NamedTuple):
    id: str
    secret: bool
    """If so, no memory is made."""


class Night(NamedTuple):
    """The options of one `hippo sleep`."""

    limit: int | None = None
    dry_run: bool = False
    offline: bool = False
    unattended: bool = False


class Done(NamedTuple):
    lines: Sequence[str]
    as_json: Mapping[str, Any]
    failed: bool


class Disagreement(NamedTuple):
    """One that `hippo conflicts` lists beside those among memories."""

    lines: Sequence[str]
    as_json: Mapping[str, Any]


class Ruling(NamedTuple):
    id: str
    keep: str | None = None
    value: str | None = None
    agent: str | None = None
    """Who called the tool. None is a person's command."""


class Extension(Protocol):
    """Each function returns None in a workspace that does not use the extension."""

    def remember(self, app: Hippo, workspace: Workspace, told: Told) -> Taken | None: ...

    def sleep(self, app: Hippo, workspace: Workspace, night: Night) -> Done | None: ...

    def conflicts(self, app: Hippo, workspace: Workspace) -> Sequence[Disagreement] | None: ...

    def resolve(self, app: Hippo, workspace: Workspace, ruling: Ruling) -> str | None:
        """What was done. Also None if the id is not one of its own."""


def extensions(app: Hippo) -> list[Extension]:
    """One that cannot be loaded is a warning, so that memories go on working."""
    found = []
    for point in app.entry_points:
        if point.group == GROUP:
            try:
                found.append(point.load())
            except Exception as error:
                app.warn(f"{point.name} cannot be loaded: {error}; reinstall {point.distribution}")
    return found


def disagreements(app: Hippo, workspace: Workspace | None) -> list[Disagreement]:
    found: list[Disagreement] = []
    if workspace:
        for extension in extensions(app):
            with app.as_warning():
                found += extension.conflicts(app, workspace) or ()
    return found


def settle(app: Hippo, workspace: Workspace | None, ruling: Ruling) -> str:
    for extension in extensions(app):
        if workspace and (done := extension.resolve(app, workspace, ruling)):
            return done
    raise HippoError(f"no open dispute is named {ruling.id!r}; see `hippo conflicts`")
