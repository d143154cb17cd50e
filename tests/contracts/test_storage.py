import pytest

from hippo_core.storage import Mention
from hippo_core.testing.contracts import IndexContract, StoreContract, provided
from hippo_core.testing.contracts.index_samples import add, new_turn, stored, texts


class SharedRules:
    """What `hippo_core.indexing` adds to the contract."""

    def test_the_task_and_mentions_follow_a_second_reading(self, index):
        add(index, "a", new_turn("Use k9x7", key="1", mentions=(Mention("link", "k9x7"),)))
        add(index, "a", new_turn("Use [redacted]", key="1"))
        assert (stored(index, "a").task, list(index.mentions("a"))) == ("Use [redacted]", [])

    def test_a_copy_is_still_known_after_only_a_mention_was_scrubbed(self, index):
        turn = new_turn("fox", mentions=(Mention("edit", "/k9x7"),))
        add(index, "a", turn)
        add(index, "fork", turn, forked_from="a")
        with index.writer(wait=30) as writer:
            writer.scrub(lambda text: text.replace("k9x7", "[redacted]"))
        assert add(index, "fork", turn, forked_from="a") == 0
        assert texts(index, "fork") == ["fox"]


class TestLocalStore(StoreContract):
    name = "local"

    @pytest.fixture
    def store(self, folder):
        return provided("stores", self.name, folder)


class TestLocalIndex(IndexContract, SharedRules):
    name = "local"

    @pytest.fixture
    def open_index(self, machine):
        return lambda: provided("indexes", self.name, machine.hippo_home)


class TestPostgresIndex(IndexContract, SharedRules):
    name = "postgres"

    @pytest.fixture
    def open_index(self, machine, database, scratch_home, monkeypatch):
        monkeypatch.setenv("HIPPO_POSTGRES_DSN", database.dsn("dev"))
        return lambda: provided("indexes", self.name, machine.hippo_home)
