"""The sessions that are being placed, and the project that each has been given so far."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from hippo_core.app import Hippo
from hippo_core.grouping.clues import Clues
from hippo_core.grouping.matching import Matching
from hippo_core.storage import Session

_SAMPLE = 5


class Strays:
    """`sessions` are all of this machine's own, each with a `cwd` and a `project`."""

    def __init__(self, app: Hippo, matching: Matching, sessions: Iterable[Session]) -> None:
        self.app, self.known, self.matching = app, app.project_map, matching
        self.sessions = sorted(sessions, key=time_of)
        self.placed: dict[str, str] = {}
        self._sampled: set[str] = set()
        self.is_gone, self._real = cache(_is_gone), cache(os.path.realpath)
        self._clues: dict[str, Clues] = {}
        self.fits = cache(self._fits)

    def folder(self, session: Session) -> str:
        return str(self._real(str(session.cwd)))

    def clues(self, session: Session) -> Clues:
        if (id := session.id) not in self._clues:
            index = self.app.whole_index
            self._clues[id] = Clues(
                str(session.cwd), lambda: index.mentions(id), lambda *span: index.turns(id, *span)
            )
        return self._clues[id]

    def sample(self, sessions: Sequence[Session]) -> list[Session]:
        """The longest of a folder's sessions. Only these are read whole, which is slow."""
        longest = sorted(sessions, key=lambda session: -session.turns)[:_SAMPLE]
        self._sampled.update(session.id for session in longest)
        return longest

    def _fits(self, *sessions: Session) -> Callable[[str], int]:
        return self.matching.fits(list(map(self.clues, sessions)), str(sessions[0].cwd))

    def remotes(self, session: Session) -> list[str]:
        clues, seen = self.clues(session), self.known.repositories.get(str(session.project))
        if stated := clues.remotes or (seen.remotes[:1] if seen and seen.went else []):
            return stated
        return clues.shown.remotes if session.id in self._sampled else []

    def common_remotes(self, sessions: Iterable[Session]) -> list[str]:
        """The names that most of them give."""
        votes = Counter(tuple(remotes) for remotes in map(self.remotes, sessions) if remotes)
        return list(votes.most_common(1)[0][0]) if votes else []

    def orphans(self, sessions: Iterable[Session]) -> list[Session]:
        """Those that have not been placed, and are in no repository that is on disk."""
        live = self.matching.clones
        return [s for s in sessions if s.id not in self.placed and s.project not in live]

    def choose(self, session: Session, projects: Iterable[str]) -> str | None:
        """Between equals, one that hides the session wins, and then the one that it has."""
        app, seen = self.app, self.known.repositories
        went = (was := seen.get(str(session.project))) and was.went
        # Two that hippo has seen side by side are not one, whatever history they share.
        fitting = [p for p in projects if not (went and p in seen and seen[p].came < went)]
        hiding = [p for p in fitting if app.config.exclude and app.exclusion.holds(Path(p))]
        best = hiding[:1] or [p for p in fitting if p == session.project] or fitting
        return best[0] if len(best) == 1 else None


def grouped(
    sessions: Iterable[Session], key: Callable[[Session], str | None]
) -> dict[str, list[Session]]:
    groups = defaultdict(list)
    for session in sessions:
        if name := key(session):
            groups[name].append(session)
    return dict(groups)


def time_of(session: Session) -> float:
    return session.started.timestamp() if session.started else 0


def _is_gone(folder: str | None) -> bool:
    """Removing a worktree may leave its folder behind, with an editor's hidden files in it."""
    try:
        with os.scandir(str(folder)) as entries:
            return all(e.name.startswith(".") and e.name != ".git" for e in entries)
    except (FileNotFoundError, NotADirectoryError):
        return True
    except OSError:
        return False
