"""Theme packs: the strict reading of `theme.css`, and the commands that take one."""

import re

import pytest

from hippo_packs.themes.contrast import ratio
from hippo_packs.themes.properties import COLOURS, CONTRACT_READERS, READERS
from hippo_packs.themes.stylesheet import read_theme
from hippo_packs.themes.values import SCHEMES
from support.machine import REPOSITORY
from support.packs import copy_source, edit, lines

REFUSED = {
    '@import "x.css";': "@import is not allowed",
    '@\\69mport "x.css";': "@import is not allowed",
    "@FONT-F\\41 CE { src: local(x) }": "@font-face is not allowed",
    "@\\1b x;": "is not allowed",
    "body { --hp-radius: 0 }": "only selector",
    ":root, a { --hp-radius: 0 }": "only selector",
    ": root { --hp-radius: 0 }": "only selector",
    ":root": "not valid CSS",
    ":root { a { color: red } }": "holds only",
    ':root { @import "x"; }': "holds only",
    ":root { display: none }": "display is not one of",
    ":root { --hp-acent: red }": "did you mean --hp-accent?",
    ":root { --hp-page-bg: red }": "it needs theme_contract = 1",
    ":root { --hp-radius: 0 !important }": "!important",
    ":root { --hp-border: url(x) }": "opaque colour",
    ":root { --hp-border: \\75 r\\6c(x) }": "opaque colour",
    ':root { --hp-border: image-set("x" 1x) }': "opaque colour",
    ":root { --hp-border: red url(x) }": "opaque colour",
    ":root { --hp-border: var(--hp-bg) }": "opaque colour",
    ":root { --hp-border: currentcolor }": "opaque colour",
    ":root { --hp-border: #00000010 }": "opaque colour",
    ":root { --hp-border: lab(50 0 0) }": "opaque colour",
    ":root { --hp-border: color() }": "opaque colour",
    ":root { --hp-border: rgb(1, 2) }": "opaque colour",
    ":root { --hp-border: " + "(" * 20_000: "opaque colour",
    ":root { --hp-font: url(x), serif }": "installed fonts",
    ':root { --hp-font: "a\\";}*{", serif }': "installed fonts",
    ":root { --hp-font: a\\;b, serif }": "installed fonts",
    ":root { --hp-font: a,, serif }": "installed fonts",
    ":root { --hp-font: Georgia }": "installed fonts",
    ":root { --hp-font: }": "installed fonts",
    ":root { --hp-font-size: 1px }": "from 12px to 32px",
    ":root { --hp-width: calc(60rem) }": "a size",
    ":root { --hp-line-height: 0 }": "a number",
    f":root {{ --hp-radius: {'9' * 5000}px }}": "too many digits",
    "@media print { :root { --hp-radius: 0 } }": "only query",
    "@media (prefers-color-scheme: dark);": "only query",
    "@media (prefers-color-scheme: dark) and (width: 1px) {}": "only query",
    "@media (prefers-color-scheme: dark) { @media (prefers-color-scheme: light) {} }": "only query",
    "@media (prefers-color-scheme: dark) { @font-face {} }": "@font-face",
    ":root { --hp-text: black }": "in dark, --hp-text (#000000) on --hp-bg",
    "@media (prefers-color-scheme: light) { :root { --hp-muted: #888 } }": "in light, --hp-muted",
    "/* nothing */": "sets no property",
}


def test_everything_but_the_documented_properties_is_refused():
    for css, said in REFUSED.items():
        problems = "\n".join(read_theme(css)[1])
        assert said in problems, css[:80]
        assert "\x1b" not in problems


def test_values_are_respelt_and_the_last_one_wins():
    theme, problems = read_theme(
        "@MEDIA (prefers-color-scheme:DARK){:ROOT{--hp-radius:9px;--hp-border:hsl(0 100% 50%)}}"
        ":root { /* all */ --hp-radius: 0; --hp-font: Liberation  Sans,'PT Sans',sans-serif }"
    )
    both = {"--hp-radius": "0px", "--hp-font": 'Liberation Sans, "PT Sans", sans-serif'}
    assert (theme.values, problems) == (
        {"light": both, "dark": both | {"--hp-border": "#ff0000"}},
        [],
    )
    assert read_theme(theme.css()) == (theme, [])


def test_contrast_is_wcags():
    assert ratio("#000000", "#ffffff") == pytest.approx(21)
    assert ratio("#777777", "#ffffff") < 4.5 < ratio("#ffffff", "#767676")


def test_the_dashboards_own_properties_are_the_documented_ones_and_pass():
    css = (REPOSITORY / "plugins/hippo_web/src/hippo_web/static/hippo.css").read_text()
    own, problems = read_theme(css.partition("/* These follow")[0])
    assert problems == []
    assert own.properties == list(READERS)
    for scheme in SCHEMES:
        assert {name: own.values[scheme][name] for name in COLOURS} == {
            name: getattr(usual, scheme) for name, usual in COLOURS.items()
        }
    manual = "".join(page.read_text() for page in (REPOSITORY / "docs").rglob("*.md"))
    assert {*READERS} <= {*re.findall(r"--hp-[a-z-]+", manual)} <= {*READERS, *CONTRACT_READERS}


def test_high_contrast_reaches_seven_to_one(monkeypatch):
    monkeypatch.setattr("hippo_packs.themes.contrast._LEAST", 7)
    assert read_theme((REPOSITORY / "packs/high-contrast/theme.css").read_text())[1] == []


def test_a_theme_has_its_own_layout(machine):
    folder = copy_source(machine, "paper")
    edit(folder / "pack.toml", '"theme"', '"skin"')
    printed = machine.hippo("packs", "check", folder, code=1).stdout
    assert 'kind: must be "theme"' in printed
    assert "theme.css: only a theme has it" in printed
    edit(folder / "pack.toml", '"skin"', '"theme"')
    (folder / "theme.css").unlink()
    machine.write("packs/paper/templates/Note.md", "# Note\n")
    assert lines(machine.hippo("packs", "check", folder, code=1)) == [
        "error templates/Note.md: a theme has no such file",
        "error theme.css: it is missing",
    ]


def test_a_theme_is_added_listed_and_updated_like_any_pack(shop, model):
    folder = copy_source(shop, "large-type")
    printed = shop.hippo("add", folder).stdout
    assert "theme: sets --hp-font-heading, --hp-font-size" in printed
    assert "confirm: stub" in printed
    assert printed.endswith("run `hippo config set theme large-type`\n")
    assert shop.json("packs", "list")[-1]["state"] == "clean"
    edit(folder / "theme.css", "20px", "url(x)")
    assert "would not validate" in shop.hippo("packs", "update", "large-type", code=1).stderr
    edit(folder / "theme.css", "url(x)", "22px")
    shop.hippo("packs", "update", "large-type")
    assert "22px" in shop.read(".hippo/packs/large-type/theme.css")
    found = [pack["name"] for pack in shop.json("packs", "search", "theme")]
    assert found == ["high-contrast", "large-type", "paper"]
