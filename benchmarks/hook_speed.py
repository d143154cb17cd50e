"""Hooks and `recall` on real history, and again on ten times as much of it."""

import json
import re
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from harness import Timing, compare, expect
from laid_out import Copy, git
from rows import Row, timed

_RUNS = 15
_TRIED_FILES = 40
_BARE = ("python", "-c", "pass")
_UNRELATED = "knit a woollen scarf for the penguin"
_FAILURE = {
    "tool_name": "Bash",
    "tool_input": {"command": "python knit.py"},
    "error": "Exit code 1\nModuleNotFoundError: No module named 'woollen_scarf'",
}
# The ids of sessions, records and sub-agents. Copies that kept them would be taken for forks.
_ID = re.compile(rb"[0-9a-f]{8}(?=(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})")
_SUB_AGENT = re.compile(rb'(?:(?<=/agent-)|(?<="agentId":"))(?=[0-9a-z])')


def real_hooks(corpus: Path, scratch: Path, programs: Path) -> Iterator[Row]:
    """All in processor time."""
    small, large = (_Agent(Copy(corpus, scratch / f"x{n}", programs), n) for n in (1, 10))
    expect(large.sessions > 9 * small.sessions, "the copies were not indexed as new sessions")
    # Copies have the same tasks and files, so both are asked the same.
    tasks = [task for session in small.copy.sessions() if (task := session.get("task"))]
    expect(tasks, f"{corpus} has no session with a task")
    watched = small.watched_file()
    for (name, target, run), (_, _, tenfold) in zip(
        small.cases(tasks, watched), large.cases(tasks, watched), strict=True
    ):
        name = f"{corpus.name}: {name}"
        yield timed(name, compare(run, lambda: small.copy.seconds(*_BARE), _RUNS), target)
        yield timed(f"{name}, ten times the history", _in_turns(tenfold, run), 1.25, "once")


def _in_turns(run: Callable[[int], float], baseline: Callable[[int], float]) -> Timing:
    numbers = count()
    return compare(run, lambda: baseline(next(numbers)), _RUNS)


class _Agent:
    """Plays Claude Code's side."""

    def __init__(self, copy: Copy, times: int) -> None:
        self.copy = copy
        copy.run("hippo", "init")
        copy.ingest(copy.transcripts)
        originals = [path for place in (".claude", ".codex") for path in self._transcripts(place)]
        for number in range(1, times):
            for file in originals:
                name = _renamed(bytes(file.relative_to(copy.home)), number).decode()
                (copy.home / name).parent.mkdir(parents=True, exist_ok=True)
                (copy.home / name).write_bytes(_renamed(file.read_bytes(), number))
        copy.run("hippo", "ingest")
        self.sessions = len(copy.sessions())

    def _transcripts(self, place: str) -> Iterator[Path]:
        return (self.copy.home / place).rglob("*.jsonl")

    def cases(
        self, tasks: list[str], watched: str | None
    ) -> Iterator[tuple[str, int, Callable[[int], float]]]:
        def task(run: int) -> str:
            return tasks[run * len(tasks) // _RUNS]

        def prompt(text: str) -> float:
            return self._seconds("prompt", session_id=self._begun(), prompt=text)

        def touch(name: str) -> float:
            return self._seconds("file-touch", session_id=self._begun(), **self._read(name))

        def recall(run: int) -> float:
            return self.copy.seconds("hippo", "recall", "--", " ".join(task(run).split()[:6]))

        (self.copy.repo / "unheard-of.txt").touch()
        yield "prompt with nothing to say", 3, lambda _: prompt("yes, go on")
        yield "touch of an unwatched file", 3, lambda _: touch("unheard-of.txt")
        yield "start hook", 10, lambda _: self._seconds("session-start", source="startup")
        yield "first prompt", 10, lambda run: self._seconds("prompt", prompt=task(run))
        yield "later prompt that searches", 10, lambda run: prompt(task(run))
        yield "later prompt that matches nothing", 10, lambda _: prompt(_UNRELATED)
        yield "failure with no known fix", 10, lambda _: self._seconds("tool-failure", **_FAILURE)
        if watched:
            yield "touch of a watched file", 10, lambda _: touch(watched)
        yield "`recall`", 10, recall

    def watched_file(self) -> str | None:
        """One of the most changed files at whose touch hippo says something."""
        changed = Counter(git(self.copy.repo, "log", "--format=", "--name-only").splitlines())
        session = self._begun()
        for name, _ in changed.most_common(_TRIED_FILES):
            payload = self._payload(session_id=session, **self._read(name))
            if self.copy.run("hippo", "hook", "file-touch", stdin=payload):
                return name
        return None

    def _begun(self) -> str:
        session = str(uuid.uuid4())
        self._seconds("session-start", session_id=session, source="startup")
        # Only a prompt with a subject counts as the first.
        self._seconds("prompt", session_id=session, prompt="polish the zebra's hooves")
        return session

    def _read(self, name: str) -> dict[str, Any]:
        return {"tool_name": "Read", "tool_input": {"file_path": str(self.copy.repo / name)}}

    def _payload(self, **fields: Any) -> bytes:
        known = {"session_id": str(uuid.uuid4()), "cwd": str(self.copy.repo)}
        return json.dumps(known | fields).encode()

    def _seconds(self, event: str, **fields: Any) -> float:
        return self.copy.seconds("hippo", "hook", event, stdin=self._payload(**fields))


def _renamed(data: bytes, number: int) -> bytes:
    data = _ID.sub(lambda found: b"%08x" % (int(found[0], 16) ^ number), data)
    return _SUB_AGENT.sub(b"%x" % number, data)
