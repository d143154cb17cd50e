"""What the contracts share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pytest

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.plugins import ProviderKind, settings_errors

AWKWARD_TEXT = 'Café "naïve" 支払い 🦛 $HOME `id` {braces} %s \\n <b>&amp;\n\tit\'s indented'
_KEPT_VARIABLES = ("PATH", "LANG", "PYTEST_CURRENT_TEST")


class Contract:
    @pytest.fixture(autouse=True)
    def scratch_home(self, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
        """Keeps the provider from the developer's own home, keys and settings."""
        home = tmp_path.resolve() / "home"
        home.mkdir(exist_ok=True)
        for name in set(os.environ).difference(_KEPT_VARIABLES):
            monkeypatch.delenv(name)
        monkeypatch.setenv("HOME", str(home))
        monkeypatch.setenv("HIPPO_HOME", str(home / ".hippo"))
        return home


def provided(kind: ProviderKind, name: str, /, *place: Path, **settings: Any) -> Any:
    """An installed provider's object, found by entry point and built from checked settings.

    `place` is the folder that the factory of a store or an index takes.
    """
    provider = Hippo().providers.select(kind, name)
    for error in settings_errors(kind, provider, settings):
        raise HippoError(error)
    return provider.create(settings, *place)


@contextmanager
def raising(kind: type[Exception], lesson: str) -> Iterator[list[Exception]]:
    """Like `pytest.raises`, with a reason. The list holds the error once the block has ended."""
    caught: list[Exception] = []
    try:
        yield caught
    except kind as error:
        caught.append(error)
    except Exception as error:
        raise AssertionError(f"expected {kind.__name__}, got {error!r}: {lesson}") from error
    else:
        raise AssertionError(f"expected {kind.__name__}, got no error: {lesson}")
