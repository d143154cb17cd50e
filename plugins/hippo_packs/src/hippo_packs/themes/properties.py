"""What a theme may set, and how each value is read.

A reader returns the value in one spelling of its own, or raises `ValueError` with what it must be.
Only that spelling is served, so a browser gets nothing that was not understood here.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from tinycss2.color4 import Color, parse_color

Tokens = Sequence[Any]
"""tinycss2's nodes, without white space and comments."""

_PIXELS = {"px": 1, "rem": 16}
_GENERIC_FAMILIES = ("serif", "sans-serif", "monospace", "system-ui", "cursive", "fantasy")
_CSS_WIDE_KEYWORDS = {"inherit", "initial", "unset", "revert", "revert-layer", "default"}
_FAMILY_WORD = re.compile(r"-?[A-Za-z][A-Za-z0-9-]*")
_QUOTED_FAMILY = re.compile(r"\w[\w .-]*")


def _colour(tokens: Tokens) -> str:
    try:
        colour = parse_color(tokens[0]) if len(tokens) == 1 else None
        if isinstance(colour, Color) and colour.alpha == 1:
            channels = colour.to("srgb").coordinates
            return "#" + "".join(f"{round(min(max(c or 0, 0), 1) * 255):02x}" for c in channels)
    except (NotImplementedError, ArithmeticError, ValueError, TypeError, LookupError):
        pass  # Another colour space, or arguments that make no colour.
    raise ValueError("an opaque colour: a name, #rrggbb, rgb() or hsl()")


def _length(least: int, most: int, tokens: Tokens) -> str:
    if len(tokens) == 1 and tokens[0].type in ("dimension", "number"):
        size, unit = tokens[0].value, getattr(tokens[0], "lower_unit", "")
        unit = unit or ("px" if size == 0 else "")
        if unit in _PIXELS and least <= size * _PIXELS[unit] <= most:
            return f"{size:g}{unit}"
    raise ValueError(f"a size in px or rem, from {least}px to {most}px")


def _line_height(tokens: Tokens) -> str:
    if len(tokens) == 1 and tokens[0].type == "number" and 1 <= tokens[0].value <= 2.5:
        return f"{tokens[0].value:g}"
    raise ValueError("a number from 1 to 2.5")


def _fonts(tokens: Tokens) -> str:
    runs = [list(run) for _, run in groupby(tokens, lambda token: token == ",")]
    families = [_family(run) for run in runs[::2]]
    single_commas = len(runs) % 2 and all(len(run) == 1 for run in runs[1::2])
    if single_commas and all(families) and families[-1].lower() in _GENERIC_FAMILIES:
        return ", ".join(families)
    raise ValueError("names of installed fonts, ending in serif, sans-serif or monospace")


def _family(tokens: Tokens) -> str:
    """Empty if the tokens name no font."""
    if len(tokens) == 1 and tokens[0].type == "string":
        return f'"{tokens[0].value}"' if _QUOTED_FAMILY.fullmatch(tokens[0].value) else ""
    words = [token.value if token.type == "ident" else "" for token in tokens]
    plain = all(_FAMILY_WORD.fullmatch(w) and w.lower() not in _CSS_WIDE_KEYWORDS for w in words)
    return " ".join(words) if plain else ""


class DefaultColour(NamedTuple):
    light: str
    dark: str


# The dashboard's stylesheet has the same ones; a test keeps the two in step.
COLOURS = {
    "--hp-bg": DefaultColour("#f8f7f4", "#17161c"),
    "--hp-surface": DefaultColour("#ffffff", "#1f1e26"),
    "--hp-sunken": DefaultColour("#f0eee9", "#292832"),
    "--hp-border": DefaultColour("#e1ded7", "#363441"),
    "--hp-text": DefaultColour("#23212b", "#e9e7ef"),
    "--hp-muted": DefaultColour("#635f6d", "#a6a2b3"),
    "--hp-accent": DefaultColour("#56469b", "#b7aaf2"),
    "--hp-accent-bg": DefaultColour("#ece8f8", "#2e2949"),
    "--hp-on-accent": DefaultColour("#ffffff", "#1b1633"),
    "--hp-good": DefaultColour("#1b6638", "#86d6a0"),
    "--hp-good-bg": DefaultColour("#e5f4e9", "#1b3125"),
    "--hp-bad": DefaultColour("#a12a2a", "#f4a09a"),
    "--hp-bad-bg": DefaultColour("#fcebe9", "#3c2224"),
    "--hp-warn": DefaultColour("#7a5200", "#ebc56f"),
    "--hp-warn-bg": DefaultColour("#fbf0d3", "#392f17"),
}

READERS: Mapping[str, Callable[[Tokens], str]] = {
    **dict.fromkeys(COLOURS, _colour),
    **dict.fromkeys(("--hp-font", "--hp-font-heading", "--hp-font-mono"), _fonts),
    "--hp-font-size": partial(_length, 12, 32),
    "--hp-line-height": _line_height,
    "--hp-radius": partial(_length, 0, 32),
    "--hp-width": partial(_length, 480, 3200),
}
