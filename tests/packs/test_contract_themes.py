"""Themes whose manifest has `theme_contract`."""

import random

import pytest

from hippo_packs.themes.contract import read_contract_theme
from hippo_packs.themes.contrast import ratio
from hippo_packs.themes.stylesheet import read_theme
from support.machine import REPOSITORY
from support.packs import edit, extend, lines
from support.themes import MIDNIGHT, write_theme


def served(css, scheme):
    theme, problems = read_contract_theme(css)
    assert problems == [], css
    return {name.removeprefix("--hp-"): value for name, value in theme.values[scheme].items()}


def test_it_is_added_and_what_is_ignored_is_named_once(shop, model):
    folder = write_theme(shop, MIDNIGHT, keys="theme_contract = 1\ndesktop_theme_format = 1\n")
    (folder / "theme.json").write_text('{"name": "Harbour", "themes": []}')
    printed = shop.hippo("add", folder).stdout
    assert printed.splitlines()[:2] == [
        "ignored theme.css: the dashboard has no use for --hp-vote or --hp-indent",
        "ignored theme.json: it styles a desktop app",
    ]
    assert printed.count("--hp-vote") == printed.count("theme.json") == 1
    assert shop.json("packs", "list")[-1]["state"] == "clean"


def test_a_newer_contract_is_the_only_error(shop):
    folder = write_theme(shop, ":root { --hp-glow: 3 }", keys="theme_contract = 2\n")
    [line] = lines(shop.hippo("add", folder, code=1))
    assert line.startswith("error pack.toml: theme_contract: 2 is newer than the 1 that this")
    edit(folder / "pack.toml", "= 2", '= "1"')
    assert "must be a whole number" in shop.hippo("packs", "check", folder, code=1).stdout


def test_a_theme_for_the_desktop_alone_is_refused_with_the_reason(machine):
    folder = write_theme(machine, "{}", keys="desktop_theme_format = 1\n")
    (folder / "theme.css").rename(folder / "theme.json")
    [line] = lines(machine.hippo("packs", "check", folder, code=1))
    assert "theme.json styles only a desktop app" in line


def test_a_pack_of_passes_may_state_its_kind_but_no_contract(machine, source):
    extend(source / "pack.toml", 'kind = "passes"')
    machine.hippo("packs", "check", source)
    extend(source / "pack.toml", "theme_contract = 1")
    assert "only a theme has it" in machine.hippo("packs", "check", source, code=1).stdout


@pytest.mark.parametrize(
    ("written", "name", "value"),
    [
        ("--hp-size-text: 7.5pt", "size-text", "10px"),
        ("--hp-size-text: 7.5pt", "font-size", "12px"),
        ("--hp-size-title: 24pt;;", "size-title", "32px"),
        ("--hp-content-width: 320px", "width", "max(320px, 720px)"),
        ("--hp-font: Default Sans, '-x.y'", "font-heading", '"Default Sans", "-x.y", sans-serif'),
        ("--hp-font-mono: ui-monospace", "font-mono", "ui-monospace, monospace"),
        ("--hp-color-scheme: dark", "bg", "#17161c"),
        ("--hp-page-bg: #DDD", "color-scheme", "light"),
    ],
)
def test_values_in_each_form_are_respelt(written, name, value):
    assert served(f":root {{ {written} }}", "light")[name] == value


@pytest.mark.parametrize(
    ("css", "said"),
    [
        (":root { --hp-page-bg: url(x) }", "opaque colour"),
        (":root { --hp-vote: url(x) }", "opaque colour"),
        (":root { --hp-font: inherit }", "installed fonts"),
        (':root { --hp-font: "a\\";}*{" }', "installed fonts"),
        (":root { --hp-content-width: 10% }", "from 50% to 100%"),
        (":root { --hp-size-meta: 2vw }", "from 10px to 32px"),
        (":root { --hp-color-scheme: only dark }", "light or dark"),
        (":root { --hp-lnk: red }", "did you mean --hp-link?"),
        (".hp-title { --hp-link: red }", "only selector"),
        (":root { --hp-link: #ccc; --hp-content-bg: #fff }", "(#cccccc) on --hp-content-bg"),
        (":root { --hp-bar-focus: #222; --hp-bar-bg: #000 }", "and needs 3"),
    ],
)
def test_what_the_contract_forbids_is_refused(css, said):
    assert said in "\n".join(read_contract_theme(css)[1])


def test_a_scheme_without_colours_keeps_the_dashboards_own():
    css = f"@media(prefers-color-scheme:dark){{{MIDNIGHT}}} :root {{}}"
    assert served(css, "light") == served("", "dark") == {}
    assert served(css, "dark") == served(MIDNIGHT, "light")


def test_the_dashboards_own_properties_hold_under_the_contract_too():
    css = (REPOSITORY / "packs/paper/theme.css").read_text()
    for scheme, values in read_theme(css)[0].values.items():
        assert values.items() <= read_contract_theme(css)[0].values[scheme].items()


def test_any_theme_that_keeps_the_contracts_floors_is_readable_throughout():
    chance = random.Random(1)

    def against(*others):
        colours = (f"#{chance.randrange(1 << 24):06x}" for _ in range(300))
        return next((c for c in colours if all(ratio(c, o) >= 4.5 for o in others)), None)

    tried = 0
    while tried < 150:
        content, bar, field = against(), against(), against()
        chosen = {name: against(content) for name in ("text", "muted", "link", "error")}
        chosen |= {"bar-text": against(bar), "input-text": against(field)}
        if not all(chosen.values()):
            continue
        chosen |= {"content-bg": content, "bar-bg": bar, "input-bg": field}
        chosen["code-bg"] = against(chosen["text"], chosen["muted"]) or content
        # Only on a light page does the contract's default stand in for what is left out.
        if ratio(content, "#000000") > 15:
            chosen = dict(chance.sample(sorted(chosen.items()), chance.randint(1, len(chosen))))
        tried += 1
        css = ":root {" + "".join(f"--hp-{name}: {value};" for name, value in chosen.items()) + "}"
        values = served(css, "dark")
        for part in ("bar", "input"):
            if f"{part}-bg" in values:
                assert ratio(values[f"{part}-text"], values[f"{part}-bg"]) >= 4.5, css
        if "link" in values:
            assert ratio(values["link"], values["bg"]) >= 4.5, css
