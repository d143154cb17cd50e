"""Chooses the exchanges and lessons that clearly bear on a task. Silence beats noise.

What a task names counts most: a pull request, a branch, files. Its words come second.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log

from hippo_recall.context.situation import Situation
from hippo_recall.context.words import Words
from hippo_recall.search.pull_requests import find_pull_request
from hippo_recall.trail.names import (
    file_term,
    is_named,
    name_of,
    named_files,
    named_stems,
    words_of,
)
from hippo_recall.trail.reading import SWEEPING, Finding, Past
from hippo_recall.trail.wording import request

_MOST_SESSIONS, _MOST_BY_WORDS, _MOST_LESSONS = 3, 2, 3
_MOST_NAMES, _CANDIDATES = 60, 12
_TYPED_CHARACTERS = 8000
_NAMED_OUTRIGHT = 20.0
_STEM_SHARE, _WORDS_SHARE, _SECOND_SHARE = 0.7, 0.1, 0.6
_HUB_SESSIONS, _HUB_SHARE = 5, 0.2
_NEARLY_AS_GOOD = 0.85
_FULL_ANSWER = 100
LASTING = ("trap", "rule", "reversal", "decision", "rejected", "fact")
"""The kinds of lesson that are worth an agent's attention, the most urgent first."""


class Choice:
    """After the first prompt, an agent has its bearings, and prompts are often pasted output."""

    def __init__(self, situation: Situation, task: str, *, is_first: bool) -> None:
        self._situation, self._trail, self._is_first = situation, situation.trail, is_first
        # A plan means each file that it names. A long paste only happens to have them.
        is_meant = is_first and (task.lstrip().startswith("#") or len(task) <= _TYPED_CHARACTERS)
        self._task = task if is_meant else request(task)
        self._most = _MOST_SESSIONS if is_first else 1
        self._words = Words(situation, self._task)
        self.files: set[str] = set()
        """The paths that the task names, of those that sessions have changed."""

    def findings(self) -> list[Finding]:
        if not self._trail.size:
            return []
        exchanges = list(self._by_name()) or self._by_words()
        lessons = self._lessons()
        # A lesson says in a sentence what the exchange would.
        taught = {lesson.session for lesson in lessons}
        found = [*lessons, *(each for each in exchanges if each.session not in taught)]
        return [each for each in found if each.id not in self._situation.given]

    def _by_name(self) -> Iterator[Finding]:
        scores = Counter(self._by_files()) + Counter(dict.fromkeys(self._named(), _NAMED_OUTRIGHT))
        likely = sorted(scores, key=lambda past: (scores[past], past.at), reverse=True)
        bests = [best for past in likely[:_CANDIDATES] if (best := self._best_of(past))]
        ranks = {
            each.id: scores[each.session] + _WORDS_SHARE * self._words.weight(each)
            for each in bests
        }
        least = _SECOND_SHARE * max(ranks.values(), default=0)
        bests.sort(key=lambda each: (ranks[each.id], each.session.at), reverse=True)
        return (each for each in bests[: self._most] if ranks[each.id] >= least)

    def _by_files(self) -> dict[Past, float]:
        trail, text = self._trail, self._task
        spelt = [
            ([pair for pair in trail.labelled("file", name_of(n)) if is_named(pair[1], n)], 1.0)
            for n in named_files(text)[:_MOST_NAMES]
        ]
        spelt += [(trail.labelled("stem", s), _STEM_SHARE) for s in named_stems(text)[:_MOST_NAMES]]
        scores: dict[Past, float] = defaultdict(float)
        for changes, share in spelt:
            paths, sessions = {path for _, path in changes}, {past for past, _ in changes}
            # Many folders have an `index.ts`, but a module and its test are one subject.
            if not paths or paths & self.files or len(paths) > (1 if share == 1 else 2):
                continue
            self.files |= paths
            if not is_hub(len(sessions), trail.size):
                for past in sessions:
                    scores[past] += share * log(1 + trail.size / len(sessions))
        return scores

    def _named(self) -> Iterator[Past]:
        """The first and the last session of a pull request or a branch that the task names."""
        groups = []
        if pull := find_pull_request(self._task)[0]:
            found = self._trail.labelled("pull", pull.number)
            groups.append([past for past, url in found if pull.clarity(url)])
        # `fix` or `docs` may be a branch's name too.
        names = (w for w in dict.fromkeys(words_of(self._task)) if "/" in w or "-" in w)
        for name in list(names)[:_MOST_NAMES]:
            groups.append([past for past, _ in self._trail.labelled("branch", name)])
        return (past for group in groups for past in (*group[:1], *group[-1:]))

    def _best_of(self, past: Past) -> Finding | None:
        def fit(each: Finding) -> tuple[object, ...]:
            named, words = len(self.files.intersection(each.files)), self._words.weight(each)
            is_whole = each.size >= _FULL_ANSWER
            return is_whole, named, round(words / 4), len(each.files), each.number

        exchanges = (each for each in self._trail.of(past) if not each.is_lesson)
        best = max(exchanges, key=fit, default=None)
        return best if self._is_first or (best and self._bears_amid_work(best)) else None

    def _bears_amid_work(self, each: Finding) -> bool:
        """That some session once changed the README says nothing of this change to it."""
        named = self.files.intersection(each.files)
        is_code = any(not (path.endswith(".md") or name_of(path)[0] == ".") for path in named)
        is_named = not named or is_code or len(self._words.beside_the_files(each)) > 1
        return is_named and len(each.files) <= SWEEPING

    def _by_words(self) -> list[Finding]:
        is_clear = self._words.is_clear if self._is_first else self._words.is_the_same
        clear = [each for each in self._words.likeliest if not each.is_lesson and is_clear(each)]
        least = _NEARLY_AS_GOOD * max(map(self._words.weight, clear), default=0)
        # The last word on a matter is its conclusion; an earlier one may be a dropped idea.
        close = sorted((each for each in clear if self._words.weight(each) >= least), key=_time)
        newest_first = list({each.session: each for each in close}.values())[::-1]
        return newest_first[: min(self._most, _MOST_BY_WORDS)]

    def _lessons(self) -> list[Finding]:
        words = self._words
        found = [each for each in words.likeliest if each.is_lesson and words.is_clear(each)]
        about = lessons_about(self._situation, named_files(self._task)[:_MOST_NAMES])
        # The other lessons on a file wait until the agent touches it.
        found += (each for each in about if words.beside_the_files(each))
        found = list({each.id: each for each in found if each.kind in LASTING}.values())
        found.sort(key=lambda each: (self._words.weight(each), _time(each)), reverse=True)
        return found[:_MOST_LESSONS]


def is_hub(changers: int, sessions: int) -> bool:
    """Whether a file is one that sessions change whatever they work on, such as a changelog."""
    return changers >= max(_HUB_SESSIONS, _HUB_SHARE * sessions)


def lessons_about(situation: Situation, paths: Sequence[str]) -> list[Finding]:
    trail = situation.trail
    numbers = {number for path in paths for number, _ in trail.holders(file_term(path))}
    return [
        each
        for each in trail.numbered(numbers)
        if each.kind in LASTING
        and any(is_named(a, b) or is_named(b, a) for a in each.files for b in paths)
    ]


def _time(each: Finding) -> tuple[float, int]:
    return each.session.at, each.number
