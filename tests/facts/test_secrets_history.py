import sqlite3
from contextlib import closing

import pytest

from hippo_core.app import Hippo
from support.databases import stored_turns
from support.embedding import model_folder

VALUE = "QZ7741902"


@pytest.fixture
def keyed(shop):
    shop.hippo("secrets", "keygen")
    return shop


def seal(machine):
    machine.hippo("secrets", "set", "passport", "number", stdin=VALUE)


def holders(machine):
    """The files and sessions that have even the value's start."""
    files = [*machine.hippo_home.rglob("*"), *machine.project.rglob("*")]
    texts = {file.name: file.read_bytes() for file in files if file.is_file()}
    index = Hippo().index
    texts |= {s.id: repr(list(index.turns(s.id))).encode() for s in index.sessions()}
    forms = (b"qz7741", b"qz 774", b"qz-774")
    return [name for name, data in texts.items() if any(form in data.lower() for form in forms)]


def rows(file, sql):
    with closing(sqlite3.connect(file)) as db:
        return db.execute(sql).fetchall()


def test_a_sealed_value_leaves_history_and_stays_out(keyed):
    chat = keyed.transcript("a").human("x " * 146 + VALUE + " is my passport")
    chat.raw(b'{"type": "ai-title", "aiTitle": "Passport qz-7741902", "sessionId": "a"}\n')
    chat.read(f"scans/{VALUE}.txt", "a scan").agent("Noted [[QZ 774 1902]]. " + "More. " * 99)
    for number in range(200):
        chat.human(f"filler {number} about walruses")
    chat.agent("y " * 20 + VALUE)
    keyed.hippo("ingest"), keyed.hippo("log")
    keyed.write(".hippo/reports/dream.md", f"It said {VALUE}.")
    keyed.hippo("remember", f"the passport is {VALUE}")
    keyed.transcript("unread").human(f"again {VALUE.lower()}")
    archive = keyed.hippo_home / "history/archive.sqlite"
    [(identity,)] = rows(archive, "SELECT identity FROM turns WHERE ordinal = 0")
    assert len(holders(keyed)) >= 4

    with closing(sqlite3.connect(archive)) as server:
        server.execute("SELECT count(*) FROM turns").fetchall()  # keeps the log from being removed
        seal(keyed)
        assert holders(keyed) == []
    assert identity.to_bytes(8, signed=True) not in archive.read_bytes()
    before = stored_turns(keyed, "a")
    assert before[0].text.endswith("[redacted] is my passport")

    fork = chat.path.read_bytes().replace(b'"sessionId": "a"', b'"sessionId": "fork"')
    keyed.transcript("fork").raw(fork).human("something new")
    keyed.hippo("ingest", "--full")
    assert (holders(keyed), stored_turns(keyed, "a")) == ([], before)
    assert [turn.copied for turn in stored_turns(keyed, "fork")] == [True] * len(before) + [False]
    assert "walruses" in keyed.hippo("recall", "walruses").stdout


def test_nothing_is_rebuilt_for_a_value_that_is_nowhere_or_short(keyed):
    keyed.transcript("a").human("in 2026 we ship")
    keyed.hippo("ingest")
    state = lambda: (sorted(keyed.hippo_home.glob("history/search-*")), Hippo().index.sessions())  # noqa: E731
    before = state()
    seal(keyed)
    assert "not erased" in keyed.hippo("secrets", "set", "card", "pin", stdin="2026").stderr
    assert state() == before
    keyed.transcript("b").human("The card has the PIN 7731.\nThe server listens on 7731.")
    keyed.hippo("secrets", "set", "card", "pin", stdin="7731")
    [turn] = stored_turns(keyed, "b")
    assert turn.text == "The card has the PIN [redacted].\nThe server listens on 7731."


def test_vectors_of_scrubbed_turns_go(keyed):
    keyed.hippo("config", "set", "embedding_model", model_folder())
    keyed.transcript("a").human(f"my passport is {VALUE}")
    keyed.hippo("ingest")
    [file] = keyed.hippo_home.glob("meaning/vectors-*.sqlite")
    [derived] = rows(file, "SELECT digest, vector FROM turns")
    seal(keyed)
    left = b"".join(part.read_bytes() for part in file.parent.glob("vectors-*"))
    assert not any(part[:64] in left for part in derived)


def test_calls_that_handle_a_secret_never_enter_history(keyed):
    chat = keyed.transcript("a").human("store it")
    for command in (
        f"hippo remember --secret 'passport {VALUE}'",
        f'cd x && .venv/bin/hippo -w . remember "line\n{VALUE}; more" --secret',
        f"printf {VALUE} | hippo secrets set passport number",
        "echo $(hippo secrets show passport)",
    ):
        chat.tool("Bash", {"command": command}, f"number: {VALUE}")
    chat.tool("mcp__hippo__remember", {"text": VALUE, "secret": True}, VALUE)
    episode = {"file_path": "/v/inbox/bot/a.md", "content": f"---\nsecret: true\n---\n{VALUE}"}
    chat.tool("Write", episode, VALUE)
    chat.tool("Bash", {"command": "hippo remember 'no secret here'"}, "Remembered")
    keyed.hippo("ingest")
    assert holders(keyed) == []
    assert "no secret here" in stored_turns(keyed, "a")[-2].text
