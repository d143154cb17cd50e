"""Whether text can be read on what the dashboard puts behind it, by WCAG 2's ratio."""

from collections.abc import Iterator, Mapping
from math import floor

_LEAST = 4.5
_PLAIN = ("bg", "surface", "sunken")
_BEHIND = {
    "text": (*_PLAIN, "accent-bg", "good-bg", "bad-bg", "warn-bg"),
    "muted": _PLAIN,
    "accent": (*_PLAIN, "accent-bg"),
    "on-accent": ("accent",),
    **{tone: ("bg", "surface", f"{tone}-bg") for tone in ("good", "bad", "warn")},
}


def faint_text(colours: Mapping[str, str]) -> Iterator[str]:
    """A line for each text colour that is too faint, about its worst background."""
    for text, grounds in _BEHIND.items():
        front = f"--hp-{text}"
        _, worst = min((ratio(colours[front], colours[f"--hp-{g}"]), g) for g in grounds)
        yield from faint_pair(colours, front, f"--hp-{worst}", _LEAST)


def faint_pair(colours: Mapping[str, str], front: str, back: str, least: float) -> Iterator[str]:
    """A line if the two properties have less contrast than `least`."""
    if (found := ratio(colours[front], colours[back])) < least:
        yield (
            f"{front} ({colours[front]}) on {back} ({colours[back]}) has a "
            f"contrast of {floor(found * 100) / 100:g} to 1, and needs {least}"
        )


def is_readable(one: str, other: str) -> bool:
    return ratio(one, other) >= _LEAST


def ratio(one: str, other: str) -> float:
    """Of two colours written #rrggbb."""
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    channels = (byte / 255 for byte in bytes.fromhex(colour[1:]))
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
