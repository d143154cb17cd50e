import pytest

from support.dreaming import script
from support.packs import APPROVES, copy_source


@pytest.fixture
def source(machine):
    """A folder that holds decision-log."""
    return copy_source(machine)


@pytest.fixture
def model(shop):
    return script(shop, APPROVES)


@pytest.fixture
def added(shop, source, model):
    """The workspace's copy of `source`."""
    shop.hippo("add", source)
    return shop.project / ".hippo/packs/decision-log"
