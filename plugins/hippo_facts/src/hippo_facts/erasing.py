"""Takes a sealed value, or what a person forgot, out of what a vault keeps outside git."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.redaction import redact
from hippo_core.stored_data import clean_file
from hippo_facts import progress
from hippo_facts.cards import CACHE
from hippo_facts.chronicle import is_chronicled
from hippo_facts.inbox import OWNER_FOLDER, read_inbox, stamp, write_episode
from hippo_facts.names import words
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


def episodes_of(app: Hippo, vaults: Sequence[Vault], items: Mapping[str, str]) -> dict[str, str]:
    """`remember` makes a memory and an episode with the same words, and links them no further."""
    wanted = Counter(tuple(words(text)) for id, text in items.items() if not id.startswith("ep-"))
    found = {}
    for vault in sorted(vaults, key=lambda vault: vault.workspace.root != app.workspace_root):
        for episode in read_inbox(app, vault).episodes if wanted else ():
            said = tuple(words(redact(episode.statement)))
            if wanted[said] > 0 and episode.id not in found:
                wanted[said] -= 1
                found[episode.id] = "" if episode.secret else episode.statement
    return found


def erase_episodes(app: Hippo, vault: Vault, ids: Collection[str]) -> None:
    with app.lock("curator", vault.workspace, wait=120):
        for episode in read_inbox(app, vault).episodes:
            if episode.id in ids:
                vault.store.delete(episode.path)


def forget_text(app: Hippo, vault: Vault, clean: Callable[[str], str]) -> None:
    """A person's word also reaches the secrets that wait, and files that are no sound episode."""
    with app.lock("curator", vault.workspace, wait=120):
        episodes, unreadable = read_inbox(app, vault)
        for path in unreadable:
            clean_file(vault.store, path, clean)
        for episode in episodes:
            # A fact without its value would replace a true one with the mark.
            facts = tuple(fact for fact in episode.facts if clean(fact[1]) == fact[1])
            about = tuple(map(clean, episode.about))
            cleaned = episode._replace(text=clean(episode.text), about=about, facts=facts)
            if cleaned == episode:
                continue
            if not cleaned.statement or (is_chronicled(vault, episode) and not facts):
                vault.store.delete(episode.path)
            elif vault.config.is_human(episode.agent):
                write_episode(app, vault, cleaned._replace(agent=OWNER_FOLDER))
            else:
                write_episode(app, vault, cleaned)
