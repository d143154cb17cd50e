"""The name under which a team knows a project."""

from dulwich.errors import NotGitRepository
from dulwich.repo import Repo

from hippo_core.errors import HippoError
from hippo_core.repositories import remote_name


def name_from_remote(folder: str) -> str:
    """The host and path of `origin`, which are the same over SSH and HTTPS, without credentials."""
    try:
        with Repo(folder) as repository:
            url = repository.get_config().get((b"remote", b"origin"), b"url").decode()
    except (NotGitRepository, KeyError, ValueError):
        url = ""
    if not (name := remote_name(url)):
        raise HippoError(
            f"{folder} has no git remote `origin` on a server; give the team's name with --name"
        )
    return checked(name)


def checked(name: str) -> str:
    name = name.strip().casefold()
    if not (name.isprintable() and 0 < len(name) <= 200) or name.startswith("/"):
        raise HippoError("a project's name has 1 to 200 characters and does not start with a slash")
    return name
