"""Files the inbox's episodes into the vault.

An episode's secrets are encrypted first. Then its notes and its entry in the chronicle are written
as one, the secrets are erased elsewhere, and only then is its file removed. So a crash at any step
loses nothing, and no note refers to a value that is not sealed.
"""

from functools import cached_property
from typing import Literal, NamedTuple

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import Evidence, finish_interrupted, outcome_of
from hippo_core.metering import CapReachedError
from hippo_core.models import ModelAuthError, ModelBackend, ModelError, ModelQuotaError
from hippo_facts import aftermath, extraction, overtaking, progress
from hippo_facts.cards import Card, all_cards, card_of
from hippo_facts.chronicle import is_chronicled
from hippo_facts.config import house_rules
from hippo_facts.edits import follow_edits
from hippo_facts.episode import Episode
from hippo_facts.episode_secrets import EpisodeSecrets
from hippo_facts.inbox import keep_out_of_git, read_inbox, stamp
from hippo_facts.overviews import write_pages
from hippo_facts.past import Claimed
from hippo_facts.progress import Progress
from hippo_facts.questions import CRITERIA, Questions
from hippo_facts.reconciling import reconcile
from hippo_facts.sealing import require_recipient, settle_all
from hippo_facts.staging import Staged, stage
from hippo_facts.summaries import summarise_owed
from hippo_facts.vault import Vault

_CALLS_AN_EPISODE, _CALLS_A_SUMMARY = 3, 2


class Result(NamedTuple):
    path: str
    status: Literal["filed", "waiting", "held", "failed"]
    details: tuple[str, ...] = ()
    """What it changed, or why it stays. Never a value."""


def curate(
    app: Hippo,
    vault: Vault,
    model: ModelBackend | None,
    *,
    limit: int | None = None,
    dry_run: bool = False,
) -> list[Result]:
    """File a batch, and say what became of every file in the inbox.

    `model` answers the curator's questions and sees secrets; without one, free text waits.
    Reviewers call the configured model. A dry run asks nobody.
    """
    with app.lock("curator", vault.workspace, wait=120):
        run = _Run(app, vault, None if dry_run else model, dry_run)
        return run.through_inbox(limit or vault.config.batch_size)


class _Run:
    def __init__(self, app: Hippo, vault: Vault, model: ModelBackend | None, dry_run: bool) -> None:
        self._app, self._vault, self._dry_run = app, vault, dry_run
        self._store = vault.store
        self._secrets = EpisodeSecrets(app, vault, dry_run=dry_run)
        self._hide = self._secrets.hidden.scrub
        rules = house_rules(vault.store, vault.config) if model else ""
        self._ask = Questions(model, rules, self._hide) if model else None
        self._no_model = "it needs the model"
        self._written: dict[str, Card] = {}
        self._to_erase: list[Episode] = []
        self._to_summarise: set[str] = set()
        self._overruled: list[Claimed] = []

    def through_inbox(self, room: int) -> list[Result]:
        app, vault = self._app, self._vault
        if not self._dry_run:
            finish_interrupted(app, vault.workspace)
            keep_out_of_git(vault)
        # Listed first, so that an episode which arrives during the run keeps its records.
        kept = [*self._store.walk(progress.FOLDER), *self._store.walk(overtaking.FOLDER)]
        episodes, unreadable = read_inbox(app, vault)
        results = {path: Result(path, "failed", (why,)) for path, why in unreadable.items()}
        self._secrets.survey({each: self._progress(each) for each in episodes})
        if not self._dry_run:
            self._overruled += follow_edits(app, vault, all_cards(vault))
        for episode in sorted(episodes, key=self._turn):
            result = results[episode.path] = self._attempt(episode, has_room=room > 0)
            if result.status in ("filed", "failed"):
                room -= 1
        if not self._dry_run:
            results |= {each.path: each for each in self._erase()}
            left = [each for each in episodes if results[each.path].status != "filed"]
            settle_all(app, vault, {each.id for each in left})
            reconcile(app, vault, all_cards(vault))
            aftermath.retire_memories(app, vault, self._overruled)
            if self._ask:
                summarise_owed(app, vault, self._ask, self._hide)
            done = (f"{progress.FOLDER}/{each.id}.json" for each in episodes)
            progress.keep_only(self._store, {*kept, *done}, {each.id for each in left})
            # The page is shared, so it names no inbox file.
            failures = {e.id: why for e in left if (why := self._progress(e).failure)}
            failures |= {
                f"unreadable file {n}": why for n, why in enumerate(unreadable.values(), 1)
            }
            write_pages(vault, all_cards(vault), failures)
        return [results[path] for path in (*unreadable, *(each.path for each in episodes))]

    def _turn(self, episode: Episode) -> tuple[int, bool]:
        """Those that keep failing go last, or they would fill every batch.

        A secret in free text goes first, so that it is known when another episode repeats it.
        """
        return self._progress(episode).attempts, not episode.secret or bool(episode.facts)

    @cached_property
    def _cards_at_start(self) -> list[Card]:
        return all_cards(self._vault)

    def _cards(self) -> list[Card]:
        unchanged = (card for card in self._cards_at_start if card.path not in self._written)
        return [*unchanged, *self._written.values()]

    def _progress(self, episode: Episode) -> Progress:
        with self._app.as_warning():
            return progress.load(self._store, episode.id)
        return Progress("")

    def _save(self, episode: Episode, state: Progress) -> Progress:
        if not self._dry_run:
            progress.save(self._store, episode.id, state)
        return state

    def _attempt(self, episode: Episode, *, has_room: bool) -> Result:
        try:
            return self._file(episode, has_room)
        except CapReachedError as error:
            self._no_model = f"{error}; sleep again"
            return Result(episode.path, "waiting", (self._no_model,))
        except ModelError as error:
            # A backend's message can repeat the prompt.
            shared = f"the model gave no answer ({type(error).__name__}); see `hippo doctor`"
            if isinstance(error, ModelAuthError | ModelQuotaError):
                self._ask, self._no_model = None, shared
            return self._failed(episode, shared, None if episode.secret else str(error))
        except (HippoError, OSError) as error:
            return self._failed(episode, str(error))

    def _failed(self, episode: Episode, why: str, in_private: str | None = None) -> Result:
        scrub, state = self._hide, self._progress(episode)
        self._save(episode, evolve(state, failure=scrub(why), attempts=state.attempts + 1))
        return Result(episode.path, "failed", (scrub(in_private or why),))

    def _file(self, episode: Episode, has_room: bool) -> Result:
        app, vault = self._app, self._vault
        if episode.secret and not self._dry_run:
            (vault.workspace.root / episode.path).chmod(0o600)
        state = progress.load(self._store, episode.id)
        if is_chronicled(vault, episode):
            if state.stamp != stamp(vault, episode.path):
                raise HippoError("the chronicle has its id already; delete it, or its `id` line")
            if not self._dry_run:
                aftermath.owe(app, vault, corrected=state.notes)
            return self._finish(episode, state, ())
        if state.held and outcome_of(app, vault.workspace, state.held).status == "held":
            return Result(episode.path, "held", ("it waits for `hippo review`",))
        if not has_room or not (episode.facts or self._ask):
            why = self._no_model if has_room else "its turn is later"
            return Result(episode.path, "waiting", (why,))
        if self._secrets.may_be_repeated_by(episode):
            why = "it may repeat a secret of an episode that the model has yet to file"
            return Result(episode.path, "waiting", (why,))
        staged = self._stage(episode)
        fresh = Progress(
            stamp(vault, episode.path),
            tuple(staged.secrets),
            attempts=state.attempts,
            notes=tuple(entity.path for entity in staged.draft.touched),
        )
        return self._submit(episode, staged, self._save(episode, fresh))

    def _stage(self, episode: Episode) -> Staged:
        vault = self._vault
        if episode.secret:
            # No model reads a secret that could not be sealed.
            require_recipient(self._app, vault)
        if self._ask and not episode.facts:
            self._app.meter.check_room(
                _CALLS_AN_EPISODE + _CALLS_A_SUMMARY * len(self._to_summarise), 0
            )
            repeated = self._secrets.hidden.found(episode.text)
            reading = extraction.as_read(vault, episode, self._ask, self._cards(), repeated)
        else:
            reading = extraction.as_listed(vault, episode)
        staged = stage(vault, episode, reading, self._secrets.hidden)
        self._secrets.learn(episode, staged.secrets)
        if staged.secrets:
            require_recipient(self._app, vault)
        return staged

    def _submit(self, episode: Episode, staged: Staged, state: Progress) -> Result:
        changes = tuple(staged.changes)
        if self._dry_run:
            return Result(episode.path, "filed", changes)
        touched = staged.draft.touched
        origin = "human" if self._vault.config.is_human(episode.agent) else "agent"
        aftermath.owe_for(self._app, staged.draft)
        with self._secrets.sealed_for(episode, staged):
            outcome = staged.draft.submit(
                self._app,
                [Evidence("episode", episode.id, text=staged.text, origin=origin)],
                # A lone entry in the chronicle only quotes its episode.
                "model" if len(staged.draft.texts) > 1 and not episode.facts else "rendered",
                pass_="curator",
                criteria=CRITERIA,
            )
            if outcome.status not in ("applied", "held"):
                raise HippoError(f"{outcome.status}: {outcome.detail}")
        if outcome.status == "held":
            self._save(episode, evolve(state, held=outcome.proposals))
            return Result(episode.path, "held", ("it waits for `hippo review`",))
        self._written |= {entity.path: card_of(entity) for entity in touched}
        self._overruled += staged.overruled
        if staged.is_abridged:
            changes += (f"its whole text is sealed; see `hippo secrets show {episode.id}`",)
        return self._finish(episode, state, changes)

    def _finish(self, episode: Episode, state: Progress, changes: tuple[str, ...]) -> Result:
        if self._dry_run:
            return Result(episode.path, "filed")
        changes += tuple(self._secrets.complete(episode, state.secrets))
        # A person who has just approved the episode is not asked again about its summary.
        if self._vault.config.summaries and not episode.facts and not state.held:
            self._to_summarise.update(state.notes)
            new = {episode.id: episode.secret or bool(state.secrets)}
            aftermath.owe(self._app, self._vault, summaries=dict.fromkeys(state.notes, new))
        if state.secrets:
            self._to_erase.append(episode)
        else:
            self._store.delete(episode.path)
        return Result(episode.path, "filed", changes)

    def _erase(self) -> list[Result]:
        """Once a run, since it reads all of history. Returns the episodes that failed at it."""
        try:
            self._secrets.erase({each: self._progress(each).secrets for each in self._to_erase})
        except HippoError as error:
            return [self._failed(episode, str(error)) for episode in self._to_erase]
        for episode in self._to_erase:
            self._store.delete(episode.path)
        return []
