"""Chooses the exchanges and lessons that clearly bear on a task. Silence beats noise.

What a task names counts most: a pull request, a branch, files. On real history its words alone
point at related work less than half of the time, so they must match closely.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import log

from hippo_recall.context.situation import Situation
from hippo_recall.search.pull_requests import find_pull_request
from hippo_recall.trail.names import (
    file_term,
    is_named,
    name_of,
    named_files,
    named_stems,
    subject_words,
    words_of,
)
from hippo_recall.trail.reading import SWEEPING, Finding, Past
from hippo_recall.trail.wording import request

_MOST_SESSIONS, _MOST_BY_WORDS, _MOST_LESSONS = 3, 2, 3
_MOST_NAMES, _MOST_WORDS, _CANDIDATES = 60, 30, 12
_TYPED_CHARACTERS = 8000
_NAMED_OUTRIGHT = 20.0
_STEM_SHARE, _WORDS_SHARE, _SECOND_SHARE = 0.7, 0.1, 0.6
_HUB_SESSIONS, _HUB_SHARE = 5, 0.2
# A text must match so much of the task if they share two rare words, and otherwise nearly all.
_CLEAR_SHARE = 0.55
_UNSEEN_SHARE, _RARE = 0.3, 3
_SAME_SHARE = 0.8
_BRANCH_BONUS = 1.5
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
            each.id: scores[each.session] + _WORDS_SHARE * self._matches[each.number]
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
            named, words = len(self.files.intersection(each.files)), self._matches[each.number]
            is_whole = each.size >= _FULL_ANSWER
            return is_whole, named, round(words / 4), len(each.files), each.number

        exchanges = (each for each in self._trail.of(past) if not each.is_lesson)
        best = max(exchanges, key=fit, default=None)
        return best if self._is_first or (best and self._bears_amid_work(best)) else None

    def _bears_amid_work(self, each: Finding) -> bool:
        """That some session once changed the README says nothing of this change to it."""
        named = self.files.intersection(each.files)
        is_code = any(not (path.endswith(".md") or name_of(path)[0] == ".") for path in named)
        is_named = not named or is_code or len(self._beside_the_names(each)) > 1
        return is_named and len(each.files) <= SWEEPING

    def _by_words(self) -> list[Finding]:
        clear = [each for each in self._likeliest if not each.is_lesson and self._is_clear(each)]
        least = _NEARLY_AS_GOOD * max(map(self._weight, clear), default=0)
        # The last word on a matter is its conclusion; an earlier one may be a dropped idea.
        close = sorted((each for each in clear if self._weight(each) >= least), key=_time)
        return list({each.session: each for each in close}.values())[::-1][
            : min(self._most, _MOST_BY_WORDS)
        ]

    def _lessons(self) -> list[Finding]:
        found = [each for each in self._likeliest if each.is_lesson and self._is_clear(each)]
        about = lessons_about(self._situation, named_files(self._task)[:_MOST_NAMES])
        # The other lessons on a file wait until the agent touches it.
        found += (each for each in about if self._beside_the_names(each))
        found = list({each.id: each for each in found if each.kind in LASTING}.values())
        found.sort(key=lambda each: (self._weight(each), _time(each)), reverse=True)
        return found[:_MOST_LESSONS]

    def _beside_the_names(self, each: Finding) -> set[str]:
        return self._shared[each.number].keys() - subject_words(" ".join(each.files))

    def _is_clear(self, each: Finding) -> bool:
        shared = self._shared[each.number]
        if self._is_first or each.is_lesson:
            # Two everyday words, such as "patch release", are a chore that comes again and again.
            has_rare = sum(self._holders[word] <= _RARE for word in shared) > 1
            needed = (_CLEAR_SHARE if has_rare else _SAME_SHARE) * self._whole
            return len(shared) > (1 if has_rare else 2) and self._weight(each) >= needed
        # Amid the work, an earlier exchange must be about the very same thing.
        covered = sum(min(weight, self._rarity[word]) for word, weight in shared.items())
        is_same = len(shared) > 2 and covered >= _SAME_SHARE * sum(self._rarity.values())
        return is_same and not _is_pasted(self._task)

    @cached_property
    def _whole(self) -> float:
        """The task's weight. Nothing could match a word that history lacks, so that counts less."""
        return sum(
            w * (1 if self._holders[word] else _UNSEEN_SHARE) for word, w in self._rarity.items()
        )

    def _weight(self, each: Finding) -> float:
        return self._matches[each.number] * (
            _BRANCH_BONUS if each.session in self._on_branch else 1
        )

    @cached_property
    def _on_branch(self) -> set[Past]:
        branch = self._situation.branch
        return {
            p for p, _ in ([] if branch.is_trunk else self._trail.labelled("branch", branch.name))
        }

    @cached_property
    def _likeliest(self) -> list[Finding]:
        return self._trail.numbered(
            number for number, _ in self._matches.most_common(4 * _CANDIDATES)
        )

    @cached_property
    def _holders(self) -> dict[str, int]:
        words = subject_words(request(self._task))[:_MOST_WORDS]
        return {word: self._trail.frequency(word) for word in words}

    @cached_property
    def _rarity(self) -> dict[str, float]:
        return {word: self._trail.rarity(held) for word, held in self._holders.items()}

    @cached_property
    def _shared(self) -> dict[int, dict[str, float]]:
        """For each item, what each word of the task adds to its match."""
        shared: dict[int, dict[str, float]] = defaultdict(dict)
        for word, weight in self._rarity.items():
            for number, there in self._trail.holders(word):
                shared[number][word] = weight * there
        return shared

    @cached_property
    def _matches(self) -> Counter[int]:
        return Counter({number: sum(words.values()) for number, words in self._shared.items()})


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


def _is_pasted(task: str) -> bool:
    """The same command is run again and again, each time with another outcome."""
    return task.count(" --") > 2


def _time(each: Finding) -> tuple[float, int]:
    return each.session.at, each.number
