"""A home folder for one call of an agent's program, which holds the person's login and no more.

There the program finds none of their hooks, servers, extensions, instructions or keys, whatever
kinds a later release adds, and what it records is not among their history.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import frozen

from hippo_agent_kit.json_values import as_object, parse_json
from hippo_core.files import swap_atomic
from hippo_core.home import CALL_FOLDER_PREFIX
from hippo_core.models import ModelUnavailableError


@frozen
class Login:
    """The JSON file in which a program keeps its login."""

    file: Path

    def read(self) -> dict[str, object]:
        """Empty if the file is missing or damaged."""
        return as_object(parse_json(self._bytes()))

    def secrets(self) -> list[str]:
        """Its tokens, to be kept out of error messages."""
        return re.findall(r'_token"\s*:\s*"([^"]+)"', self._bytes().decode(errors="replace"))

    @contextmanager
    def linked_from(self, link: Path) -> Iterator[None]:
        """A link and no copy, since renewing one copy of a login can end all the others."""
        before = self._bytes()
        link.symlink_to(self.file.absolute())
        try:
            yield
        finally:
            # A program that saves by renaming has put the renewed login in the link's place.
            if not link.is_symlink() and Login(link).read():
                swap_atomic(self.file.resolve(), before, link.read_bytes())

    def _bytes(self) -> bytes:
        with suppress(OSError):
            return self.file.read_bytes()
        return b""


@frozen
class PrivateHome:
    root: Path

    @property
    def work(self) -> Path:
        """An empty folder to run in."""
        return self.root / f"{CALL_FOLDER_PREFIX}work"

    def write(self, name: str, text: str) -> Path:
        file = self.root / name
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(text.encode(errors="replace"))
        return file

    def environment(self, withheld: re.Pattern[str]) -> dict[str, str]:
        """This process's, without the variables whose names start as `withheld` does."""
        kept = {name: value for name, value in os.environ.items() if not withheld.match(name)}
        # Programs leave crash reports, with the prompt in them, among their temporary files.
        return kept | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.root / "tmp"))


@contextmanager
def private_home(login: Login, folder: str) -> Iterator[PrivateHome]:
    """A new home whose `folder`, such as `.codex`, has the login. It is deleted afterwards."""
    try:
        with TemporaryDirectory(prefix="hippo-home-", ignore_cleanup_errors=True) as root:
            home = PrivateHome(Path(root))
            for made in (home.work, home.root / "tmp", home.root / folder):
                made.mkdir()
            with login.linked_from(home.root / folder / login.file.name):
                yield home
    except OSError as error:
        raise ModelUnavailableError(
            f"a private home for the call could not be kept ({error}); "
            "check that the folder for temporary files has room and allows links"
        ) from None
