"""The themes that a person can choose: a workspace's own, and those that ship with hippo."""

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_packs.checking import Pack, check
from hippo_packs.contents import Contents
from hippo_packs.manifest import is_theme
from hippo_packs.shelf import Shelf
from hippo_packs.sources import Source, first_party_names
from hippo_packs.themes.stylesheet import Theme


def offered_themes(app: Hippo) -> dict[str, Pack]:
    """By the name that chooses each, valid or not."""
    installed, offered = _installed(app), {}
    for name in sorted({*installed, *first_party_names()}):
        with app.as_warning():
            if is_theme((contents := _contents(app, name, installed)).files):
                offered[name] = check(contents)
    return offered


def require_theme(app: Hippo, name: str) -> Theme:
    """It is checked each time, since an edit or a pull may have changed it."""
    installed = _installed(app)
    if name in (*installed, *first_party_names()):
        pack = check(_contents(app, name, installed))
        pack.require_valid(f"the theme {name} fails its check")
        if pack.theme:
            return pack.theme
    raise HippoError(f"no theme is named {name!r}; see `hippo packs search theme`")


def _installed(app: Hippo) -> list[str]:
    return Shelf(app.workspace).names() if app.workspace else []


def _contents(app: Hippo, name: str, installed: list[str]) -> Contents:
    if name in installed:
        return Shelf(app.require_workspace()).contents(name)
    return Source("first-party", name).fetch()[0]
