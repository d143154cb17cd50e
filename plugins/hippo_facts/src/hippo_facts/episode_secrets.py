"""The secrets of the episodes in one run of the curator: known early, sealed, and erased."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import finish_interrupted
from hippo_core.notes import Note
from hippo_core.scrubber import Scrubber
from hippo_facts.entity import Claim
from hippo_facts.episode import Episode
from hippo_facts.extraction import as_listed
from hippo_facts.hiding import Hidden, Value, erase_everywhere, erase_from_notes, values_of
from hippo_facts.inbox import stamp
from hippo_facts.progress import Progress, Secret
from hippo_facts.sealed_files import Ciphertext, SealedField, reference_to
from hippo_facts.sealing import seal, seal_text, settle, withdraw
from hippo_facts.secrecy import suspects
from hippo_facts.staging import Staged, stage
from hippo_facts.vault import Vault


class EpisodeSecrets:
    def __init__(self, app: Hippo, vault: Vault, *, dry_run: bool) -> None:
        self._app, self._vault, self._dry_run = app, vault, dry_run
        self.hidden = Hidden(app)
        self._unread: dict[str, Scrubber] = {}
        """By episode, what may be the secret that only a model can pick out of it."""
        self._waiting: set[str] = set()
        self._unfiled: set[Value] = set()

    def survey(self, waiting: Mapping[Episode, Progress]) -> None:
        """Learn what can be known without a model, also of episodes whose turn is later."""
        vault, stated = self._vault, []
        self._waiting = {each.id for each in waiting}
        for episode, state in waiting.items():
            if episode.facts and episode.secret:
                try:
                    staged = stage(vault, episode, as_listed(vault, episode), Hidden(self._app))
                    stated += values_of(vault, episode, staged.secrets)
                except HippoError:
                    self.hidden.add(Value(value) for _, value in episode.facts)
            elif state.secrets and state.stamp == stamp(vault, episode.path):
                self.learn(episode, state.secrets)
            elif episode.secret:
                self._unread[episode.id] = Scrubber(suspects(episode))
        self.hidden.add(stated)
        # Before any reviewer is shown a note that holds one.
        if vault.config.recipient and not self._dry_run:
            self._unfile(stated)

    def learn(self, episode: Episode, secrets: Sequence[Secret]) -> None:
        self.hidden.add(values_of(self._vault, episode, secrets))
        self._unread.pop(episode.id, None)

    def may_be_repeated_by(self, episode: Episode) -> bool:
        if not self._unread or (episode.secret and not episode.facts):
            return False
        text = "\n".join((episode.statement, *episode.about))
        return any(each.finds(self.hidden.scrub(text)) for each in self._unread.values())

    @contextmanager
    def sealed_for(self, episode: Episode, staged: Staged) -> Iterator[None]:
        """Encrypts before the block changes the notes, and takes that back if it does not."""
        written: list[Ciphertext] = []
        try:
            for secret in staged.secrets:
                written.append(self._seal(episode, secret, is_value=secret in staged.values))
            if staged.is_abridged:
                written.append(seal_text(self._app, self._vault, episode))
            yield
        except (HippoError, OSError):
            # A change that a full disk cut short is still made, and its notes refer to these.
            if written and not finish_interrupted(self._app, self._vault.workspace):
                for each in written:
                    withdraw(self._app, self._vault, each)
            raise

    def complete(self, episode: Episode, secrets: Sequence[Secret]) -> Iterator[str]:
        """For an episode that the notes have. Yields a line for each value that it replaced."""
        vault = self._vault
        self._waiting.discard(episode.id)
        at = clock.format_time(episode.at.replace(microsecond=0))
        report = Claim("", episode.agent, at, (episode.id,))
        for secret in secrets:
            if (entity := vault.at(secret.note)) is None:
                raise HippoError(f"{secret.note} is gone before its secret was filed; restore it")
            found = SealedField(vault, reference_to(entity.slug, secret.field)).of(report)
            # The inbox file is about to go, and with it the only other copy.
            if not (found and found.describes(report)):
                self._seal(episode, secret, is_value=False)
            if notice := settle(self._app, vault, entity, secret.field, self._waiting):
                yield notice
        self.learn(episode, secrets)
        self._unfile(values_of(vault, episode, secrets))

    def erase(self, filed: Mapping[Episode, Sequence[Secret]]) -> None:
        values = [v for each in filed.items() for v in values_of(self._vault, *each)]
        erase_everywhere(self._app, self._vault, values)

    def _unfile(self, values: Sequence[Value]) -> None:
        erase_from_notes(self._app, self._vault, [v for v in values if v not in self._unfiled])
        self._unfiled.update(values)

    def _seal(self, episode: Episode, secret: Secret, *, is_value: bool) -> Ciphertext:
        reference = reference_to(Note(secret.note, "").name, secret.field)
        told = (secret.value(episode), episode.agent, episode.at, episode.id)
        return seal(self._app, self._vault, reference, *told, is_value=is_value)
