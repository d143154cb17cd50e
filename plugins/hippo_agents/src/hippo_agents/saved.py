"""Plans that a person accepted, and other texts that agents keep beside a transcript."""

from datetime import datetime
from pathlib import Path

from hippo_core.errors import HippoError
from hippo_core.files import encoding_of, read_within
from hippo_core.sources import Entry


def plan_entries(key: str, plan: str, ts: datetime | None, cwd: str | None) -> list[Entry]:
    """Nothing if the plan's text is gone."""
    plan = plan.strip()
    return [Entry(key, "user", "agent", plan, ts, cwd=cwd, approved_plan=True)] if plan else []


def saved_text(path: Path) -> str:
    """Empty unless it is a small plain file. A link could lead to anything on the machine."""
    try:
        data = read_within(path, 1) if path.is_file() and not path.is_symlink() else b""
    except (OSError, ValueError, HippoError):
        return ""
    return data.decode(encoding_of(data), errors="replace").replace("\r\n", "\n")
