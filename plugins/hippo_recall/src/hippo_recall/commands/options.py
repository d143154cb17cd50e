"""The options that `recall` shares with `ask` and `context`."""

import click

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.storage import Scope

framing_option = click.option(
    "--framing",
    type=click.Choice(["observe", "suggest", "assert"]),
    default="observe",
    show_default=True,
    help="Put memories as something once seen, as worth checking, or as simply so.",
)


def chosen_scope(app: Hippo, this_project: bool, agent: str | None, since: str | None) -> Scope:
    if agent and agent not in app.providers.names("sources"):
        app.warn(f"no installed source is named {agent!r}; see `hippo plugins`")
    project = None
    if this_project:
        from hippo_core.grouping import current_project

        project = current_project(app)
    return Scope(project, agent, clock.parse_since(since) if since else None)
