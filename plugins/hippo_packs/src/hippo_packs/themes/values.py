"""How each kind of value in a theme is read.

A reader returns the value in one spelling of its own, or raises `ValueError` with what it must be.
Only that spelling is served, so a browser gets nothing that was not understood here.
"""

import re
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from tinycss2.color4 import Color, parse_color

Tokens = Sequence[Any]
"""tinycss2's nodes, without white space and comments."""
Reader = Callable[[Tokens], str]

SCHEMES = ("light", "dark")
_PIXELS = {"px": 1, "rem": 16, "em": 16, "pt": 4 / 3}
_GENERIC_FAMILIES = ("serif", "sans-serif", "monospace", "system-ui", "cursive", "fantasy")
_CSS_WIDE_KEYWORDS = {"inherit", "initial", "unset", "revert", "revert-layer"}
_FAMILY_WORD = re.compile(r"-?[A-Za-z][A-Za-z0-9-]*")
_QUOTED_FAMILY = re.compile(r"[\w .-]+")


def colour(tokens: Tokens) -> str:
    try:
        parsed = parse_color(tokens[0]) if len(tokens) == 1 else None
        if isinstance(parsed, Color) and parsed.alpha == 1:
            channels = parsed.to("srgb").coordinates
            return "#" + "".join(f"{round(min(max(c or 0, 0), 1) * 255):02x}" for c in channels)
    except (NotImplementedError, ArithmeticError, ValueError, TypeError, LookupError):
        pass  # Another colour space, or arguments that make no colour.
    raise ValueError("an opaque colour: a name, #rrggbb, rgb() or hsl()")


def length(least: int, most: int, tokens: Tokens) -> str:
    size, unit = _measure(tokens)
    if unit in ("px", "rem") and least <= size * _PIXELS[unit] <= most:
        return f"{size:g}{unit}"
    raise ValueError(f"a size in px or rem, from {least}px to {most}px")


def pixels(least: int, most: int, tokens: Tokens) -> str:
    """Respelt in px, so that it does not grow with the size of the text."""
    size, unit = _measure(tokens)
    if unit in _PIXELS and least <= size * _PIXELS[unit] <= most:
        return f"{size * _PIXELS[unit]:g}px"
    raise ValueError(f"a size in px, rem, em or pt, from {least}px to {most}px")


def width(tokens: Tokens) -> str:
    size, unit = _measure(tokens)
    if (unit == "%" and 50 <= size <= 100) or (unit == "px" and 320 <= size <= 2000):
        return f"{size:g}{unit}"
    raise ValueError("from 50% to 100%, or from 320px to 2000px")


def line_height(tokens: Tokens) -> str:
    if len(tokens) == 1 and tokens[0].type == "number" and 1 <= tokens[0].value <= 2.5:
        return f"{tokens[0].value:g}"
    raise ValueError("a number from 1 to 2.5")


def scheme(tokens: Tokens) -> str:
    if len(tokens) == 1 and tokens[0].type == "ident" and tokens[0].lower_value in SCHEMES:
        return str(tokens[0].lower_value)
    raise ValueError("light or dark")


def fonts(tokens: Tokens, generic: str = "") -> str:
    """`generic` is put at the end of a list that ends in no generic family."""
    runs = [list(run) for _, run in groupby(tokens, lambda token: token == ",")]
    families = [_family(run) for run in runs[::2]]
    single_commas = len(runs) % 2 and all(len(run) == 1 for run in runs[1::2])
    if single_commas and all(families):
        if families[-1].lower() in _GENERIC_FAMILIES:
            return ", ".join(families)
        if generic:
            return ", ".join([*families, generic])
    ending = "" if generic else ", ending in serif, sans-serif or monospace"
    raise ValueError(f"names of installed fonts{ending}")


def _measure(tokens: Tokens) -> tuple[float, str]:
    """The unit is empty if the tokens are no size."""
    match tokens:
        case [token] if token.type == "dimension":
            return token.value, token.lower_unit
        case [token] if token.type == "percentage":
            return token.value, "%"
        case [token] if token.type == "number" and token.value == 0:
            return 0, "px"
    return 0, ""


def _family(tokens: Tokens) -> str:
    """Empty if the tokens name no font."""
    if len(tokens) == 1 and tokens[0].type == "string":
        return f'"{tokens[0].value}"' if _QUOTED_FAMILY.fullmatch(tokens[0].value) else ""
    words = [token.value if token.type == "ident" else "" for token in tokens]
    name = " ".join(words)
    if not all(map(_FAMILY_WORD.fullmatch, words)) or name.lower() in _CSS_WIDE_KEYWORDS:
        return ""
    # Unquoted, one of these words makes a browser drop the whole list.
    reserved = {*_CSS_WIDE_KEYWORDS, "default", *(_GENERIC_FAMILIES if words[1:] else ())}
    return f'"{name}"' if reserved.intersection(name.lower().split()) else name
