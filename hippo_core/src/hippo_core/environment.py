"""Runs a block as another machine or a scheduler would see the world."""

import os
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager


@contextmanager
def only_variables(variables: Mapping[str, str]) -> Iterator[None]:
    """Give this process that environment, time zone included, for the block."""
    before = dict(os.environ)
    _become(variables)
    try:
        yield
    finally:
        _become(before)


def _become(variables: Mapping[str, str]) -> None:
    os.environ.clear()
    os.environ.update(variables)
    if sys.platform != "win32":
        time.tzset()
