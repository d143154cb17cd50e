from concurrent.futures import ThreadPoolExecutor

import pytest

from hippo_core.storage import Session
from hippo_core.testing.contracts import provided
from hippo_core.testing.contracts.index_samples import add, find, new_turn, texts
from hippo_postgres import searching
from hippo_postgres.machine import Machine
from hippo_postgres.tables import PostgresTables
from support.postgres import VARIABLE


@pytest.fixture
def index_on(database, tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, database.dsn("dev"))
    return lambda machine: provided("indexes", "postgres", tmp_path / str(machine))


def test_four_writers_lose_nothing(index_on):
    def write(number):
        with index_on(number).writer(wait=0) as writer:
            for batch in range(10):
                own = [new_turn(f"fox {number} {batch} {at}") for at in range(20)]
                writer.append(None, Session(f"own{number}", "quill"), own)
                common = [new_turn(f"owl {batch}"), new_turn(f"owl {batch} {number}")]
                writer.append(None, Session("common", "quill"), common)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))
    index = index_on("reader")
    assert index.frequencies(["fox", "owl"]) == (850, {"fox": 800, "owl": 50})
    assert [turn.ordinal for turn in index.turns("common")] == list(range(50))
    assert len(set(texts(index, "common"))) == 50 and index.bookmarks() == {}


def test_a_late_commit_blocks_nobody_and_is_not_skipped(index_on, tmp_path):
    index = index_on("quick")
    with index_on("slow").server.transaction() as db:
        PostgresTables(db, Machine(tmp_path)).append(Session("early", "quill"), [new_turn("fox")])
        add(index, "later", new_turn("fox owl"))
        [seen] = index.sessions()
    assert "early" in [session.id for session in index.sessions(after_revision=seen.revision)]


def test_common_words_are_found_where_they_stand_together(index_on, monkeypatch):
    monkeypatch.setattr(searching, "_RARE_ROWS", 5)
    monkeypatch.setattr(searching, "_ROWS_A_GROUP", 10)
    index = index_on("one")
    apart = [new_turn(f"{word} {at}") for word in ("fox", "owl", "elk") for at in range(60)]
    add(index, "a", *apart, new_turn("fox owl elk"), new_turn("yak"))
    found = find(index, {"fox": 1, "owl": 1.1, "elk": 1.2, "yak": 2}, limit=5)
    assert found[:2] == ["a:180", "a:181"] and len(found) == 5


def test_the_longest_turn_fits(index_on):
    index = index_on("one")
    add(
        index,
        "a",
        new_turn("".join(chr(0x20000 + at * at % 40_009 + at // 40_009) for at in range(200_000))),
    )
    assert index.frequencies([])[0] == 1
