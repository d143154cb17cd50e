"""Takes a sealed value out of what a vault keeps outside git."""

from collections.abc import Callable

from attrs import evolve

from hippo_core.app import Hippo
from hippo_facts import progress
from hippo_facts.cards import CACHE
from hippo_facts.chronicle import is_chronicled
from hippo_facts.inbox import OWNER_FOLDER, read_inbox, stamp, write_episode
from hippo_facts.vault import Vault


def erase_text(app: Hippo, vault: Vault, clean: Callable[[str], str]) -> None:
    """An episode whose own secrets wait to be sealed stays whole, since nothing else has them."""
    cached = (vault.store.read(CACHE) or b"").decode(errors="replace")
    if clean(cached) != cached:
        vault.store.delete(CACHE)
    for episode in read_inbox(app, vault).episodes:
        cleaned = episode._replace(
            text=clean(episode.text),
            about=tuple(map(clean, episode.about)),
            facts=tuple((field, clean(value)) for field, value in episode.facts),
        )
        if cleaned == episode or episode.secret:
            continue
        state = progress.load(vault.store, episode.id)
        if state.secrets and (state.held or is_chronicled(vault, episode)):
            continue
        if vault.config.is_human(episode.agent):
            cleaned = cleaned._replace(agent=OWNER_FOLDER)
        is_current = state.stamp == stamp(vault, episode.path)
        write_episode(app, vault, cleaned)
        if vault.workspace.root != app.workspace_root:
            app.warn(f"the value was also erased from {vault.workspace.root / episode.path}")
        if is_current:
            progress.save(vault.store, episode.id, evolve(state, stamp=stamp(vault, episode.path)))
