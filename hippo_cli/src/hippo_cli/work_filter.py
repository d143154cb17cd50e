"""Chooses sessions by their work: `--file`, `--branch` and `--pr`."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from unicodedata import normalize

import click

from hippo_core.app import Hippo
from hippo_core.storage import Session
from hippo_core.work import Work, pull_number, pull_url, work_of


class WorkFilter:
    def __init__(self, app: Hippo, file: str | None, branch: str | None, pr: str | None) -> None:
        for option, value in (("--file", file), ("--branch", branch)):
            if value == "":
                raise click.BadParameter("it is empty", param_hint=option)
        self._app = app
        self._file = file and normalize("NFC", str(_meant_by(app, file)))
        self._branch = branch and normalize("NFC", branch.removeprefix("refs/heads/"))
        self._pull = None if pr is None else _pull_meant_by(pr)

    def choose(self, sessions: Sequence[Session], limit: int | None) -> list[tuple[Session, Work]]:
        """The first `limit` that match. The work of those far beyond them is not derived."""
        left = [session for session in sessions if self._may_match(session)]
        chosen: list[tuple[Session, Work]] = []
        wanted = step = limit or len(left)
        while left and len(chosen) < wanted:
            some, left, step = left[:step], left[step:], step * 4
            pairs = zip(some, work_of(self._app, some), strict=True)
            chosen += (pair for pair in pairs if self._matches(*pair))
        return chosen[:limit]

    def _may_match(self, session: Session) -> bool:
        if not (self._file and os.path.isabs(self._file)):
            return True
        project = normalize("NFC", session.project or "")
        return bool(project) and (
            _is_within(self._file, project) or _is_within(project, self._file)
        )

    def _matches(self, session: Session, work: Work) -> bool:
        if self._file:
            top = normalize("NFC", session.project or "") if os.path.isabs(self._file) else ""
            if not any(_is_within(os.path.join(top, file), self._file) for file in work.files):
                return False
        if self._branch and self._branch not in (normalize("NFC", b) for b in work.branches):
            return False
        return self._pull is None or any(
            self._pull in (pull_number(url), _address(url)) for url in work.pull_requests
        )


def _meant_by(app: Hippo, typed: str) -> Path:
    """Its place in the project's main folder, or a relative path that any project may have."""
    given = Path(os.path.expanduser(typed))
    whole = Path(os.path.abspath(given))
    # A link to a file is itself a file of the repository.
    path = whole.resolve() if whole.is_dir() else whole.parent.resolve() / whole.name
    checkout = app.checkout(path if path.is_dir() else path.parent)
    is_plain = not (given.is_absolute() or typed.startswith(("./", "../")) or os.path.lexists(path))
    if checkout is None:
        return given if is_plain else path
    if is_plain and os.path.lexists(checkout.root / given):
        path = checkout.root / given  # as `files` spells it, typed in a subfolder
    return Path(app.project(checkout.root)) / path.relative_to(checkout.root)


def _pull_meant_by(typed: str) -> str:
    if number := re.fullmatch(r"[#!]?0*([0-9]+)", typed.strip()):
        return number[1]
    if url := pull_url(typed.strip() if "://" in typed else f"https://{typed.strip()}"):
        return _address(url)
    raise click.BadParameter("give a pull request's number or URL", param_hint="--pr")


def _address(url: str) -> str:
    return url.casefold().partition("://")[2].removeprefix("www.")


def _is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(f"{folder.rstrip('/')}/")
