import pytest


@pytest.fixture
def log(machine):
    return machine.transcript("s1")
