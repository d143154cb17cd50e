"""Finds the edits that took a name out of the code, and follows it through its renames."""

from collections.abc import Sequence
from functools import partial

from hippo_drift.code.owning import Ownership, ownership_of
from hippo_drift.code.words import plain_words, spellings
from hippo_drift.forms import forms_of
from hippo_drift.markdown.mention import Kind, Mention
from hippo_drift.renaming import new_name
from hippo_drift.repository.past import Edit, Past
from hippo_drift.repository.present import Present
from hippo_drift.repository.reading import Reader
from hippo_git.code_files import is_code

_MOST_EDITS, _MOST_GUESSES, _MOST_RENAMES = 25, 5, 20
_RESPELT = (Kind.FLAG, Kind.COMMAND, Kind.BRANCH)
"""Code may declare these in another spelling, as a field or a function."""


class Succession:
    def __init__(self, reader: Reader, present: Present, past: Past) -> None:
        self._reader, self._present, self._past = reader, present, past

    def removals(self, mention: Mention) -> list[Edit]:
        """Newest first."""
        had, holds = forms_of(mention).had, self._reader.holds
        edits = self._past.losing(had)[:_MOST_EDITS]
        if not edits and mention.kind in _RESPELT:
            # A declaration may span more lines than were changed.
            edits = self._past.losing(spellings(mention.word))[:_MOST_GUESSES]
        return [
            e for e in edits if holds(e.path, e.before, had) and not holds(e.path, e.after, had)
        ]

    def name_now(self, mention: Mention, removals: Sequence[Edit]) -> str | None:
        for _ in range(_MOST_RENAMES):
            claim = f"renamed {mention.kind} {mention.within} {mention.word}"
            prove = partial(self._new_name, mention, removals)
            if not (new := self._past.proved(removals[0].commit, claim, prove)):
                return None
            mention = mention._replace(word=new)
            if self._present.has(*forms_of(mention).had):
                return mention.word
            if not (removals := self.removals(mention)):
                return None
        return None

    def _new_name(self, mention: Mention, removals: Sequence[Edit]) -> str | None:
        """The last uses may have been changed some commits after the name itself."""
        commits = list(dict.fromkeys(edit.commit for edit in removals))[:_MOST_GUESSES]
        agreed = None
        for commit in commits:
            losing = [edit for edit in removals if edit.commit == commit]
            new = self._replacement(mention, losing)
            if not new or new != (agreed or new):
                return None
            agreed = new
            if self._is_fresh(mention._replace(word=new), losing):
                from hippo_core.redaction import redact

                # A key that was changed for another looks like a rename.
                return new if redact(new) == new else None
        return None

    def _replacement(self, mention: Mention, losing: Sequence[Edit]) -> str | None:
        edits, word = self._past.edits_of(losing[0].commit), mention.word
        if mention.kind not in _RESPELT:
            return new_name(self._reader, edits, losing, word)
        codes = b"\n".join(self._reader.code(edit.path, edit.before) for edit in losing)
        dashes = "--" if mention.kind is Kind.FLAG else ""
        for spelt in dict.fromkeys((word, *spellings(word))):
            if spelt.encode() in codes and (new := new_name(self._reader, edits, losing, spelt)):
                return new if spelt == word else dashes + spellings(new)[0]
        return None

    def _is_fresh(self, new: Mention, losing: Sequence[Edit]) -> bool:
        """Whether the commit made it. Turning to a function that was there renames nothing."""
        commit, holds = losing[0].commit, partial(self._reader.holds, words=forms_of(new).had)
        heirs = [edit for edit in self._past.edits_of(commit) if edit in losing or not edit.before]
        heirs = [edit for edit in heirs if holds(edit.path, edit.after)]
        if not heirs or any(holds(edit.path, edit.before) for edit in losing):
            return False
        if new.kind not in (Kind.NAME, Kind.TYPE, Kind.STAND_IN, Kind.PATH):
            return True
        for edit in (edit for edit in heirs if edit.before):
            code = self._reader.text(edit.path, edit.after)
            if ownership_of(edit.path, code, new.word) is Ownership.DEFINED:
                return True
        files = self._reader.grep("-l", new.word, self._past.parent_of(commit))
        return not any(self._spells(file, new.word) for file in files)

    def _spells(self, file: str, word: str) -> bool:
        """The file is given as `commit:path`."""
        path = file.partition(":")[2]
        return is_code(path) and word.encode() in plain_words(self._reader.code(path, file))
