"""What a task is about, and whether a note or a memory is clearly about that too."""

import re
from collections.abc import Collection
from functools import cached_property

from hippo_core.terms import terms
from hippo_recall.context.situation import Situation
from hippo_recall.search.forms import forms_for
from hippo_recall.search.hits import Results
from hippo_recall.search.query import Query, subject_terms
from hippo_recall.trail.names import TASK_WORDS, subject_words, without_addresses
from hippo_recall.trail.wording import request

_MOST_TERMS = 40
# A longer task shares more words with any text by chance, so it must share more.
_FEWEST, _LENGTHS = 2, (5, 10, 18, 28)
_COMMONPLACE_SHARE = 0.4
_OFTEN, _OFTEN_SHARE = 10, 0.1
_ROUTINE_TERMS = 3
_OCCASION = r"(?i)\b(?:before|after|when|whenever|each|every)\s+((?:[\w-]+\s+){0,2}[\w-]+)"


class Subject:
    def __init__(self, situation: Situation, task: str) -> None:
        self._situation, text = situation, without_addresses(request(task))
        wanted = [term for term in subject_terms(text) if term not in TASK_WORDS][:_MOST_TERMS]
        self.query = Query(tuple(wanted), forms=forms_for(text, wanted, guessing=False))
        self.words = set(subject_words(text)).intersection(wanted)
        """Those of the query's terms that are not the routine around any work."""

    def strength(
        self, text: str, shared: Collection[str], results: Results, *, is_named: bool = False
    ) -> float:
        """How much of the task a text shares, or 0 if that is too little to be a clear match.

        `is_named`: the task has all the words of its title or heading.
        """
        if not self.words:
            return self._for_a_routine(text, shared, is_named=is_named)
        if self.words.isdisjoint(shared) and not is_named:
            return 0
        telling = self.words - results.commonplace - self._often_said
        # Commonplace words count for little, unless they are all that the task says.
        common = 0 if len(shared) == len(self.query.terms) else len(set(shared) - telling)
        strength = len(shared) - common * (1 - _COMMONPLACE_SHARE) + is_named
        needed = _FEWEST + sum(len(self.words) > length for length in _LENGTHS)
        return strength if strength >= needed else 0

    def _for_a_routine(self, text: str, shared: Collection[str], *, is_named: bool) -> float:
        """For "open a pull request", only what says how that is done here."""
        wanted = self.query.terms
        if len(wanted) > _ROUTINE_TERMS or (len(shared) < len(wanted) and not is_named):
            return 0
        occasions = terms(" ".join(re.findall(_OCCASION, text)))
        return 1 if is_named or not set(wanted).isdisjoint(occasions) else 0

    @cached_property
    def _often_said(self) -> set[str]:
        """Such as the project's own name."""
        trail = self._situation.trail
        with self._situation.app.as_warning():
            often = max(_OFTEN, _OFTEN_SHARE * trail.items)
            return {word for word in self.words if trail.frequency(word) > often}
        return set()
