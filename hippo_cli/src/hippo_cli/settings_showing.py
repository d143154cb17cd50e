"""Providers' settings in a form that is safe to print."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.plugins import KIND_NAMES, ProviderKind, settings_errors
from hippo_core.redaction import redact
from hippo_core.settings import BACKEND_KEY, PROVIDER_TABLES

_WITHHELD = "[not shown: see `hippo doctor`]"
_PATH_TOKEN = re.compile(r"(?<=[^/]/)[^/]{20,}")


def provider_settings(app: Hippo) -> Iterator[tuple[str, Any]]:
    """Each dotted key and its value. Text that no provider accepts may be a misplaced key."""
    for kind in KIND_NAMES:
        for name, table in app.config.providers[kind].items():
            for key, value in table.items():
                is_safe = isinstance(value, int | float) or _is_accepted(app, kind, name, key)
                shown = _masked(value) if is_safe else _WITHHELD
                yield f"{PROVIDER_TABLES[kind]}.{name}.{key}", shown


def _is_accepted(app: Hippo, kind: ProviderKind, name: str, key: str) -> bool:
    with suppress(HippoError):
        provider, values = app.providers.configured(kind, name, app.config.providers[kind])
        errors = settings_errors(name, provider, {key: values[key]} if key in values else {})
        return all("is a required property" in error for error in errors)
    return key == BACKEND_KEY


def _masked(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    # Some gateways take their key as a part of the path.
    is_address = value.startswith(("http://", "https://"))
    return redact(_PATH_TOKEN.sub("[redacted:key]", value) if is_address else value)
