"""Gathers what a session's turns tell of its work."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from heapq import merge

from hippo_core.app import Hippo
from hippo_core.shell import Command, commands_in, is_shell
from hippo_core.storage import Index, Mention, Turn
from hippo_core.work.calls import Call, calls_in
from hippo_core.work.edits import edits_by, edits_in
from hippo_core.work.forges import PULL_ACTIONS, branch_entered, operands, pull_action
from hippo_core.work.originals import Originals
from hippo_core.work.places import Places
from hippo_core.work.pulls import PULL_URL, pull_number, pull_url
from hippo_core.work.records import Commit, CommitCall, Edit, Family, Trace, Work

# Spares reading the result of most commands.
_TELLING = re.compile(
    r"commit\b|checkout |switch |worktree add|rm (?<!\wrm )|mv |sed -[a-zE]*i|perl -|tee "
    r"|pr (?:[cemrn]|update)|mr [cemrnu]|>(?<![=2-]>)(?![&=>]| ?/dev/)"
)
_ON_BRANCH = re.compile(r"\[(\S+) (?:\(\S+\) )?([0-9a-f]+)\]")
_SWITCHED = re.compile(r"^Switched to (?:a new )?branch '(\S+)'", re.MULTILINE)


def read_trace(app: Hippo, family: Family, tracked: Container[str]) -> Trace:
    index = app.index
    mentions = {session.id: sorted(index.mentions(session.id), key=_first) for session in family}
    every = [mention for found in mentions.values() for _, mention in found]
    seen = {target for action, target in every if action in ("read", "edit")}
    edited = {
        target: (session.id, ordinal)
        for session in family
        for ordinal, (action, target) in mentions[session.id]
        if action == "edit"
    }
    tracer = _Tracer(Places(app, family, seen, tracked), Originals(index, mentions), edited)
    calls = (calls_in(index, s, mentions[s.id], _may_tell) for s in family)
    for call in merge(*calls, key=lambda call: call.ended):
        tracer.take(call)
    tracer.take_the_rest(index, every)
    if numbers := tracer.pull_numbers - set(map(pull_number, tracer.pulls)):
        # `gh pr merge 12` prints no address, but the session has often seen it.
        texts = (turn.text for session in family for turn in index.turns(session.id))
        tracer.pulls += _addresses(numbers, texts)
    branches = [t for action, t in every if action == "branch"] + [s.branch for s in family]
    edits = tracer.edits
    work = Work(
        family[0].id,
        files=tuple(sorted({path for e in edits for path in (e.path, e.moved_from) if path})),
        commits=tuple(commit.id for commit in tracer.commits.values() if commit.here),
        pull_requests=tuple(dict.fromkeys(tracer.pulls)),
        branches=tuple(
            name for name in dict.fromkeys(branches + tracer.branches) if name and name != "HEAD"
        ),
    )
    return Trace(work, edits, list(tracer.commits.values()), tracer.quiet, tracer.opened)


def _may_tell(call: Turn) -> bool:
    return is_shell(call.tool_name) and bool(_TELLING.search(call.text))


def _first(pair: tuple[int, Mention]) -> int:
    return pair[0]


def _addresses(numbers: set[str], texts: Iterable[str]) -> Iterator[str]:
    """The URL of each number that only one of the texts' pull requests has."""
    urls = {url for text in texts if "://" in text for url in re.findall(PULL_URL, text)}
    for number in sorted(numbers, key=int):
        if len(found := [url for url in urls if pull_number(url) == number]) == 1:
            yield found[0]


class _Tracer:
    def __init__(
        self, places: Places, originals: Originals, edited: dict[str, tuple[str, int]]
    ) -> None:
        self._places, self._originals, self._unread = places, originals, edited
        self._written: set[str] = set()
        self.edits: list[Edit] = []
        self.commits: dict[str, Commit] = {}
        """By the start of the id, since a source and git may shorten one differently."""
        self.quiet: list[CommitCall] = []
        self.pulls: list[str] = []
        self.pull_numbers: set[str] = set()
        self.opened: list[str] = []
        self.branches: list[str | None] = []

    def take(self, call: Call) -> None:
        commands = []
        if paths := call.targets("edit"):
            for path in paths:
                self._unread.pop(path, None)
            self._add(map(self._as_change, edits_in(call.text, paths, call.output)), call.turn)
        elif call.is_command:
            commands = list(commands_in(call.text, call.folder))
        if not commands and len(paths) == len(call.mentions):
            return
        for command in () if call.failed else commands:
            self._take_command(command, call.turn)
        self._take_commits(call, [c for c in commands if c.words[:2] == ["git", "commit"]])
        self._take_pulls(call, commands)
        if "Switched to" in call.output:
            switching = [c for c in commands if c.words[:2] == ["git", "checkout"]]
            if switching and self._is_here(call, switching):
                self.branches += _SWITCHED.findall(call.output)

    def take_the_rest(self, index: Index, mentions: Iterable[Mention]) -> None:
        """What was paired with no call. A source may report a commit on any turn."""
        for path, (session, ordinal) in self._unread.items():
            for turn in index.turns(session, ordinal, ordinal + 1):
                self._add([Edit(path)], turn)
        for action, target in mentions:
            if action == "commit":
                self._add_commit(target, here=True)
            elif action == "pull":
                self.pulls.append(pull_url(target) or target)

    def _take_command(self, command: Command, turn: Turn) -> None:
        self._add(edits_by(command, self._is_known), turn)
        if command.words[0] == "git" and self._places.holds(command.folder):
            self.branches.append(branch_entered(command))
            if command.words[1:3] == ["worktree", "add"]:
                for word in operands(command.words[3:], ("-b", "-B", "--reason"))[:1]:
                    if root := command.path(word):
                        self._places.add_copy(root)
        action, chosen = pull_action(command)
        if action in PULL_ACTIONS and chosen:
            if url := pull_url(chosen):
                self.pulls.append(url)
            elif re.fullmatch(r"#?\d{1,9}", chosen):
                self.pull_numbers.add(chosen.lstrip("#"))

    def _take_commits(self, call: Call, committing: Sequence[Command]) -> None:
        made, output = call.targets("commit"), call.output
        here = bool(made or committing) and self._is_here(call, committing)
        for target in made:
            id = self._add_commit(target, here)
            self.branches += (name for name, on in _ON_BRANCH.findall(output) if here and on == id)
        if len(committing) > len(made):
            # After `git commit -q`, agents tend to print the commit with `git log --oneline`.
            listed = re.findall(r"^([0-9a-f]{7,64}) (?:\(HEAD.*?\) )?(.{8,})", output, re.MULTILINE)
            for id, subject in () if call.failed else listed[: len(committing)]:
                if subject.strip() in call.text:
                    self._add_commit(f"{id} {subject}", here)
            self.quiet.append(CommitCall(call.text, call.turn.ts, call.ended))

    def _take_pulls(self, call: Call, commands: Sequence[Command]) -> None:
        urls = [pull_url(url) or url for url in call.targets("pull")]
        self.pulls += urls
        creating = [command for command in commands if pull_action(command)[0] == "create"]
        is_elsewhere = any(word.startswith(("-R", "--repo")) for c in creating for word in c.words)
        if creating and not is_elsewhere and self._is_here(call, creating):
            self.opened += urls

    def _is_here(self, call: Call, commands: Sequence[Command]) -> bool:
        folders = [command.folder for command in commands] or [call.folder]
        return any(folder is None or self._places.holds(folder) for folder in folders)

    def _add_commit(self, target: str, here: bool) -> str:
        id, _, subject = target.partition(" ")
        known = self.commits.get(id[:7], Commit(id, subject, here))
        self.commits[id[:7]] = Commit(
            max(known.id, id, key=len), known.subject or subject, known.here
        )
        return id

    def _as_change(self, edit: Edit) -> Edit:
        is_first = edit.whole and self._places.relative(edit.path) not in self._written
        return self._originals.compared(edit) if is_first else edit

    def _is_known(self, path: str) -> bool:
        return self._places.relative(path) in self._written or self._places.is_known(path)

    def _add(self, edits: Iterable[Edit], turn: Turn) -> None:
        made = Edit("", session=turn.session, turn=turn.ordinal, at=turn.ts)
        for edit in edits:
            path, source = self._places.relative(edit.path), self._places.relative(edit.moved_from)
            if path:
                self._written.add(path)
                self.edits.append(
                    edit._replace(
                        path=path,
                        moved_from=source,
                        session=made.session,
                        turn=made.turn,
                        at=made.at,
                    )
                )
            elif source:
                self.edits.append(made._replace(path=source, deleted=True))
