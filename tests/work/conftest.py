import pytest

from support.working import begin


@pytest.fixture
def repo(machine):
    return begin(machine)
