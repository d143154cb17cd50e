"""A pull request that a query names, and how clearly a text is about that one."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import NamedTuple

from hippo_core.storage import Mention

# GitHub; Gitea and Forgejo; GitLab; Bitbucket; Azure DevOps.
_PAGES = "pull|pulls|merge_requests|pull-requests|pullrequest"
_ADDRESS = (
    rf"(?<![\w.~%/-])(?:https?://)?(?P<place>[\w.:~%-]{{1,200}}(?:/[\w.~%-]{{1,200}}){{1,12}}?)"
    rf"/(?:{_PAGES})/(?P<number>\d{{1,9}})\b(?:[/?#.][^\s\"'<>)\]]*)?"
)
_SHORT = r"(?<![\w./-])(?P<place>[\w.-]{1,100}/[\w.-]{1,100})[#!](?P<number>\d{1,9})\b"
_CALLED = (
    r"\b(?:[pm]rs?|(?:pull|merge)[ -]requests?)"
    r"(?: (?:view|diff|checkout|checks|merge|edit|comment|review|close|ready))?"
    r"[ :*`\[-]{0,4}[#!]?(?P<number>\d{1,9})\b"
)
_HASH = r"(?<![\w&/#])#(?P<number>\d{1,9})\b"
_LONGEST_ADDRESS = 300
_NOT_IN_A_NAME = frozenset(["-", "_git", "repos"])

# In units of the weight of the number, which as a mere word scores 2.2 at most.
_OPENED, _BY_ADDRESS, _IN_ITS_REPOSITORY, _ANYWHERE = 40.0, 12.0, 8.0, 4.0
_BY_HASH_ALONE = 0.6


class PullRequest(NamedTuple):
    number: str
    repository: tuple[str, ...] = ()
    """Its owner and name, in lower case, if the query says."""
    is_whole_query: bool = False

    @property
    def label(self) -> str:
        return f"{'/'.join(self.repository)}#{self.number}"

    def clarity(self, text: str, standing: float = _ANYWHERE) -> float:
        """0 if the text does not name it. `standing` is that of the session that it is from."""
        if self.number not in text:
            return 0
        text = "".join(self._surroundings(text))
        if places := self._places(text):
            if not any(map(self._may_be_in, places)):
                return 0
            return _OPENED if standing == _OPENED else _BY_ADDRESS
        for pattern, share in ((_CALLED, 1), (_HASH, _BY_HASH_ALONE)):
            if any(found["number"] == self.number for found in re.finditer(pattern, text, re.I)):
                return standing * share
        return 0

    def standing(self, project: str | None, mentions: Iterable[Mention], said: str) -> float:
        """How likely it is that a session means this one by its number. 0 if it means another."""
        mentions = list(mentions)
        pulls = "\n".join(target for action, target in mentions if action == "pull")
        if any(map(self._may_be_in, self._places(pulls))):
            return _OPENED
        if not self.repository:
            return _ANYWHERE
        if places := self._places(f"{pulls}\n{said}"):
            return _IN_ITS_REPOSITORY if self.repository in places else 0
        known = [_repository(target) for action, target in mentions if action == "remote"]
        known += [_repository(found["place"]) for found in re.finditer(_ADDRESS, pulls)]
        if self.repository in known:
            return _IN_ITS_REPOSITORY
        # A fork has another owner, and a clone's folder is usually named after the repository.
        names = [name for *_, name in known] or [PurePath(project or "").name.lower()]
        if self.repository[-1] in names:
            return (_IN_ITS_REPOSITORY + _ANYWHERE) / 2
        return 0 if known else _ANYWHERE / 2

    def _surroundings(self, text: str) -> Iterator[str]:
        """What leads up to the number. A tool's text may be long, and the patterns are slow."""
        end = 0
        for found in re.finditer(rf"(?<![0-9]){self.number}(?![0-9])", text):
            start, done, end = found.start() - _LONGEST_ADDRESS, end, found.end() + 1
            yield f"\n{text[start:end]}" if start > done else text[done:end]

    def _places(self, text: str) -> list[tuple[str, ...]]:
        """The repositories in which the text names this number."""
        lines = (line for line in text.split() if self.number in line and "/" in line)
        text = "\n".join(lines)
        found = (found for pattern in (_ADDRESS, _SHORT) for found in re.finditer(pattern, text))
        return [_repository(each["place"]) for each in found if each["number"] == self.number]

    def _may_be_in(self, repository: tuple[str, ...]) -> bool:
        return self.repository in ((), repository)


def find_pull_request(query: str) -> tuple[PullRequest | None, str]:
    """The first that the query names, and the query with just the number for an address."""
    for pattern in (_ADDRESS, _SHORT, _CALLED, _HASH) if re.search(r"[0-9]", query) else ():
        if found := re.search(pattern, query, re.IGNORECASE):
            before, number, after = query[: found.start()], found["number"], query[found.end() :]
            if not (place := found.groupdict().get("place")):
                return PullRequest(
                    number
                ), f"{before}{found[0].removesuffix(number)} {number}{after}"
            is_all = not re.search(r"\w", before + after)
            return PullRequest(number, _repository(place), is_all), f"{before}{number}{after}"
    return None, query


def _repository(address: str) -> tuple[str, ...]:
    """The same for a repository's page and for each of its remotes."""
    parts = re.split(r"[/:]", address.lower().rstrip("/").removesuffix(".git"))
    return tuple([part for part in parts if part not in _NOT_IN_A_NAME][-2:])
