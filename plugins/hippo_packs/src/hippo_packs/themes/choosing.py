"""The themes that a person can choose: a workspace's own, and those that ship with hippo."""

from collections.abc import Callable, Mapping

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_packs.checking import Pack, check
from hippo_packs.contents import Contents
from hippo_packs.installed import InstalledPacks
from hippo_packs.manifest import is_theme
from hippo_packs.sources import first_party_names, read_first_party
from hippo_packs.themes.stylesheet import Theme


def offered_themes(app: Hippo) -> dict[str, Pack]:
    """By the name that chooses each, valid or not."""
    offered = {}
    for name, read in sorted(_readers(app).items()):
        with app.as_warning():
            if is_theme((contents := read(name)).files):
                offered[name] = check(contents)
    return offered


def require_theme(app: Hippo, name: str) -> Theme:
    """It is checked each time, since an edit or a pull may have changed it."""
    if read := _readers(app).get(name):
        pack = check(read(name))
        pack.require_valid(f"the theme {name} fails its check")
        if pack.theme:
            return pack.theme
    raise HippoError(f"no theme is named {name!r}; see `hippo packs search theme`")


def _readers(app: Hippo) -> Mapping[str, Callable[[str], Contents]]:
    """How to read each pack, by name. An installed one hides hippo's."""
    readers = dict.fromkeys(first_party_names(), read_first_party)
    if not app.workspace:
        return readers
    installed = InstalledPacks(app.workspace)
    return readers | dict.fromkeys(installed.names(), installed.contents)
