"""What a change of facts leaves to do: retire memories, and sum notes up anew.

It is taken down first, so that the next sleep makes up for a crash or a missing model.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence

from attrs import evolve, field, frozen

from hippo_core import records
from hippo_core.app import Hippo
from hippo_facts.chronicle import entry_texts
from hippo_facts.drafts import Draft
from hippo_facts.names import words
from hippo_facts.past import Past, past_values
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


def retire_memories(app: Hippo, vault: Vault, overruled: Sequence[Past] = ()) -> None:
    """`overruled` are reports that lost at once, which no note records."""
    paths, past = owed(vault).corrected, list(overruled)
    for path in paths:
        with app.as_warning():
            if entity := vault.at(path):
                past += past_values(vault, entity)
    if past:
        sources = entry_texts(vault, {id for each in past for id in each.lost.src})
        reports = {
            tuple(words(sources[id]))
            for each in past
            for id in each.lost.src
            if id in sources and each.is_outdated_report(sources[id])
        }

        def is_past(text: str) -> bool:
            return tuple(words(text)) in reports or any(each.is_given_in(text) for each in past)

        app.plugins.call(hippo_supersede, app, vault.workspace, is_past)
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
