"""Themes whose manifest has `theme_contract`, the format of VanitasCaesar1/hippo's web pages."""

from collections.abc import Iterator, Mapping

from hippo_packs.themes.contrast import faint_pair, faint_text
from hippo_packs.themes.palette import complete
from hippo_packs.themes.properties import COLOURS, CONTRACT_COLOURS, CONTRACT_READERS, READERS
from hippo_packs.themes.stylesheet import Theme, read_values

_WITHOUT_COUNTERPART = ("--hp-vote", "--hp-indent")
# The dashboard's stylesheets read the others by the contract's names.
_RENAMED = {
    "--hp-content-bg": "--hp-bg",
    "--hp-code-bg": "--hp-sunken",
    "--hp-rule": "--hp-border",
    "--hp-error": "--hp-bad",
    "--hp-line": "--hp-line-height",
}
_TEXT_ON = {
    "--hp-content-bg": ("text", "muted", "link", "link-visited", "error"),
    "--hp-code-bg": ("text", "muted"),
    "--hp-page-bg": ("text", "muted"),
    "--hp-input-bg": ("input-text",),
    "--hp-bar-bg": ("bar-text",),
}
_OUTLINE_ON = {
    "--hp-content-bg": ("focus",),
    "--hp-input-bg": ("input-border",),
    "--hp-bar-bg": ("bar-focus",),
}
# Below these, badges cannot be read, and a diff does not fit beside its evidence.
_LEAST_SCALE_PX = 12
_LEAST_WIDTH_PX = 720


def read_contract_theme(text: str) -> tuple[Theme, list[str]]:
    """The theme in the dashboard's own terms, and what is wrong."""
    written, problems = read_values(text, {**READERS, **CONTRACT_READERS})
    theme = Theme(
        {scheme: _translated(values, scheme) for scheme, values in written.values.items()},
        [name for name in written.properties if name not in _WITHOUT_COUNTERPART],
        [name for name in written.properties if name in _WITHOUT_COUNTERPART],
    )
    for scheme, values in written.values.items():
        faint = list(_faint_pairs(values)) or faint_text(theme.colours(scheme))
        problems += [f"in {scheme}, {line}" for line in faint]
    return theme, problems


def _translated(written: Mapping[str, str], scheme: str) -> dict[str, str]:
    values, colours = {}, {}
    for name, value in written.items():
        if name not in _WITHOUT_COUNTERPART:
            values[own := _RENAMED.get(name, name)] = value
            if name in COLOURS or name in CONTRACT_COLOURS:
                colours[own.removeprefix("--hp-")] = value
    declared = values.get("--hp-color-scheme", scheme)
    if colours or declared != scheme:
        values |= {f"--hp-{name}": value for name, value in complete(colours, declared).items()}
    if font := values.get("--hp-font"):
        values.setdefault("--hp-font-heading", font)
    if size := values.get("--hp-size-text"):
        scale = max(float(size.removesuffix("px")), _LEAST_SCALE_PX)
        values.setdefault("--hp-font-size", f"{scale:g}px")
    if width := values.pop("--hp-content-width", None):
        values["--hp-width"] = f"max({width}, {_LEAST_WIDTH_PX}px)"
    return values


def _faint_pairs(written: Mapping[str, str]) -> Iterator[str]:
    """The contract's own floors, where the theme sets both colours."""
    for pairs, least in ((_TEXT_ON, 4.5), (_OUTLINE_ON, 3)):
        for back, fronts in pairs.items():
            for front in (f"--hp-{name}" for name in fronts):
                if front in written and back in written:
                    yield from faint_pair(written, front, back, least)
