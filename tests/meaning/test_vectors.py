"""The cache of vectors follows history and notes."""

import sqlite3
from contextlib import closing

import pytest

from hippo_core.app import Hippo
from hippo_core.history import ingest
from hippo_meaning.encoder import Encoder
from hippo_meaning.vectors import digest
from hippo_recall.catching_up import embed_what_is_new
from hippo_recall.recall import recall
from support.stored_bytes import everything_in


def catch_up(full=False, progress=lambda *_: None):
    app = Hippo()
    ingest(app, full=full, progress=progress)
    embed_what_is_new(app, progress)


@pytest.fixture
def seen(monkeypatch):
    """Every text that the model embeds in this process."""
    texts, embed = [], Encoder.embed
    monkeypatch.setattr(
        Encoder, "embed", lambda self, text: texts.append(text) or embed(self, text)
    )
    return texts


def cache(machine):
    [file] = (machine.hippo_home / "meaning").glob("vectors-1-*.sqlite")
    return file


def test_only_new_redacted_prose_is_embedded_and_an_interruption_loses_nothing(embedded, seen):
    embedded.write("notes/People.md", "# People\n\nAsk ada@corp-mail.org first.\n")
    session = embedded.transcript("new").human("Write to ada@corp-mail.org").agent("It is sent.")
    session.human("a reminder", isMeta=True).agent("Let me look.")
    session.tool("Bash", {"command": "ls"}, "a listing")

    def interrupt(work, done, total):
        if work == "Embedding turns":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        catch_up(progress=interrupt)
    assert seen == ["People\nAsk [redacted:email] first.", "Write to [redacted:email]"]
    session.human("Thank you")
    catch_up()
    catch_up(full=True)
    assert seen[2:] == ["It is sent.", "Thank you"]


def test_code_logs_and_tables_are_left_out_of_what_is_embedded(embedded, seen):
    answer = (
        "## The **cause**\r\nThe pool was too small for `drain_all()`.\r\n"
        "```python\r\nif pool is empty: wait for it\r\n```\r\n| size | is the limit |\r\n"
        "2026-03-14 09:00:01 worker gave up waiting\r\nsrc/pool.py:12:size=4\r\n连接池太小了。"
    )
    session = embedded.transcript("new").human('{"pool": "is full"}').agent(answer)
    session.human("Again").agent(answer)
    catch_up()
    assert seen == ["The cause The pool was too small for drain_all() . 连接池太小了。", "Again"]


def test_a_handoffs_vector_goes_with_its_session(embedded):
    handoff = "Our terrier wrecked the couch."
    embedded.hippo("session", "end", "--session", "pets", "--handoff", "-", stdin=handoff)
    catch_up()
    assert digest(handoff) in everything_in(embedded.hippo_home / "meaning")
    embedded.hippo("forget", "--session", "pets")
    assert digest(handoff) not in everything_in(embedded.hippo_home / "meaning")


def test_a_search_embeds_a_bounded_amount_and_passes_a_writer(embedded, seen):
    for number in range(45):
        embedded.write(f"notes/Z{number}.md", f"# Z{number}\n\n{'Internationalisation. ' * 36}\n")
    warnings = []
    with closing(sqlite3.connect(cache(embedded))) as writer:
        writer.execute("BEGIN IMMEDIATE")
        [hit] = recall(Hippo(warn=warnings.append), "dog destroyed furniture").hits
    assert hit.turn.session == "pets"
    assert 0 < len(seen) < 45
    assert warnings == ["some notes or memories are not embedded yet; run `hippo ingest`"]


def test_forgetting_erases_vectors_even_with_the_setting_off(embedded):
    with closing(sqlite3.connect(cache(embedded))) as database:
        [(vector,)] = database.execute("SELECT vector FROM turns WHERE session = 'pets'")
    assert vector in cache(embedded).read_bytes()
    embedded.hippo("config", "unset", "embedding_model")
    embedded.hippo("forget", "--session", "pets")
    assert not any(vector in file.read_bytes() for file in cache(embedded).parent.iterdir())


def test_a_damaged_cache_names_its_cure(embedded):
    cache(embedded).write_bytes(b"damaged" * 1000)
    ran = embedded.hippo("recall", "puppy")
    assert "session pets" in ran.stdout
    assert "delete it and run `hippo ingest`" in ran.stderr
    embedded.hippo("forget", "--session", "auth")
    assert not list((embedded.hippo_home / "meaning").iterdir())
    catch_up()
    assert recall(Hippo(), "dog destroyed furniture").hits
