"""`hippo postgres`."""

from pathlib import Path
from typing import cast

import click

from hippo_cli.commanding import group, json_option
from hippo_cli.output import complain, emit, say, table
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_postgres.machine import Machine


@group("Work as a team", listed=False)
def postgres() -> None:
    """Keep a team's history on PostgreSQL."""


@postgres.command()
@click.pass_obj
def init(app: Hippo) -> None:
    """Create hippo's tables. Run it once, with the DSN of the database's owner."""
    from hippo_postgres.index import PostgresIndex

    created = cast(PostgresIndex, app.open_index("postgres")).server.set_up()
    say("Created the schema hippo." if created else "The schema hippo is already there.")


@postgres.command()
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
@click.option("--name", help="The team's name for it, in place of its git remote.")
@click.pass_obj
def share(app: Hippo, folder: Path, name: str | None) -> None:
    """Opt a project in: upload its sessions, past and future, for the whole team to read.

    \b
    hippo postgres share ~/shop --name shop
    """
    from hippo_postgres.naming import checked, name_from_remote

    if name is None and not folder.is_dir():
        raise HippoError(f"{folder} is not a folder; if the project is gone, add --name")
    project = _project(app, folder)
    with Machine(app.home).changing_projects() as shared:
        if name is not None:
            shared[project] = checked(name)
        elif project not in shared:
            shared[project] = name_from_remote(project)
    say(f"Sharing {project} as {shared[project]}.")
    say("Its sessions will be uploaded, redacted, past ones too. The whole team can read them.")
    if app.config.index != "postgres":
        say(
            f"Next, run `hippo storage copy {app.config.index} postgres`, so that what you forgot "
            "or scrubbed stays out, and then `hippo config set index postgres`."
        )


@postgres.command()
@click.argument("folder", default=".", type=click.Path(path_type=Path))
@click.pass_obj
def unshare(app: Hippo, folder: Path) -> None:
    """Upload no more of a project's sessions.

    \b
    hippo postgres unshare ~/shop
    """
    project = _project(app, folder)
    with Machine(app.home).changing_projects() as shared:
        if shared.pop(project, None) is None:
            raise HippoError(f"{project} is not shared; see `hippo postgres projects`")
    say(f"Stopped sharing {project}. What was uploaded stays until `hippo forget --session`.")


def _project(app: Hippo, folder: Path) -> str:
    """Looks at the repository first, so that the opt-in is its own and follows it from now on."""
    from hippo_core.grouping import follow_repositories

    app.make_home()
    with app.as_warning():  # The server may be out of reach.
        follow_repositories(app, [folder.absolute()])
    named = str(folder.resolve())
    return named if named in Machine(app.home).projects else app.project(folder)


@postgres.command()
@json_option
@click.pass_obj
def projects(app: Hippo, as_json: bool) -> None:
    """List the projects that this machine shares."""
    shared = Machine(app.home).projects
    if as_json:
        for folder, name in shared.items():
            emit({"name": name, "folder": folder})
    elif shared:
        table([("NAME", "FOLDER"), *((name, folder) for folder, name in shared.items())])
    else:
        complain("no project is shared; run `hippo postgres share` in one")
