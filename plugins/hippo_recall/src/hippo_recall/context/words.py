"""How closely the trail's exchanges and lessons match the words of a task.

On real history, words alone point at related work less than half of the time, so the bar is high.
"""

from collections import Counter, defaultdict

from hippo_recall.context.situation import Situation
from hippo_recall.trail.names import subject_words
from hippo_recall.trail.reading import Finding
from hippo_recall.trail.wording import request

_MOST_WORDS, _CANDIDATES = 30, 48
# A text must match so much of the task if they share two rare words, and otherwise nearly all.
_CLEAR_SHARE, _SAME_SHARE = 0.55, 0.8
_RARE_HOLDERS = 3
# Nothing could match a word that history lacks.
_UNSEEN_SHARE = 0.3
_BRANCH_BONUS = 1.5
_OPTIONS_OF_A_COMMAND = 3


class Words:
    def __init__(self, situation: Situation, task: str) -> None:
        trail, branch = situation.trail, situation.branch
        words = subject_words(request(task))[:_MOST_WORDS]
        self._is_command = task.count(" --") >= _OPTIONS_OF_A_COMMAND
        self._holders = {word: trail.frequency(word) for word in words}
        self._rarity = {word: trail.rarity(held) for word, held in self._holders.items()}
        self._shared: dict[int, dict[str, float]] = defaultdict(dict)
        for word, weight in self._rarity.items():
            for number, there in trail.holders(word):
                self._shared[number][word] = weight * there
        sums = Counter({number: sum(shared.values()) for number, shared in self._shared.items()})
        self.likeliest = trail.numbered(number for number, _ in sums.most_common(_CANDIDATES))
        on_branch = [] if branch.is_trunk else trail.labelled("branch", branch.name)
        self._on_branch = {past for past, _ in on_branch}

    def weight(self, each: Finding) -> float:
        bonus = _BRANCH_BONUS if each.session in self._on_branch else 1
        return bonus * sum(self._shared[each.number].values())

    def beside_the_files(self, each: Finding) -> set[str]:
        """The words that they share, other than those in the paths of its files."""
        return self._shared[each.number].keys() - subject_words(" ".join(each.files))

    def is_clear(self, each: Finding) -> bool:
        """Two everyday words, such as "patch release", are only a chore that comes again."""
        shared, holders = self._shared[each.number], self._holders
        whole = sum(w * (1 if holders[word] else _UNSEEN_SHARE) for word, w in self._rarity.items())
        if sum(holders[word] <= _RARE_HOLDERS for word in shared) > 1:
            return self.weight(each) >= _CLEAR_SHARE * whole
        return len(shared) > 2 and self.weight(each) >= _SAME_SHARE * whole

    def is_the_same(self, each: Finding) -> bool:
        """A pasted command never is: it is run again and again, each time with another outcome."""
        shared = self._shared[each.number]
        covered = sum(min(weight, self._rarity[word]) for word, weight in shared.items())
        is_covered = len(shared) > 2 and covered >= _SAME_SHARE * sum(self._rarity.values())
        return is_covered and not self._is_command
