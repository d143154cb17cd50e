"""What a change of facts leaves to do: retire memories, and sum notes up anew.

It is taken down first, so that the next sleep makes up for a crash or a missing model.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

from attrs import evolve, field, frozen

from hippo_core import records
from hippo_core.app import Hippo
from hippo_facts.chronicle import entry_texts
from hippo_facts.drafts import Draft
from hippo_facts.past import Claimed, claimed_values, is_told_by, parted
from hippo_facts.vault import Vault
from hippo_memory.hookspecs import hippo_supersede

_FILE = ".hippo/local/aftermath.json"


@frozen
class Owed:
    corrected: tuple[str, ...] = ()
    """The notes whose past values memories may still give."""
    summaries: dict[str, dict[str, bool]] = field(factory=dict)
    """By note, the ids of its new episodes, and whether each bore a secret."""


def owed(vault: Vault) -> Owed:
    return records.load(Owed, vault.store, _FILE) or Owed()


def owe(
    app: Hippo,
    vault: Vault,
    corrected: Iterable[str] = (),
    summaries: Mapping[str, Mapping[str, bool]] | None = None,
) -> None:
    def more(old: Owed) -> Owed:
        new = summaries if summaries and vault.config.summaries else {}
        added = {path: {**old.summaries.get(path, {}), **ids} for path, ids in new.items()}
        return Owed(tuple(sorted({*old.corrected, *corrected})), old.summaries | added)

    _update(app, vault, more)


def owe_for(app: Hippo, draft: Draft) -> None:
    """Call it before the draft is submitted."""
    owe(app, draft.vault, draft.corrected, {path: {} for path in draft.unsummed})


def summed_up(app: Hippo, vault: Vault, path: str) -> None:
    def less(old: Owed) -> Owed:
        return evolve(old, summaries={k: ids for k, ids in old.summaries.items() if k != path})

    _update(app, vault, less)


def retire_memories(app: Hippo, vault: Vault, overruled: Sequence[Claimed] = ()) -> None:
    """And bring back those that are true again.

    `overruled` are reports that lost at once, which no note records.
    """
    paths, past, standing = owed(vault).corrected, list(overruled), list[Claimed]()
    for path in paths:
        with app.as_warning():
            for each, stands in claimed_values(vault, e) if (e := vault.at(path)) else ():
                (standing if stands else past).append(each)

    @cache
    def sources(of_past: bool) -> dict[str, str]:
        claims = (each.claim for each in (past if of_past else standing))
        return entry_texts(vault, {id for claim in claims for id in claim.src})

    def part(text: str) -> tuple[str, str]:
        return parted(text, past, sources(True))

    def is_true(text: str) -> bool:
        return not part(text)[1] and any(is_told_by(text, v, sources(False)) for v in standing)

    if past or standing:
        app.plugins.call(hippo_supersede, app, vault.workspace, part, is_true)
    done = set(paths)
    _update(app, vault, lambda old: evolve(old, corrected=tuple(sorted({*old.corrected} - done))))


def _update(app: Hippo, vault: Vault, change: Callable[[Owed], Owed]) -> None:
    with app.lock("aftermath", vault.workspace):
        if (new := change(old := owed(vault))) == old:
            return
        if new == Owed():
            vault.store.delete(_FILE)
        else:
            vault.store.write(_FILE, records.dump(new))
