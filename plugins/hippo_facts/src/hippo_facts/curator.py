"""Files the inbox's episodes into the vault.

An episode's notes and its entry in the chronicle are written as one. Then its secrets are sealed
and erased elsewhere, and only then is its file removed, so a crash at any step loses nothing.
"""

from collections import defaultdict
from functools import cached_property
from typing import Literal, NamedTuple

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import Evidence, finish_interrupted, outcome_of
from hippo_core.metering import CapReachedError
from hippo_core.models import ModelAuthError, ModelBackend, ModelError, ModelQuotaError
from hippo_core.scrubber import DISTINCTIVE, Scrubber
from hippo_facts import extraction, progress
from hippo_facts.cards import Card, all_cards, card_of
from hippo_facts.chronicle import is_chronicled
from hippo_facts.config import house_rules
from hippo_facts.episode import Episode
from hippo_facts.inbox import keep_out_of_git, read_inbox, stamp
from hippo_facts.overviews import write_pages
from hippo_facts.progress import Progress
from hippo_facts.questions import CRITERIA, Questions
from hippo_facts.sealing import erase_everywhere, require_recipient, seal
from hippo_facts.staging import Staged, stage
from hippo_facts.summaries import SECRET_EPISODE, summarise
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
        self._ask = Questions(model, house_rules(vault.store, vault.config)) if model else None
        self._no_model = "it needs the model"
        self._values: set[str] = set()
        """The secrets that this run has seen."""
        self._written: dict[str, Card] = {}
        self._to_erase: list[Episode] = []
        self._to_summarise: dict[str, dict[str, str]] = defaultdict(dict)

    def through_inbox(self, room: int) -> list[Result]:
        if not self._dry_run:
            finish_interrupted(self._app, self._vault.workspace)
            keep_out_of_git(self._vault)
        episodes, unreadable = read_inbox(self._app, self._vault)
        results = {path: Result(path, "failed", (why,)) for path, why in unreadable.items()}
        # Those that keep failing go last, or they would fill every batch.
        for episode in sorted(episodes, key=lambda each: self._progress(each).attempts):
            result = results[episode.path] = self._attempt(episode, has_room=room > 0)
            if result.status in ("filed", "failed"):
                room -= 1
        if not self._dry_run:
            results |= {each.path: each for each in self._erase()}
            self._summarise()
            left = [each for each in episodes if results[each.path].status != "filed"]
            progress.keep_only(self._store, {each.id for each in left})
            # The page is shared, so it names no inbox file.
            failures = {e.id: why for e in left if (why := self._progress(e).failure)}
            failures |= {
                f"unreadable file {n}": why for n, why in enumerate(unreadable.values(), 1)
            }
            write_pages(self._vault, all_cards(self._vault), failures)
        return list(results.values())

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
        scrub, state = Scrubber(self._values).scrub, self._progress(episode)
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
            return self._finish(episode, state, ())
        if state.held and outcome_of(app, vault.workspace, state.held).status == "held":
            return Result(episode.path, "held", ("it waits for `hippo review`",))
        if not has_room or not (episode.facts or self._ask):
            why = self._no_model if has_room else "its turn is later"
            return Result(episode.path, "waiting", (why,))
        staged = self._stage(episode)
        fresh = Progress(stamp(vault, episode.path), tuple(staged.secrets), attempts=state.attempts)
        state = self._save(episode, fresh)
        return self._submit(episode, staged, state)

    def _stage(self, episode: Episode) -> Staged:
        vault = self._vault
        if episode.secret:
            # No model reads a secret that could not be sealed.
            require_recipient(self._app, vault)
        if self._ask and not episode.facts:
            self._app.meter.check_room(
                _CALLS_AN_EPISODE + _CALLS_A_SUMMARY * len(self._to_summarise), 0
            )
            reading = extraction.as_read(vault, episode, self._ask, self._cards())
        else:
            reading = extraction.as_listed(vault, episode)
        staged = stage(vault, episode, reading, (v for v in self._values if len(v) >= DISTINCTIVE))
        if staged.secrets:
            self._values.update(secret.value(episode) for secret in staged.secrets)
            require_recipient(self._app, vault)
        return staged

    def _submit(self, episode: Episode, staged: Staged, state: Progress) -> Result:
        if self._dry_run:
            return Result(episode.path, "filed", tuple(staged.changes))
        touched = staged.draft.touched
        origin = "human" if self._vault.config.is_human(episode.agent) else "agent"
        outcome = staged.draft.submit(
            self._app,
            [Evidence("episode", episode.id, text=staged.text, origin=origin)],
            # A lone entry in the chronicle only quotes its episode.
            "model" if len(staged.draft.texts) > 1 and not episode.facts else "rendered",
            pass_="curator",
            criteria=CRITERIA,
        )
        if outcome.status == "held":
            self._save(episode, evolve(state, held=outcome.proposals))
            return Result(episode.path, "held", ("it waits for `hippo review`",))
        if outcome.status != "applied":
            raise HippoError(f"{outcome.status}: {outcome.detail}")
        self._written |= {entity.path: card_of(entity) for entity in touched}
        if self._vault.config.summaries and not episode.facts:
            for entity in touched:
                text = SECRET_EPISODE if staged.secrets else staged.text
                self._to_summarise[entity.path][episode.id] = text
        return self._finish(episode, state, tuple(staged.changes))

    def _finish(self, episode: Episode, state: Progress, changes: tuple[str, ...]) -> Result:
        if self._dry_run:
            return Result(episode.path, "filed")
        self._values.update(secret.value(episode) for secret in state.secrets)
        for secret in state.secrets[state.sealed :]:
            entity, value = self._vault.at(secret.note), secret.value(episode)
            if entity is None:
                raise HippoError(f"{secret.note} is gone before its secret was sealed; restore it")
            sealed = seal(
                self._app, self._vault, entity, secret.field, value, episode.agent, episode.at
            )
            state = self._save(episode, evolve(state, sealed=state.sealed + 1))
            if sealed.notice:
                changes += (sealed.notice,)
        if state.secrets:
            self._to_erase.append(episode)
        else:
            self._store.delete(episode.path)
        return Result(episode.path, "filed", changes)

    def _erase(self) -> list[Result]:
        """Once a run, since it reads all of history. Returns the episodes that failed at it."""
        values = {s.value(each) for each in self._to_erase for s in self._progress(each).secrets}
        try:
            if values:
                erase_everywhere(self._app, values)
        except HippoError as error:
            return [self._failed(episode, str(error)) for episode in self._to_erase]
        for episode in self._to_erase:
            self._store.delete(episode.path)
        return []

    def _summarise(self) -> None:
        scrubber = Scrubber(self._values)
        for path, episodes in self._to_summarise.items():
            try:
                if self._ask and (entity := self._vault.at(path)):
                    summarise(self._app, self._vault, entity, episodes, self._ask, scrubber)
            except HippoError as error:
                self._app.warn(scrubber.scrub(f"{path} keeps its summary: {error}"))
