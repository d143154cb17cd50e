"""Finds the time that a query speaks of: "last week", "in March", "2026-03-14"."""

import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from hippo_core import clock

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_NUMBERS = "one two three four five six seven eight nine ten"
_MONTH = f"(?P<month>{_MONTHS.replace(' ', '|')}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>20\d\d)"
_UNIT = "(?P<unit>day|week|month|year)"
_UNIT_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}

_Days = tuple[date, date]
"""The first and the last."""


class Period(NamedTuple):
    start: datetime
    end: datetime
    words: str
    """As the query has them."""

    def nearness(self, moment: datetime) -> float:
        """1 inside the period, falling towards 0 outside it: people misremember by a little."""
        outside = max(self.start - moment, moment - self.end, timedelta())
        return float(0.5 ** (outside / max(timedelta(days=1), (self.end - self.start) / 4)))


def find_period(text: str) -> Period | None:
    text = text.lower()
    today = clock.now().astimezone().date()
    for cues, pattern, read in _SPELLINGS:
        if any(cue in text for cue in cues) and (found := re.search(rf"\b{pattern}\b", text)):
            try:
                first, last = read(found.groupdict(), today)
            except ValueError:  # such as 31 February
                continue
            start, end = (datetime.combine(day, time()).astimezone() for day in (first, last))
            return Period(start, end + timedelta(days=1), found[0])
    return None


def _calendar(parts: dict[str, str], today: date) -> _Days:
    """A date, a month or a year. Without a year, the latest one."""
    year, name = int(parts.get("year") or today.year), parts.get("month")
    if not name:
        return date(year, 1, 1), date(year, 12, 31)
    month = int(name) if name.isdigit() else [m[:3] for m in _MONTHS.split()].index(name[:3]) + 1
    first = date(year, month, int(parts.get("day") or 1))
    if first > today and not parts.get("year"):
        first = first.replace(year=year - 1)
    return first, first if parts.get("day") else _start_of("month", first + timedelta(31)) - _A_DAY


def _start_of(unit: str, day: date) -> date:
    if unit == "week":
        return day - timedelta(days=day.weekday())
    return day if unit == "day" else day.replace(day=1, month=1 if unit == "year" else day.month)


def _this_or_last(parts: dict[str, str], today: date) -> _Days:
    start = _start_of(parts["unit"], today)
    if parts["which"] == "this":
        return start, today
    return _start_of(parts["unit"], start - _A_DAY), start - _A_DAY


def _span(parts: dict[str, str]) -> timedelta:
    said = parts.get("number") or "a"
    number = int(said) if said.isdigit() else 1 if said == "a" else _NUMBERS.split().index(said) + 1
    return timedelta(days=number * _UNIT_DAYS[parts["unit"]])


def _ago(parts: dict[str, str], today: date) -> _Days:
    day, slack = today - _span(parts), timedelta(days=_UNIT_DAYS[parts["unit"]] // 2)
    return day - slack, day + slack


def _named_day(parts: dict[str, str], today: date) -> _Days:
    if parts["name"] in ("today", "yesterday"):
        back = int(parts["name"] == "yesterday")
    else:
        back = (today.weekday() - _WEEKDAYS.split().index(parts["name"]) - 1) % 7 + 1
    return today - timedelta(back), today - timedelta(back)


_A_DAY = timedelta(days=1)
_NUMBER = rf"(?P<number>\d{{1,3}}|a|{_NUMBERS.replace(' ', '|')})"
_MONTH_CUES = tuple(name[:3] for name in _MONTHS.split())
# A pattern is tried only if the query has one of its cues: compiling all would take milliseconds.
_SPELLINGS: tuple[tuple[tuple[str, ...], str, Callable[[dict[str, str], date], _Days]], ...] = (
    (("20",), rf"{_YEAR}[-/.](?P<month>\d\d?)(?:[-/.]{_DAY})?", _calendar),
    (_MONTH_CUES, rf"{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?", _calendar),
    (_MONTH_CUES, rf"{_MONTH}\.? {_DAY}(?:,? ?{_YEAR})?", _calendar),
    (_MONTH_CUES, rf"{_MONTH},? (?:of )?{_YEAR}", _calendar),
    (_MONTH_CUES, rf"(?:in|during|last) {_MONTH}", _calendar),
    (("20",), rf"(?:in|during) {_YEAR}", _calendar),
    (("ago",), rf"{_NUMBER} {_UNIT}s? ago", _ago),
    (("this", "last"), rf"(?P<which>this|last) {_UNIT}", _this_or_last),
    (("ast",), rf"(?:last|past) (?:{_NUMBER} )?{_UNIT}s?", lambda p, day: (day - _span(p), day)),
    (("day",), rf"(?:last )?(?P<name>today|yesterday|{_WEEKDAYS.replace(' ', '|')})", _named_day),
)
