"""What a vault keeps outside git, for `hippo forget` and `hippo restore`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from hippo_core.app import Hippo
from hippo_core.stored_data import Moves, StoredData

if TYPE_CHECKING:
    from hippo_facts.vault import Vault


class StoredFacts(StoredData):
    def made_from(
        self, app: Hippo, sessions: Collection[str], items: Mapping[str, str]
    ) -> Mapping[str, str]:
        from hippo_facts.erasing import episodes_of

        return episodes_of(app, list(_vaults(app)), items)

    def erase_items(self, app: Hippo, ids: Collection[str]) -> None:
        from hippo_facts.erasing import erase_episodes

        for vault in _vaults(app):
            erase_episodes(app, vault, ids)

    def erase_text(self, app: Hippo, clean: Callable[[str], str]) -> None:
        from hippo_facts.erasing import erase_text

        for vault in _vaults(app):
            erase_text(app, vault, clean)

    def forget_text(self, app: Hippo, clean: Callable[[str], str]) -> None:
        from hippo_facts.erasing import forget_text

        for vault in _vaults(app):
            forget_text(app, vault, clean)

    def relocate(self, home: Path, moves: Moves) -> None:
        moves.in_json_file(home / "recipients.json")


def _vaults(app: Hippo) -> Iterator[Vault]:
    from hippo_facts.vault import open_vault

    for workspace in app.all_workspaces():
        vault = None
        with app.as_warning():  # Another project's damaged config must not stop this.
            vault = open_vault(workspace, app.warn)
        if vault:
            yield vault
