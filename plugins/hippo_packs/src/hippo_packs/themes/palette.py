"""Works out the colours that a theme of the contract leaves out, so that all text can be read."""

from collections.abc import Mapping

from hippo_packs.themes.contrast import is_readable, ratio
from hippo_packs.themes.properties import COLOURS

_BLACK, _WHITE = "#000000", "#ffffff"
_BACKGROUNDS = ("bg", "page-bg", "sunken")
_FOREGROUNDS = ("text", "muted", "link", "link-visited", "bad", "focus")
# What is mixed into the background behind each tone, and how much of it.
_TINTS = {"good": ("#22b455", 0.2), "bad": ("#f0443c", 0.2), "warn": ("#f0b400", 0.26)}
_STEPS = 50


def complete(chosen: Mapping[str, str], scheme: str) -> dict[str, str]:
    """Every colour of the dashboard, by its name without `--hp-`.

    `scheme` holds where `chosen` does not show whether the page is light or dark.
    """
    scheme = _evident_scheme(chosen) or scheme
    usual = {name.removeprefix("--hp-"): getattr(pair, scheme) for name, pair in COLOURS.items()}
    ink, paper = (_WHITE, _BLACK) if scheme == "dark" else (_BLACK, _WHITE)
    palette = {"color-scheme": scheme, **chosen}

    def fill(name: str, start: str, goal: str, *against: str) -> str:
        others = [palette[other] for other in against if other in palette]
        return palette.setdefault(name, _moved(start, goal, others))

    bg = fill("bg", usual["bg"], paper, *_FOREGROUNDS)
    palette.setdefault("surface", bg if "bg" in chosen else _mixed(bg, paper, 0.6))
    text = fill("text", usual["text"], ink, "bg", "surface", "sunken")
    fill("sunken", _mixed(bg, text, 0.06), bg, "text", "muted")
    fill("muted", usual["muted"], text, "bg", "surface", "sunken")
    palette.setdefault("border", _mixed(bg, text, 0.16))

    # The contract vouches for a link or an error only on the content's background.
    hues = {tone: chosen.get(tone, usual[tone]) for tone in ("good", "bad", "warn")}
    hues["accent"] = chosen.get("accent", chosen.get("link", usual["accent"]))
    for tone, hue in hues.items():
        tinted = _mixed(bg, *_TINTS.get(tone, (hue, 0.12)))
        tint = fill(f"{tone}-bg", tinted, bg, "text")
        grounds = [bg, palette["surface"], tint, *([palette["sunken"]] if tone == "accent" else [])]
        palette[tone] = _moved(hue, text, grounds)
    fill("on-accent", bg, _opposite(palette["accent"]), "accent")

    for part, ground in (("bar", bg), ("input", palette["surface"])):
        if front := chosen.get(f"{part}-text"):
            fill(f"{part}-bg", ground, _opposite(front), f"{part}-text", f"{part}-focus")
        if back := palette.get(f"{part}-bg"):
            fill(f"{part}-text", text, _opposite(back), f"{part}-bg")
    return palette | _bar(palette)


def _bar(palette: Mapping[str, str]) -> dict[str, str]:
    """A coloured bar shows the current page in its own colours, swapped."""
    if not (back := palette.get("bar-bg")):
        return {}
    front = palette["bar-text"]
    return {
        "bar-focus": palette.get("bar-focus", front),
        "bar-muted": _moved(_mixed(front, back, 0.25), front, [back]),
        "bar-current-bg": front,
        "bar-current-text": back,
    }


def _evident_scheme(chosen: Mapping[str, str]) -> str | None:
    inks = [_opposite(chosen[name]) for name in _BACKGROUNDS if name in chosen]
    inks += [chosen[name] for name in _FOREGROUNDS if name in chosen]
    if not inks:
        return None
    return "light" if _opposite(inks[0]) == _WHITE else "dark"


def _opposite(colour: str) -> str:
    return max(_BLACK, _WHITE, key=lambda pole: ratio(pole, colour))


def _moved(start: str, goal: str, against: list[str]) -> str:
    """The first colour on the way from `start` to `goal` that can be read against all of them."""
    way = (_mixed(start, goal, step / _STEPS) for step in range(_STEPS))
    return next((c for c in way if all(is_readable(c, other) for other in against)), goal)


def _mixed(base: str, added: str, share: float) -> str:
    pairs = zip(bytes.fromhex(base[1:]), bytes.fromhex(added[1:]), strict=True)
    return "#" + bytes(round(one + (other - one) * share) for one, other in pairs).hex()
