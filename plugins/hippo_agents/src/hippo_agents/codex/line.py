"""Where in a rollout an entry comes from."""

from datetime import datetime
from typing import Any, NamedTuple

from hippo_core.sources import Entry
from hippo_core.storage import Origin, Role


class Line(NamedTuple):
    key: str
    ts: datetime | None
    cwd: str | None

    def entry(self, role: Role, origin: Origin, text: str, **more: Any) -> Entry:
        return Entry(self.key, role, origin, text, self.ts, cwd=self.cwd, **more)

    def beside(self, name: str) -> "Line":
        """For a further entry of the same line."""
        return Line(f"{self.key}:{name}", self.ts, self.cwd)
