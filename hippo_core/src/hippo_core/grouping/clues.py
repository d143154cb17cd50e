"""What a session's turns show of the repository that it started in."""

import os
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from hippo_core.grouping.surveying import address
from hippo_core.storage import Mention, NewTurn, Turn
from hippo_core.work.pulls import pull_repository, pull_url

_CALLS_BACK, _COMMITS, _CHARACTERS, _LONG_LINE = 8, 3, 4000, 30

_GIT = re.compile(r"\b(?:git|gh)\s")
_GOES_TO = re.compile(
    r"""(?:\b(?:cd|pushd|git -C|workdir:|cwd:|dir_path:|directory:)|--git-dir|--repo| -R)[ =]+"""
    r"""("[^"]*"|'[^']*'|[^\s;&|)]+)"""
)
_ID = re.compile(r"[0-9a-f]{7,64}")
_SHOWN_COMMIT = re.compile(
    r"^(?:commit |\* |\[[^\]\n]+ )?([0-9a-f]{7,40})(?=[ \]]|$)", re.MULTILINE
)
_SHOWN_REMOTE = re.compile(r"^(?:To |origin\t)(\S+[:/]\S+)(?: \(push\))?\r?$", re.MULTILINE)
# A server that was reached under an old name, or by way of a proxy, answers with its own.
_TRUE_NAME = re.compile(
    r"^remote:\s+(https?://\S+?)(?:\.git|/pull/new/\S+|/-/merge_requests/\S+)\s*$", re.MULTILINE
)
_WRITTEN = re.compile(r"^(?:content|new_?string): (.*)|^\+(?-s:(.*))", re.M | re.S | re.I)

_Calls = dict[int, str]
ReadTurns = Callable[[int, int | None], Iterable[Turn | NewTurn]]
"""Gives the session's turns from one ordinal up to another."""


class Shown(NamedTuple):
    remotes: list[str]
    heads: list[str]
    """The first commit that each output names."""
    commits: list[str]


class Clues:
    """Agents also work in other repositories, so only what happened in `cwd` counts.

    Each part is worked out when it is first asked for. Only `shown` reads all the turns.
    """

    def __init__(
        self, cwd: str, mentions: Callable[[], Iterable[tuple[int, Mention]]], turns: ReadTurns
    ) -> None:
        self._cwd, self._read_mentions, self._turns = cwd, mentions, turns

    @cached_property
    def remotes(self) -> list[str]:
        """The names of one repository: the first that the session gave."""
        for ordinal, url, output in self._at_home("remote", "pull"):
            # A person may link a pull request of any repository.
            pull = pull_url(url)
            if not pull or url in output:
                remote = pull_repository(pull) if pull else url
                return self._addresses([remote, *_TRUE_NAME.findall(output)], ordinal)
        return []

    @cached_property
    def made(self) -> dict[str, str]:
        """The subjects of a few of its commits, by id."""
        named = (target.partition(" ") for _, target, _ in self._at_home("commit"))
        return {id: subject for id, _, subject in islice(named, _COMMITS) if _ID.fullmatch(id)}

    @cached_property
    def bases(self) -> list[str]:
        return [id for _, (action, id) in self._mentions if action == "base" and _ID.fullmatch(id)]

    @cached_property
    def shown(self) -> Shown:
        """What git printed. That is all there is of a session that an older hippo stored."""
        found = Shown([], [*self.bases], [*self.bases])
        for ordinal, calls, output in self._results(0, None):
            if any(map(_GIT.search, calls.values())) and self._is_home(ordinal, calls):
                ids = _SHOWN_COMMIT.findall(output := output[:_CHARACTERS])
                ids = [id for id in ids if not id.isdigit()][:_COMMITS]
                found.heads.extend(ids[:1])
                found.commits.extend(ids)
                if not found.remotes and (urls := _SHOWN_REMOTE.findall(output)):
                    urls = [urls[0], *_TRUE_NAME.findall(output)]
                    found.remotes.extend(self._addresses(urls, ordinal))
        return found

    def named(self, *actions: str) -> set[str]:
        return {target for _, (action, target) in self._mentions if action in actions}

    def written(self) -> Iterator[tuple[str, set[str]]]:
        """For each edit, the file and the long lines that went into it."""
        for ordinal, (action, file) in self._mentions:
            if action == "edit":
                round = self._result_at(ordinal)[0].values()
                calls = (call for call in round if os.path.basename(file) in call)
                texts = ("".join(parts) for call in calls for parts in _WRITTEN.findall(call))
                lines = (line.strip() for text in texts for line in text.splitlines())
                yield file, {line for line in lines if len(line) >= _LONG_LINE}

    @cached_property
    def _mentions(self) -> list[tuple[int, Mention]]:
        return sorted(self._read_mentions(), key=lambda pair: (pair[0], pair[1].action == "pull"))

    @cached_property
    def _entered(self) -> list[tuple[int, str]]:
        moves = ((ordinal, m.target) for ordinal, m in self._mentions if m.action == "enter")
        return [(0, self._cwd), *moves]

    def _folder_at(self, ordinal: int) -> str:
        return self._entered[bisect_right(self._entered, ordinal, key=lambda e: e[0]) - 1][1]

    def _at_home(self, *actions: str) -> Iterator[tuple[int, str, str]]:
        """Each such mention's ordinal and target, and the output that it was found in, if any."""
        for ordinal, (action, target) in self._mentions:
            if action in actions:
                calls, output = self._result_at(ordinal)
                if self._is_home(ordinal, calls):
                    yield ordinal, target, output

    def _is_home(self, ordinal: int, calls: _Calls) -> bool:
        """A folder below may be another repository's. In one above, git finds this one or none."""
        visited = []
        for at, call in calls.items():
            if _GIT.search(call):
                start = self._folder_at(at)
                places = [os.path.expanduser(to.strip("'\"")) for to in _GOES_TO.findall(call)]
                visited += [os.path.normpath(os.path.join(start, to)) for to in places] or [start]
        visited = visited or [self._folder_at(ordinal)]
        return all(f"{self._cwd}/".startswith(f"{folder}/") for folder in visited)

    def _result_at(self, ordinal: int) -> tuple[_Calls, str]:
        results = self._results(max(0, ordinal - _CALLS_BACK), ordinal + 1)
        return next(((calls, text) for at, calls, text in results if at == ordinal), ({}, ""))

    def _results(self, start: int, stop: int | None) -> Iterator[tuple[int, _Calls, str]]:
        """Each tool's output. A stored result names no call, so it comes with all of its round."""
        calls: _Calls = {}
        is_answered = False
        for ordinal, turn in enumerate(self._turns(start, stop), start):
            if turn.role == "tool_use":
                calls, is_answered = {**({} if is_answered else calls), ordinal: turn.text}, False
            elif turn.role == "tool_result":
                is_answered = True
                yield ordinal, calls, turn.text

    def _addresses(self, urls: Iterable[str], ordinal: int) -> list[str]:
        folder = self._folder_at(ordinal)
        named = (url for url in urls if "[redacted:email]" not in url)  # That has lost its host.
        whole = (url if ":" in url else os.path.join(folder, url) for url in named)
        return list(dict.fromkeys(map(address, whole)))
