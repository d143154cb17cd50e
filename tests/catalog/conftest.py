import pytest

from support.memory_root import MemoryRoot


@pytest.fixture
def mem(machine):
    return MemoryRoot(machine)
