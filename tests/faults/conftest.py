import os

import pytest

# Read on import, because each test clears the environment.
_SOAK_SECONDS = int(os.environ.get("HIPPO_SOAK_SECONDS", 0))


@pytest.fixture
def soak():
    """For how many seconds `make soak` runs everything at once; 0 in `make test`."""
    return _SOAK_SECONDS
