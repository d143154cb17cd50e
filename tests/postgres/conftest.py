import pytest

from support.machine import Machine
from support.postgres import VARIABLE


@pytest.fixture
def member(tmp_path, database):
    """Makes a machine with its own checkout of the shop, which it shares unless told not to."""

    def make(role, name=None, *, shares=True):
        machine = Machine(tmp_path / (name or role))
        machine.env |= {VARIABLE: database.dsn(role), "USER": role}
        machine.hippo_home.mkdir()
        (machine.hippo_home / "config.toml").write_text('index = "postgres"\n')
        if shares:
            machine.hippo("postgres", "share", "--name", "shop")
        return machine

    return make
