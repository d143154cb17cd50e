"""A JSON file with a `version`, for what a plugin keeps in `$HIPPO_HOME`."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from hippo_core.errors import HippoError
from hippo_core.files import write_atomic

_Built = TypeVar("_Built")


class VersionedFile(NamedTuple):
    path: Path
    version: int
    remedy: str
    """What a person should do if it is damaged."""

    def load(self, build: Callable[[dict[str, Any]], _Built]) -> _Built | None:
        """What `build` makes of its values, or None if there is no file.

        Raises `HippoError` if it is newer, or if it is not JSON of the shape that `build` expects.
        """
        try:
            values = json.loads(self.path.read_bytes())
            if values.pop("version") > self.version:
                raise HippoError(f"{self.path} is from a newer hippo; upgrade hippo")
            return build(values)
        except FileNotFoundError:
            return None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise HippoError(f"{self.path} is damaged; {self.remedy}") from None

    def save(self, **values: object) -> None:
        text = json.dumps({"version": self.version, **values}, indent=2)
        write_atomic(self.path, f"{text}\n".encode(), mode=0o600)
