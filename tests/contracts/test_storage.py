import pytest

from hippo_core.testing.contracts import IndexContract, StoreContract, provided


class TestLocalStore(StoreContract):
    name = "local"

    @pytest.fixture
    def store(self, folder):
        return provided("stores", self.name, folder)


class TestLocalIndex(IndexContract):
    name = "local"

    @pytest.fixture
    def open_index(self, machine):
        return lambda: provided("indexes", self.name, machine.hippo_home)


class TestPostgresIndex(IndexContract):
    name = "postgres"

    @pytest.fixture
    def open_index(self, machine, database, scratch_home, monkeypatch):
        monkeypatch.setenv("HIPPO_POSTGRES_DSN", database.dsn("dev"))
        return lambda: provided("indexes", self.name, machine.hippo_home)
