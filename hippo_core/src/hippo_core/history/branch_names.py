"""A bookmark remembers its session's branch, which a person named and which may hold anything."""

from collections.abc import Callable, Mapping
from typing import Any


def with_clean_branches(state: Mapping[str, Any], clean: Callable[[str], str]) -> dict[str, Any]:
    """Each text under a key `branch` goes through `clean`, also within the source's cursor."""

    def cleaned(key: str, value: Any) -> Any:
        if isinstance(value, Mapping):
            return with_clean_branches(value, clean)
        return clean(value) if key == "branch" and isinstance(value, str) else value

    return {key: cleaned(key, value) for key, value in state.items()}
