"""The contract of `hippo_core.storage.Index` and its writer."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from multiprocessing import get_context
from typing import Any

import pytest

from hippo_core.errors import BusyError
from hippo_core.storage import Bookmark, Index, Mention, Redacted, Session, Turn
from hippo_core.testing.contracts.base import AWKWARD_TEXT, Contract, raising
from hippo_core.testing.contracts.index_samples import add, at, find, new_turn, stored, texts

Opener = Callable[[], Index]
_EDIT = Mention("edit", "/shop/notes/Payments.md")


class IndexContract(Contract):
    """Add the fixture `open_index`: a function that opens the index as a new process would.

    All its results share one storage, which is empty at the start of each test.
    """

    @pytest.fixture
    def index(self, open_index: Opener) -> Index:
        return open_index()

    def test_it_can_be_read_before_anything_is_written(self, index: Index) -> None:
        assert index.session("a") is None and index.check() is None, "empty is not an error"
        assert not [*index.bookmarks(), *index.sessions(), *index.turns("a"), *index.mentions("a")]
        assert (find(index, "fox"), index.frequencies(["fox"])) == ([], (0, {"fox": 0}))

    def test_turns_are_numbered_and_kept_exactly(self, index: Index, open_index: Opener) -> None:
        long = Redacted(AWKWARD_TEXT * 2000)
        result = new_turn(long, 1, "tool_result", "tool", tool_name="Bash", failed=True)
        assert add(index, "a", new_turn("fox", 5), result) == 2, "return how many were new"
        add(index, "b", new_turn("owl"))
        add(index, "a", new_turn("elk"))
        reader = open_index()
        assert [(turn.ordinal, turn.text[:3]) for turn in reader.turns("a")] == [
            *enumerate(["fox", "Caf", "elk"])
        ], "evidence cites ordinals: count from 0 in each session, in order of arrival"
        expected = Turn("a", 1, "tool_result", "tool", at(1), long, "Bash", failed=True)
        assert list(reader.turns("a", 1, 2)) == [expected], "`stop` is exclusive"

    def test_around_gives_the_nearest_conversation(self, index: Index) -> None:
        add(index, "origin", new_turn("copy"))
        tool, aside = (
            new_turn("out", 0, "tool_result", "tool"),
            new_turn("tip", 0, "user", "system"),
        )
        said = [new_turn("fox"), tool, new_turn("owl", 0, "assistant", "agent"), aside]
        add(
            index,
            "a",
            new_turn("copy"),
            *said,
            *map(new_turn, ["elk", "cat"]),
            forked_from="origin",
        )
        for ordinal, expected in {3: [1, 3, 5], 2: [1, 3], 1: [1, 3]}.items():
            assert [turn.ordinal for turn in index.around("a", ordinal, 1)] == expected, (
                "`reach` counts only original prose: step over tools, system text and copies"
            )

    def test_a_repeat_keeps_its_ordinal_and_takes_the_new_text(self, index: Index) -> None:
        first, second = new_turn("fox", key="1"), new_turn("owl")
        assert add(index, "a", first, second, first) == 2, "one batch may repeat a turn"
        assert add(index, "a", second, new_turn("elk", key="1")) == 0, "repeats are not new"
        assert texts(index, "a") == ["elk", "owl"], "a better redactor must replace old text"
        assert (find(index, "fox"), find(index, "elk")) == ([], ["a:0"]), "search follows suit"

    @pytest.mark.parametrize("order", [("origin", "fork"), ("fork", "origin")], ids="-".join)
    def test_a_forks_copies_are_marked(self, index: Index, order: tuple[str, str]) -> None:
        shared = new_turn("fox", mentions=(_EDIT,))
        for id in order:
            forked_from = "origin" if id == "fork" else None
            add(index, id, shared, new_turn(f"owl {id}", 9), forked_from=forked_from)
        copied = {id: [turn.copied for turn in index.turns(id)] for id in order}
        assert copied == {"origin": [False, False], "fork": [True, False]}, (
            "a copy is not new evidence, whichever session is read first"
        )
        assert find(index, "fox") == ["origin:0"], "only originals are searched"
        assert not list(index.mentions("fork")) and list(index.mentions("origin")) == [(0, _EDIT)]
        fork = stored(index, "fork")
        assert (fork.task, fork.started, fork.turns) == ("owl fork", at(9), 2), (
            "copies count in `turns`, but give neither the task nor the times"
        )

    def test_a_session_is_summed_up_and_keeps_its_fields(self, index: Index) -> None:
        fields: dict[str, Any] = {"cwd": "/shop/api", "project": "/shop", "branch": "main"}
        fields |= {"parent": "p", "forked_from": "f", "input_tokens": 7, "output_tokens": 3}
        opening = [new_turn("Hello", 1, "assistant", "agent"), new_turn("Fix refunds", 2)]
        add(index, "a", *opening, title="Old", **fields)
        add(index, "a", new_turn("Thanks", 3), title="New")
        found = stored(index, "a")
        assert {name: getattr(found, name) for name in fields} == fields, "empty keeps the old"
        assert (found.title, found.task, found.turns) == ("New", "Fix refunds", 3)
        assert (found.started, found.ended) == (at(1), at(3))

    def test_sessions_are_listed_by_prefix_and_revision(self, index: Index) -> None:
        for minute, id in enumerate(["a_1", "ab2", "b"]):
            add(index, id, new_turn(id, minute))
        assert [s.id for s in index.sessions()] == ["b", "ab2", "a_1"], "newest first"
        assert [s.id for s in index.sessions(prefix="a_")] == ["a_1"], "a prefix is no pattern"
        seen = max(session.revision for session in index.sessions())
        add(index, "a_1", new_turn("fox"))
        assert [s.id for s in index.sessions(after_revision=seen)] == ["a_1"], (
            "hippo finds what changed by revision: raise it above all others on each change"
        )

    def test_bookmarks_are_replaced_and_need_no_session(self, index: Index) -> None:
        last = Bookmark("quill:/a#", "2", {"cursor": {"offset": 2**40, "ids": ["é", None]}})
        with index.writer(wait=30) as writer:
            assert writer.append(Bookmark(last.key, "1"), None, []) == 0
            writer.append(last, None, [])
        assert dict(index.bookmarks()) == {last.key: last} and not index.sessions()

    def test_a_failed_append_stores_nothing(self, index: Index) -> None:
        unstorable: Any = object()
        with suppress(Exception), index.writer(wait=30) as writer:
            bookmark = Bookmark("a", "1", {"cursor": unstorable})
            writer.append(bookmark, Session("a", "quill"), [new_turn("fox")])
        with suppress(Exception):
            add(index, "a", new_turn("fox"), unstorable)
        add(index, "b", new_turn("owl"))
        assert (list(index.bookmarks()), texts(index, "a"), find(index, "fox")) == (
            ["b"],
            [],
            [],
        ), "a bookmark without its turns loses them for good: use one transaction"

    def test_forgetting_is_for_good(self, index: Index, open_index: Opener) -> None:
        add(index, "a", new_turn("fox", mentions=(_EDIT,)))
        add(index, "b", new_turn("fox owl"))
        with index.writer(wait=30) as writer:
            writer.forget("a")
        later = open_index()
        assert add(later, "a", new_turn("fox"), new_turn("elk")) == 0, (
            "the transcript is still there, and the next ingest offers it again"
        )
        assert (later.session("a"), texts(later, "a"), list(later.mentions("a"))) == (None, [], [])
        assert (find(index, "fox"), index.frequencies(["fox"])) == (["b:0"], (1, {"fox": 1}))

    def test_search_weighs_requires_and_limits(self, index: Index) -> None:
        add(index, "a", *map(new_turn, ["fox cat", "owl cat", "fox owl", "elk cat"]))
        assert find(index, {"fox": 1, "owl": 5}) == ["a:2", "a:1", "a:0"], "weightiest first"
        assert find(index, {"fox": 5, "owl": 1}, limit=2) == ["a:2", "a:0"], "cut after ordering"
        assert find(index, {"fox": 1, "owl": 1}, require=["fox", "owl"]) == ["a:2"]

    def test_search_tells_prose_from_tools_and_skips_system_text(self, index: Index) -> None:
        said = [new_turn("fox fox 支払い"), new_turn("fox owl", 0, "tool_result", "tool")]
        add(index, "a", *said, new_turn("fox elk", 0, "user", "system", mentions=(_EDIT,)))
        assert (find(index, "fox"), find(index, "fox", prose=False)) == (["a:0"], ["a:1"])
        assert find(index, "支払") == ["a:0"], "index the given terms: do not split them again"
        assert index.frequencies(["fox", "elk"]) == (2, {"fox": 2, "elk": 0}), (
            "hippo ranks by these: count searchable turns, not occurrences"
        )
        assert not list(index.mentions("a")), "system text is never evidence"

    def test_search_keeps_to_its_scope(self, index: Index) -> None:
        add(index, "a", new_turn("fox fox fox", 0), project="/shop")
        add(index, "b", new_turn("fox owl elk", 5), project="/shop/old", agent="other")
        lesson = "apply the scope exactly, and before the limit"
        assert find(index, "fox", project="/shop") == ["a:0"], lesson
        assert find(index, "fox", until=at(4)) == ["a:0"], lesson
        scopes: list[dict[str, Any]] = [{"project": "/shop/old"}, {"agent": "other"}]
        for scope in [*scopes, {"since": at(5)}, {"not_session": "a"}]:
            assert find(index, "fox", limit=1, **scope) == ["b:0"], lesson
        assert find(index, "fox", project="/shop", agent="other") == [], lesson

    def test_a_session_moves_to_another_project(self, index: Index) -> None:
        add(index, "a", new_turn("fox", 0), project="/shop")
        add(index, "b", new_turn("fox owl", 1), project="/shop")
        turns, latest = list(index.turns("a")), max(s.revision for s in index.sessions())
        with index.writer(wait=30) as writer:
            if not hasattr(writer, "move"):
                pytest.skip("without `move`, history does not follow a repository that moves")
            writer.move("a", "/store")
            writer.move("unknown", "/store")
        assert {s.id: s.project for s in index.sessions()} == {"a": "/store", "b": "/shop"}
        assert "a" in [s.id for s in index.sessions(after_revision=latest)], "it is a change"
        assert list(index.turns("a")) == turns, "a receipt may cite them"
        add(index, "a", new_turn("fox elk", 2), project="/shop")
        assert sorted(find(index, "fox", project="/store")) == ["a:0", "a:1"], "it stays moved"
        assert find(index, "fox", project="/shop") == ["b:0"], "search by today's project"

    def test_scrubbed_text_goes_and_stays_out(self, index: Index) -> None:
        def scrub() -> set[str]:
            with index.writer(wait=30) as writer:
                return set(writer.scrub(lambda text: text.replace("k9x7", "[redacted]")))

        told = new_turn("fox k9x7 owl", slot=1, mentions=(Mention("link", "k9x7"),))
        turns = [told, new_turn("k9x7 " * 99, 1, "user", "system"), new_turn("elk", 2)]
        cleaned = ["fox [redacted] owl", "[redacted] " * 99, "elk"]
        add(index, "a", *turns, title="On k9x7")
        add(index, "b", new_turn("bee"))
        revision = stored(index, "b").revision
        assert scrub() == {"a"}
        assert stored(index, "a").revision > revision, "records and vectors follow the revision"
        assert add(index, "a", *turns, title="On k9x7") == 0, "know a scrubbed turn by its slot"
        add(index, "fork", *turns, title="On k9x7", forked_from="a")
        session = stored(index, "a")
        assert (session.title, session.task) == ("On [redacted]", cleaned[0])
        assert texts(index, "a") == texts(index, "fork") == cleaned
        assert "k9x7" not in (stored(index, "fork").title or "")
        assert list(index.mentions("a")) == [(0, Mention("link", "[redacted]"))]
        assert (find(index, "k9x7"), find(index, "fox"), scrub()) == ([], ["a:0"], set())

        add(index, "c", new_turn("yak", slot=1))
        add(index, "d", new_turn("gnu")._replace(identity=told.identity))
        assert find(index, "yak") == ["c:0"], "a stranger may share the slot"
        assert find(index, "gnu") == ["d:0"], "the old identity is a hash of the text: drop it"

    def test_an_export_can_be_appended_without_loss(self, index: Index) -> None:
        turns = [
            new_turn("fox\0", mentions=(_EDIT,)),
            new_turn("owl [redacted]", slot=7)._replace(scrubbed=True),
            new_turn("elk")._replace(copied=True, terms=""),
        ]
        with index.writer(wait=30) as writer:
            writer.append(None, Session("a", "quill", title="Old", scrubbed=True), turns)
            writer.forget("b")
        assert list(index.export("a")) == turns, "`hippo storage copy` relies on every field"
        assert (set(index.forgotten()), dict(index.bookmarks())) == ({"b"}, {})
        assert add(index, "a", new_turn("owl k9x7", slot=7), title="k9x7") == 0
        assert (stored(index, "a").title, find(index, "elk")) == ("Old", [])

    def test_rebuilding_changes_no_answer(self, index: Index) -> None:
        add(index, "a", new_turn("fox"), new_turn("fox owl", 0, "user", "system"))
        with index.writer(wait=30) as writer:
            writer.rebuild()
        assert (find(index, "fox", agent="quill"), index.check()) == (["a:0"], None)

    def test_reading_goes_on_beside_a_writer(self, index: Index, open_index: Opener) -> None:
        add(index, "a", new_turn("fox"))
        reader = open_index()
        with ThreadPoolExecutor(1) as pool, index.writer(wait=30) as writer:
            writer.append(Bookmark("b", "1"), Session("b", "quill"), [new_turn("owl")])
            reading = pool.submit(lambda: (find(reader, "fox"), texts(reader, "a")))
            assert wait([reading], 20).done, "agents' hooks read during an ingest and cannot wait"
            assert reading.result() == (["a:0"], ["fox"])
        assert find(reader, "owl") == ["b:0"], "a server keeps its index open: show it new turns"

    def test_a_second_writer_is_busy(self, index: Index, open_index: Opener) -> None:
        def write() -> None:
            with open_index().writer(wait=0):
                pass

        lesson = "two ingests must not number the same session's turns"
        with ThreadPoolExecutor(1) as pool, index.writer(wait=30), raising(BusyError, lesson):
            pool.submit(write).result(20)
        write()

    @pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
    def test_the_next_writer_recovers_from_a_death(self, open_index: Opener) -> None:
        def die() -> None:
            with open_index().writer(wait=30) as writer:
                writer.append(Bookmark("a", "1"), Session("a", "quill"), [new_turn("fox")])
                os._exit(0)

        process = get_context("fork").Process(target=die, daemon=True)
        process.start()
        process.join(60)
        assert process.exitcode == 0, "`open_index` must work in a forked process"
        index = open_index()
        add(index, "b", new_turn("owl"))
        kept = (["fox"], ["a:0"]) if "a" in index.bookmarks() else ([], [])
        assert (texts(index, "a"), find(index, "fox"), index.check()) == (*kept, None), (
            "hippo does not read again what is bookmarked: make it searchable"
        )
