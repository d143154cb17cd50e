"""A picture of a day's or a week's work. It is drawn from numbers and dates alone."""

from datetime import date, timedelta
from functools import cache
from io import BytesIO
from itertools import pairwise
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from hippo_activity.days import Period, Totals, duration, last_active_day, midnight, today
from hippo_activity.summaries import own_sessions, own_sessions_around
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.storage import Session

SIZE = (1200, 675)
_LEFT, _RIGHT = 72, 1128
_CHART_LEFT, _CHART_TOP, _CHART_FLOOR = 660, 170, 388
_BACKGROUND, _PANEL, _RULE = (17, 21, 38), (27, 33, 56), (48, 56, 88)
_TEXT, _MUTED, _BAR, _PEAK = (244, 242, 250), (152, 160, 192), (139, 128, 249), (255, 184, 108)

_font = cache(ImageFont.load_default)


class Card(NamedTuple):
    first: date
    last: date
    total: Totals
    bars: list[tuple[str, int]]
    """A label, which may be empty, and seconds of work."""


def card_for(app: Hippo, *, week: bool) -> Card:
    sessions = _with_last_active_week(app)
    if not (last := last_active_day(sessions)):
        raise HippoError("no history is indexed yet; run `hippo ingest`")
    period = Period(app, sessions, last, 7 if week else 1)
    if week:
        starts, labels = list(map(midnight, period.dates)), [f"{day:%a}" for day in period.dates]
    else:
        hours = -((period.start - period.end) // timedelta(hours=1))
        starts = [(period.start + timedelta(hours=hour)).astimezone() for hour in range(hours)]
        labels = ["" if start.hour % 6 else f"{start:%H:%M}" for start in starts]
    work = [period.totals(*span).work_seconds for span in pairwise([*starts, period.end])]
    total = period.totals(period.start, period.end)
    return Card(period.dates[0], last, total, list(zip(labels, work, strict=True)))


def _with_last_active_week(app: Hippo) -> list[Session]:
    """It nearly always lies within the last two, which spares listing all sessions."""
    now, week = today(), timedelta(days=7)
    recent = own_sessions_around(app, midnight(now - 2 * week), midnight(now + timedelta(days=1)))
    last = last_active_day(recent)
    return recent if last and last >= now - week else own_sessions(app)


def png(card: Card) -> bytes:
    image = Image.new("RGB", SIZE, _BACKGROUND)
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, SIZE[0], 7), _BAR)
    draw.text((_LEFT, 96), "hippo", _BAR, _font(40), "ls")
    draw.text((_RIGHT, 96), _dates(card), _MUTED, _font(28), "rs")
    span = "day" if card.first == card.last else "week"
    draw.text((_LEFT, 218), f"A {span} with coding agents", _MUTED, _font(32), "ls")
    work = duration(card.total.work_seconds)
    size = min(112, int(112 * (_CHART_LEFT - _LEFT - 48) / _font(112).getlength(work)))
    draw.text((_LEFT - 4, 332), work, _TEXT, _font(size), "ls")
    draw.text((_LEFT, 388), "of work", _PEAK, _font(32), "ls")
    _draw_bars(draw, card.bars)
    _draw_figures(draw, card.total)
    out = BytesIO()
    image.save(out, "PNG", compress_level=1)
    return out.getvalue()


def _dates(card: Card) -> str:
    first, last = card.first, f"{card.last.day} {card.last:%B %Y}"
    return f"{first:%A}, {last}" if first == card.last else f"{first.day} {first:%B} to {last}"


def _draw_bars(draw: ImageDraw.ImageDraw, bars: list[tuple[str, int]]) -> None:
    step = (_RIGHT - _CHART_LEFT) / len(bars)
    width, most = round(step * 0.72), max(seconds for _, seconds in bars)
    for number, (label, seconds) in enumerate(bars):
        right = round(_CHART_LEFT + step * (number + 1))
        height = 4 + (round((_CHART_FLOOR - _CHART_TOP) * seconds / most) if seconds else 0)
        colour = _RULE if not seconds else _PEAK if seconds == most else _BAR
        draw.rounded_rectangle(
            (right - width, _CHART_FLOOR - height, right, _CHART_FLOOR), 2, colour
        )
        if label:
            draw.text((right - width / 2, _CHART_FLOOR + 32), label, _MUTED, _font(20), "ms")


def _draw_figures(draw: ImageDraw.ImageDraw, total: Totals) -> None:
    nouns, gap = ("session", "turn", "edit", "correction"), 24
    width = (_RIGHT - _LEFT - 3 * gap) // 4
    for place, (noun, number) in enumerate(zip(nouns, total, strict=False)):
        left = _LEFT + place * (width + gap)
        draw.rounded_rectangle((left, 468, left + width, 611), 14, _PANEL)
        draw.text((left + 28, 542), f"{number:,}", _TEXT, _font(52), "ls")
        draw.text((left + 28, 582), noun if number == 1 else f"{noun}s", _MUTED, _font(24), "ls")
