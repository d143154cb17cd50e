"""A store that only pretends to write, so that a dry run is the real run in every other way."""

from hippo_core.storage import Store


class DryRunStore:
    def __init__(self, real: Store) -> None:
        self._real = real
        self._written: dict[str, bytes | None] = {}

    def read(self, path: str) -> bytes | None:
        return self._written[path] if path in self._written else self._real.read(path)

    def write(self, path: str, data: bytes) -> None:
        self._written[path] = data

    def delete(self, path: str) -> None:
        self._written[path] = None

    def exists(self, path: str) -> bool:
        return self._written[path] is not None if path in self._written else self._real.exists(path)

    def walk(self, folder: str) -> list[str]:
        prefix = "" if folder == "." else f"{folder}/"
        added = (
            p for p in self._written if p.startswith(prefix) and "/." not in f"/{p[len(prefix) :]}"
        )
        paths = {*self._real.walk(folder), *added}
        return sorted(path for path in paths if self._written.get(path, b"") is not None)
