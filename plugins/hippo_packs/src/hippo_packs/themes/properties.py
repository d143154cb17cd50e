"""What a theme may set: the dashboard's own properties, and those of the theme contract."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from hippo_packs.themes import values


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

READERS: Mapping[str, values.Reader] = {
    **dict.fromkeys(COLOURS, values.colour),
    **dict.fromkeys(("--hp-font", "--hp-font-heading", "--hp-font-mono"), values.fonts),
    "--hp-font-size": partial(values.length, 12, 32),
    "--hp-line-height": values.line_height,
    "--hp-radius": partial(values.length, 0, 32),
    "--hp-width": partial(values.length, 480, 3200),
}

CONTRACT_COLOURS = (
    *("--hp-page-bg", "--hp-content-bg", "--hp-code-bg", "--hp-rule"),
    *("--hp-text", "--hp-muted", "--hp-link", "--hp-link-visited", "--hp-error"),
    *("--hp-bar-bg", "--hp-bar-text", "--hp-bar-focus", "--hp-focus", "--hp-vote"),
    *("--hp-input-bg", "--hp-input-text", "--hp-input-border"),
)

CONTRACT_READERS: Mapping[str, values.Reader] = {
    **dict.fromkeys(CONTRACT_COLOURS, values.colour),
    "--hp-color-scheme": values.scheme,
    "--hp-font": partial(values.fonts, generic="sans-serif"),
    "--hp-font-mono": partial(values.fonts, generic="monospace"),
    "--hp-size-title": partial(values.pixels, 10, 32),
    "--hp-size-text": partial(values.pixels, 10, 32),
    "--hp-size-meta": partial(values.pixels, 10, 32),
    "--hp-line": values.line_height,
    "--hp-content-width": values.width,
    "--hp-indent": partial(values.pixels, 0, 40),
    "--hp-mark-size": partial(values.pixels, 10, 48),
}
