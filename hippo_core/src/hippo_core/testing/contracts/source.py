"""The contract of `hippo_core.sources.SessionSource`."""

import json
import pickle
import shutil
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from attrs import asdict, evolve
from pytest import TempPathFactory

from hippo_core.sources import Cursor, Entry, SessionInfo, SessionSource, Transcript
from hippo_core.testing.contracts.base import AWKWARD_TEXT, Contract

Say = Callable[[str], object]

_ORIGINS = {
    "user": ("human", "agent", "system"),
    "assistant": ("agent", "system"),
    "tool_use": ("agent", "human", "system"),
    "tool_result": ("tool", "agent", "system"),
}
_FOREIGN_FILES = {
    "README.md": b"# Not a transcript\n",
    ".DS_Store": b"\0\0\0\1Bud1\xff",
    "package.json": b'{"name": "shop"}\n',
    "cache/thumbnails.db": b"\xff\xd8 not a database",
    "-other/5e0c7a1e-88b4-4f0e-9d55-0c3f6b1a2d47.jsonl": b'{"level": "info", "event": "up"}\n',
}
_PHRASE = 24


class SourceContract(Contract):
    """Add three fixtures.

    `source`: the object under test.
    `history`: a scratch folder of sample transcripts, as `discover` takes it. The more kinds of
    record they hold, the more is checked. Put the word UNSPOKEN in the model's thinking.
    `say`: a function that adds a person's prompt, given as text, to one of those sessions.
    """

    takes_unclaimed_files = False
    """True only for hippo's default source, which gets the files that no other source claims."""

    def test_default_roots_are_absolute_even_if_missing(self, source: SessionSource) -> None:
        assert all(root.is_absolute() for root in source.default_roots()), (
            "hippo runs in any folder and does not expand ~: start from Path.home()"
        )

    def test_it_pickles(self, source: SessionSource, history: Path) -> None:
        expected = _read_all(source, history)
        try:
            copy, transcripts = pickle.loads(pickle.dumps((source, _discover(source, history))))
        except Exception as error:
            raise AssertionError(
                "worker processes get the source by pickle: keep no connection, lock or lambda"
            ) from error
        assert [_read(copy, each) for each in transcripts] == list(expected.values()), (
            "a worker's copy must read what the original reads"
        )

    def test_discovery_is_steady(self, source: SessionSource, history: Path) -> None:
        found = _discover(source, history)
        assert found, "discover found nothing in the `history` fixture"
        assert len({(t.path, t.part) for t in found}) == len(found), (
            "hippo bookmarks a transcript by path and part: set `part` where a file holds many"
        )
        assert not any(t.problem for t in found), "`problem` keeps a transcript from being read"
        assert all(t.path.exists() for t in found), "hippo dates undated entries by `path`"
        _read_all(source, history)
        assert _discover(source, history) == found, (
            "a stamp that changes by itself makes every ingest read the transcript again"
        )

    def test_foreign_files_are_ignored(self, source: SessionSource, history: Path) -> None:
        before = _read_all(source, history)
        for name, data in _FOREIGN_FILES.items():
            (history / name).parent.mkdir(exist_ok=True)
            (history / name).write_bytes(data)
        claimed = [t for t in _discover(source, history) if (t.path, t.part) not in before]
        if self.takes_unclaimed_files:
            claimed = [each for each in claimed if _read(source, each).entries]
        assert not claimed, "sources may share a root: a file that you claim is lost to its owner"
        (history / "empty").mkdir()
        assert not _discover(source, history / "empty"), "look only below the given root"

    def test_entries_are_well_formed(self, source: SessionSource, history: Path) -> None:
        for session, entries, _ in _read_all(source, history).values():
            assert session.id or not entries, "hippo files entries under the session's id"
            assert session.id not in (session.parent, session.forked_from), "it is its own origin"
            for entry in entries:
                assert entry.origin in _ORIGINS.get(entry.role, ()), (
                    "`origin` says who wrote the text, and decides what counts as evidence"
                )
                assert entry.ts is None or entry.ts.tzinfo, "a time needs its time zone"
                assert "UNSPOKEN" not in entry.text, "leave out the model's thinking"
                files = (*entry.reads, *entry.edits)
                assert all(Path(file).is_absolute() for file in files), (
                    "hippo matches files with notes by absolute path: join them to the cwd"
                )
                assert entry.role == "tool_use" or not files, "files belong on the call"

    def test_results_pair_with_calls(self, source: SessionSource, history: Path) -> None:
        for reading in _read_all(source, history).values():
            calls = {entry.call_id for entry in reading.entries if entry.role == "tool_use"}
            # A refusal answers no call, since that call's files must not count.
            results = [
                e for e in reading.entries if e.role == "tool_result" and e.origin != "system"
            ]
            assert [e for e in results if e.call_id not in calls and not e.tool_name] == [], (
                "give a result its call's `call_id`, or the call's reads and edits never count"
            )

    def test_keys_are_stable_and_unique(
        self, source: SessionSource, history: Path, say: Say
    ) -> None:
        say("Yes, go on.")
        say("Yes, go on.")
        first = _read_all(source, history)
        assert _read_all(source, history) == first, "a second reading must give the same entries"
        for reading in first.values():
            counts = Counter(entry.key for entry in reading.entries)
            assert [key for key, count in counts.items() if count > 1] == [], (
                "hippo takes entries with one key for repeats: use the record's id or position"
            )

    def test_cursors_are_json_without_text(
        self, source: SessionSource, history: Path, say: Say
    ) -> None:
        say("The staging password is kept in the blue folder.")
        for session, entries, cursor in _read_all(source, history).values():
            stored = json.dumps(cursor, ensure_ascii=False)
            prose = [e.text for e in entries if e.role != "tool_use" and " " in e.text[:_PHRASE]]
            phrases = [text[:_PHRASE] for text in prose if len(text) >= _PHRASE]
            assert [phrase for phrase in phrases if phrase in stored] == [], (
                f"hippo stores {session.id}'s cursor unredacted: keep positions and hashes only"
            )

    def test_growth_changes_the_stamp_and_is_read_from_the_cursor(
        self, source: SessionSource, history: Path, say: Say
    ) -> None:
        stamps = {(t.path, t.part): t.stamp for t in _discover(source, history)}
        before = _read_all(source, history)
        say(AWKWARD_TEXT)
        grown = [t for t in _discover(source, history) if stamps.get((t.path, t.part)) != t.stamp]
        assert grown, "hippo reads a transcript again only when its stamp differs"
        added = [e for t in grown for e in _read(source, t, before.get((t.path, t.part))).entries]
        assert [(e.role, e.origin) for e in added if e.text == AWKWARD_TEXT] == [
            ("user", "human")
        ], "a person's new prompt must come once, unchanged, as role user and origin human"

    def test_pieces_add_up_to_the_whole(
        self, source: SessionSource, history: Path, say: Say
    ) -> None:
        pieces = _read_all(source, history)
        for text in ("First, the refunds.", None, "Then the invoices."):
            if text:
                say(text)
            for t in _discover(source, history):
                pieces[t.path, t.part] = _read(source, t, pieces.get((t.path, t.part)))
        for place, whole in _read_all(source, history).items():
            _assert_same(pieces[place], whole)

    def test_json_lines_may_be_caught_half_written(
        self, source: SessionSource, history: Path
    ) -> None:
        for transcript in _discover(source, history):
            if transcript.path.suffix != ".jsonl":
                continue
            whole, data, pieces = _read(source, transcript), transcript.path.read_bytes(), None
            transcript.path.write_bytes(b"")
            for line in data.splitlines(keepends=True):
                for half in (line[: len(line) // 2], line[len(line) // 2 :]):
                    with transcript.path.open("ab") as file:
                        file.write(half)
                    pieces = _read(source, transcript, pieces)
            _assert_same(pieces or whole, whole)

    def test_a_rewritten_transcript_is_read_again(
        self, source: SessionSource, history: Path, say: Say, tmp_path_factory: TempPathFactory
    ) -> None:
        backup = shutil.copytree(history, tmp_path_factory.mktemp("backup") / "history")
        say("Use the first plan.")
        before = _read_all(source, history)
        shutil.rmtree(history)
        shutil.copytree(backup, history)
        say("Use the other plan.")
        say("And tell the team.")
        found = _discover(source, history)
        texts = [e.text for t in found for e in _read(source, t, before.get((t.path, t.part)))[1]]
        assert "Use the other plan." in texts, (
            "notice that what the cursor covers has changed, and read from the start"
        )

    def test_it_never_writes(self, source: SessionSource, history: Path) -> None:
        before = _files(history)
        _read_all(source, history)
        assert _files(history) == before, "the files are the agent's: open them read-only"


class _Reading(NamedTuple):
    session: SessionInfo
    entries: list[Entry]
    cursor: Cursor


def _discover(source: SessionSource, root: Path) -> list[Transcript]:
    return sorted(source.discover(root), key=lambda found: (found.path, found.part))


def _read_all(source: SessionSource, root: Path) -> dict[tuple[Path, str], _Reading]:
    return {(each.path, each.part): _read(source, each) for each in _discover(source, root)}


def _read(source: SessionSource, transcript: Transcript, last: _Reading | None = None) -> _Reading:
    """Read to the end as ingest does, going on from the `last` reading."""
    while True:
        chunk = source.read(transcript, last.cursor if last else None)
        try:
            cursor = json.loads(json.dumps(chunk.cursor))
        except TypeError as error:
            raise AssertionError("hippo stores the cursor as JSON: use no set or Path") from error
        assert not (chunk.more and last and cursor == last.cursor), "`more` needs a new cursor"
        session, entries = chunk.session, list(chunk.entries)
        if last:
            known = {name: value for name, value in asdict(session).items() if value}
            session, entries = evolve(last.session, **known), last.entries + entries
        last = _Reading(session, entries, cursor)
        if not chunk.more:
            return last


def _assert_same(pieces: _Reading, whole: _Reading) -> None:
    lesson = "reading in pieces must give what one reading gives: carry the state in the cursor"
    assert _distinct(pieces.entries) == _distinct(whole.entries), lesson
    assert pieces.session == whole.session, lesson


def _distinct(entries: Iterable[Entry]) -> list[Entry]:
    """An entry that comes again keeps its place, and takes the later origin."""
    return list({evolve(entry, origin="system"): entry for entry in entries}.values())


def _files(folder: Path) -> dict[Path, tuple[int, bytes]]:
    # Even a read-only SQLite connection takes its locks in -shm, and may add an empty -wal.
    return {
        file: (file.stat().st_mtime_ns, file.read_bytes())
        for file in folder.rglob("*")
        if file.is_file()
        and not file.name.endswith("-shm")
        and (file.stat().st_size or not file.name.endswith("-wal"))
    }
