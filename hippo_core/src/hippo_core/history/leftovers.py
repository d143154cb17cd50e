"""Finds the secrets that stored text still holds, and gives `erase_text` the way to hide them."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.history.discovery import Found
from hippo_core.history.erasing import erase_outside_history
from hippo_core.history.preparation import follow, secrets_of
from hippo_core.hookspecs import hippo_digests
from hippo_core.redaction.neighbours import Neighbours
from hippo_core.redaction.overwriting import NO_SECRETS, overwritten
from hippo_core.redaction.repeats import Repeats, is_wordlike
from hippo_core.storage import Session

_Secrets = dict[str, str]
"""The kind of each value."""


class Leftovers:
    """False until something is found. With `by_rules`, all that the rules recognise counts too."""

    def __init__(self, app: Hippo, *, by_rules: bool) -> None:
        self._app, self._by_rules = app, by_rules
        self._recognised = False
        self._repeated: _Secrets = {}
        # A secret that looks like a word goes only from the texts of its own sessions.
        self._rewritten: dict[str, str] = {}

    def __bool__(self) -> bool:
        return bool(self._recognised or self._repeated or self._rewritten)

    def find(
        self,
        changed: Collection[Session],
        outdated: Collection[Session],
        found: Sequence[Found],
        seen: Mapping[str, _Secrets],
    ) -> None:
        """`seen` has the secrets of the sessions that were just read."""
        distinct: _Secrets = {}
        for family, secrets in self._secrets(changed, outdated, found, seen):
            self._look_in(family, secrets)
            distinct |= {value: kind for value, kind in secrets.items() if not is_wordlike(value)}
        if distinct or self._by_rules:
            self._look_outside_history(distinct)

    def clean(self, text: str) -> str:
        cleaned = self._rewritten.get(text, text)
        return self._repeats.hide(_without_secrets(cleaned) if self._by_rules else cleaned)

    def clean_repeats(self, text: str) -> str:
        """Enough for text that has passed the rules."""
        return self._repeats.hide(self._rewritten.get(text, text))

    @cached_property
    def _repeats(self) -> Repeats:
        return Repeats(self._repeated)

    def _secrets(
        self,
        changed: Collection[Session],
        outdated: Collection[Session],
        found: Sequence[Found],
        seen: Mapping[str, _Secrets],
    ) -> Iterator[tuple[list[Session], _Secrets]]:
        known = {id: dict(secrets) for id, secrets in seen.items()}
        bookmarks = self._app.index.bookmarks()
        states = [(item, bookmarks[item.key].state) for item in found if item.key in bookmarks]
        if not (known or outdated or any(state.get("secrets") for _, state in states)):
            return
        sessions = [each for each in self._app.index.sessions() if not each.owner]
        families = _families(sessions, changed)
        unseen = {each.id for family in families for each in family} - set(seen)
        for item, state in states:
            # Stored text no longer tells which values the earlier rules hid.
            if state.get("secrets") in unseen or (outdated and state.get("ts")):
                with suppress(Exception):  # Ingest has reported a transcript that cannot be read.
                    id, secrets = secrets_of(item)
                    known.setdefault(id, {}).update(secrets)
        for session in outdated:
            for text, named in self._texts_with_answers(session):
                secrets = overwritten(text, sparing=NO_SECRETS, named=named).secrets
                follow(known.setdefault(session.id, {}), secrets, session.cwd)
        for family in families:
            if secrets := {v: k for each in family for v, k in known.get(each.id, {}).items()}:
                yield family, secrets

    def _look_in(self, family: Sequence[Session], secrets: _Secrets) -> None:
        repeats = Repeats(secrets)
        for session in family:
            for text in (*self._texts(session), *self._recorded(session)):
                for value in repeats.within(text):
                    if is_wordlike(value):
                        self._rewritten[text] = repeats.hide(text)
                    else:
                        self._repeated[value] = secrets[value]

    def _texts(self, session: Session) -> Iterator[str]:
        yield from filter(None, (session.title, session.branch))
        yield from (turn.text for turn in self._app.index.turns(session.id))
        yield from (mention.target for _, mention in self._app.index.mentions(session.id))

    def _texts_with_answers(self, session: Session) -> Iterator[tuple[str, _Secrets]]:
        yield from ((text, {}) for text in (session.title, session.branch) if text)
        neighbours, counts = Neighbours(), Counter[str]()
        for turn in self._app.index.turns(session.id):
            # Stored turns name no call, so results are paired with calls in their order.
            if turn.role == "tool_use" and counts["tool_result"]:
                neighbours.forget_calls()
                counts.clear()
            counts[turn.role] += 1
            call = str(counts[turn.role])
            yield turn.text, neighbours.answers(turn.role, turn.origin, call, turn.text)
        yield from ((mention.target, {}) for _, mention in self._app.index.mentions(session.id))

    def _recorded(self, session: Session) -> Iterator[str]:
        from hippo_core.sessions import load_record

        for workspace in self._app.all_workspaces():
            with suppress(HippoError):
                if record := load_record(workspace, session.id):
                    yield from filter(None, (record.task, record.handoff, record.no_change))
        for digest in self._app.plugins.call(hippo_digests, self._app, session):
            yield from digest.texts()

    def _look_outside_history(self, secrets: _Secrets) -> None:
        repeats = Repeats(secrets)

        def look(text: str) -> str:
            self._repeated |= {value: secrets[value] for value in repeats.within(text)}
            self._recognised |= self._by_rules and _without_secrets(text) != text
            return text

        erase_outside_history(self._app, look)  # It erases nothing, since `look` changes nothing.


def _without_secrets(text: str) -> str:
    """Addresses stay, since an episode may hold one, and so do the bytes of a clean text."""
    result = overwritten(text, sparing=NO_SECRETS)
    return result.text if result.text.count("[redacted:") > text.count("[redacted:") else text


def _families(sessions: Sequence[Session], changed: Collection[Session]) -> list[list[Session]]:
    """Each changed session with those that it started, was started by, or shares a past with."""
    above = {each.id: each.parent or each.forked_from for each in sessions}

    def root(id: str) -> str:
        line = [id]
        while (parent := above.get(line[-1])) and parent not in line:
            line.append(parent)
        return line[-1]

    families: dict[str, list[Session]] = {root(each.id): [] for each in changed}
    for session in sessions:
        families.get(root(session.id), []).append(session)
    return list(families.values())
