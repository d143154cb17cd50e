"""The one clock, and how times are read and written."""

import os
import re
from datetime import UTC, datetime, timedelta

from hippo_core.errors import HippoError

_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def now() -> datetime:
    """The present in UTC, to the millisecond. `HIPPO_NOW` fixes it."""
    fixed = os.environ.get("HIPPO_NOW")
    try:
        moment = parse_time(fixed) if fixed else datetime.now(UTC)
    except ValueError:
        raise HippoError(
            f"HIPPO_NOW is {fixed!r}; set it like 2026-03-14T09:00:00Z or unset it"
        ) from None
    return moment.replace(microsecond=moment.microsecond // 1000 * 1000)


def new_id() -> str:
    """A ULID: unique, and sorting by when it was made."""
    from ulid import ULID

    return str(ULID())


def parse_time(text: str) -> datetime:
    """Read an ISO 8601 time; one without a zone is local. Raises `ValueError`."""
    try:
        return datetime.fromisoformat(text.strip().upper()).astimezone(UTC)
    except OverflowError as error:
        raise ValueError(text) from error


def parse_since(text: str) -> datetime:
    """Read a time that a person typed: a date, a date and time, or a span such as `3d`."""
    span = re.fullmatch(r"(\d{1,4}) ?([mhdw])", text.strip().lower())
    if span:
        return now() - timedelta(**{_UNITS[span[2]]: int(span[1])})
    try:
        return parse_time(text)
    except ValueError:
        raise HippoError(
            f"{text!r} is not a time; write 2026-03-14, 2026-03-14T09:00Z, 12h, 3d or 2w"
        ) from None


def format_time(moment: datetime) -> str:
    """RFC 3339 in UTC, as every record and JSON line has it."""
    precision = "milliseconds" if moment.microsecond else "seconds"
    return moment.astimezone(UTC).isoformat(timespec=precision).replace("+00:00", "Z")


def local_time(moment: datetime) -> str:
    """A time for people to read."""
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def age(moment: datetime) -> str:
    """How long ago, in the largest unit that fits."""
    minutes = (now() - moment) // timedelta(minutes=1)
    for unit, size in (("year", 525_600), ("month", 43_200), ("day", 1440), ("hour", 60)):
        if minutes >= size:
            return f"{minutes // size} {unit}{'s' if minutes >= 2 * size else ''} ago"
    return "within the hour"
