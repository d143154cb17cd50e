"""When daily work is due."""

from datetime import date, datetime, timedelta

_DAY = timedelta(days=1)


def night_of(moment: datetime, dream_at: str) -> date:
    """The date on which the local clock last passed `dream_at`.

    Dates, unlike spans of 24 hours, come once each when summer time skips or repeats an hour.
    """
    local = moment.astimezone()
    passed = (local.hour, local.minute) >= tuple(map(int, dream_at.split(":")))
    return local.date() if passed else local.date() - _DAY


def is_due(night: date, done: str) -> bool:
    # A clock that goes back a little repeats no night. One that was far ahead must not
    # silence the schedule until that date comes.
    return not night <= date.fromisoformat(done) <= night + 2 * _DAY
