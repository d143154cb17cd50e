"""A vault's entities and disputes, read through a store."""

import posixpath
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import count

from hippo_core.errors import HippoError
from hippo_core.notes import Note, decode_note
from hippo_core.storage import Store
from hippo_core.terms import fold
from hippo_core.workspace import Workspace
from hippo_facts.config import VaultConfig, read_config
from hippo_facts.disputes import Dispute, new_dispute, parse_dispute
from hippo_facts.entity import Entity, parse_entity
from hippo_facts.names import comparable, unlinked, words
from hippo_facts.precedence import Rank

Warn = Callable[[str], None]
_MAX_FILE_NAME_BYTES = 240


class AmbiguousNameError(HippoError):
    """Several entities answer to the name."""


def open_vault(workspace: Workspace, warn: Warn = lambda message: None) -> "Vault | None":
    """None if the workspace keeps no facts. `warn` hears of each note that is passed over."""
    config = read_config(workspace.store, workspace.settings.notes_dir)
    return Vault(workspace, config, warn) if config else None


def require_vault(workspace: Workspace, warn: Warn = lambda message: None) -> "Vault":
    if vault := open_vault(workspace, warn):
        return vault
    raise HippoError("this workspace keeps no facts yet; run `hippo facts init`")


class Vault:
    """Reads notes afresh, but lists their names once: open it anew for each run."""

    def __init__(self, workspace: Workspace, config: VaultConfig, warn: Warn) -> None:
        self.workspace, self.config, self.warn = workspace, config, warn
        self.store: Store = workspace.store
        self._written: set[str] = set()

    def find(self, name: str) -> Entity | None:
        """By slug, id, then title or alias. An ambiguous name or a bad note raises `HippoError`."""
        name = unlinked(name)
        if not words(name):
            return None
        slug = "-".join(words(name))
        for stem in dict.fromkeys((name, slug)):
            if _is_file_name(stem):
                paths = (f"{kind.folder}/{stem}.md" for kind in self.config.types.values())
                if found := [each for path in dict.fromkeys(paths) if (each := self.at(path))]:
                    return _only(name, found)
        longest = max(words(name), key=len)
        likely = {path for path, head in self._heads.items() if longest in head} | self._written
        for path in sorted(likely):
            if path == self.config.path(f"{name.removesuffix('.md')}.md") or path == name:
                return self.at(path)
        return named(name, list(self._readable(sorted(likely))))

    def at(self, path: str) -> Entity | None:
        """The entity at a workspace path. A bad note raises `HippoError`."""
        note = self.note(path) if self.type_at(path) else None
        return self.parse(note) if note else None

    def note(self, path: str) -> Note | None:
        data = self.store.read(path)
        return None if data is None else decode_note(path, data)

    def parse(self, note: Note) -> Entity:
        return parse_entity(note, self.type_at(note.path) or "")

    def type_at(self, path: str) -> str | None:
        """The type in whose folder the note lies."""
        folders = self.config.types.items()
        kinds = (name for name, kind in folders if path.startswith(f"{kind.folder}/"))
        return next(kinds, None) if path.lower().endswith(".md") else None

    def paths(self) -> list[str]:
        """Of every entity note."""
        return sorted(set(self._walk()))

    def _walk(self) -> Iterator[str]:
        for folder in {kind.folder for kind in self.config.types.values()}:
            yield from (path for path in self.store.walk(folder) if path.lower().endswith(".md"))

    def entities(self) -> Iterator[Entity]:
        """All that can be read, with a warning for each of the rest."""
        return self._readable(self.paths())

    def add_written(self, paths: Iterable[str]) -> None:
        """Take notice of notes written since the vault was opened."""
        self._written.update(filter(self.type_at, paths))

    def party(self, agent: str) -> Entity | None:
        """The agent's own note, by its exact id."""
        kind = self.config.types.get("party")
        folder = kind.folder if kind else self.config.path("party")
        note = self.note(f"{folder}/{agent}.md") if _is_file_name(agent) else None
        return parse_entity(note, "party") if note else None

    def rank(self, reporter: str | None, entity: Entity) -> Rank:
        if reporter is None or self.config.is_human(reporter):
            return Rank.HUMAN
        party = self.party(reporter)
        granted = {comparable(each.removeprefix("#")) for each in party.authority} if party else ()
        covered = any(comparable(each) in granted for each in (entity.type, *entity.tags))
        return Rank.AUTHORITY if covered else Rank.AGENT

    def is_secret_field(self, entity: Entity, field: str) -> bool:
        """Whether the type lists the field as secret, or it already holds a secret."""
        kind = self.config.types.get(entity.type)
        stored = entity.facts.get(entity.field(field) or "")
        listed = kind is not None and words(field) in map(words, kind.secret_fields)
        return listed or bool(stored and stored.is_secret)

    def disputes(self, *, settled: bool = False) -> Iterator[Dispute]:
        """The open ones, or else the `settled` ones."""
        for path in self.store.walk(self.config.disputes):
            try:
                is_dispute = posixpath.basename(path).startswith("dispute-") and path[-3:] == ".md"
                note = self.note(path) if is_dispute else None
                if note and (dispute := parse_dispute(note)).is_open != settled:
                    yield dispute
            except HippoError as error:
                self.warn(str(error))

    def dispute(
        self, entity: Entity, field: str, read: Callable[[str], Note | None] | None = None
    ) -> Dispute:
        """The field's dispute. Where there is none, a blank one that is not open."""
        name = "-".join(["dispute", *words(entity.slug), *words(field)])
        # The names of two disputes can coincide: `a-b` with `c`, and `a` with `b_c`.
        for number in count(1):
            stem = f"{name}-{number}" if number > 1 else name
            path = f"{self.config.disputes}/{stem}.md"
            note = (read or self.note)(path)
            found = parse_dispute(note) if note else new_dispute(path, entity.slug, field)
            if (words(found.entity), words(found.field)) == (words(entity.slug), words(field)):
                break
        return found

    @cached_property
    def _heads(self) -> dict[str, str]:
        """What may name each entity. Searching this text spares parsing every note."""
        heads = {}
        # A store reads faster just after its walk, so this goes folder by folder.
        for path in self._walk():
            text = (self.store.read(path) or b"").decode(errors="replace")
            heads[path] = fold(f"{path}\n{text}").casefold()
        return heads

    def _readable(self, paths: Iterable[str]) -> Iterator[Entity]:
        for path in paths:
            try:
                if entity := self.at(path):
                    yield entity
            except HippoError as error:
                self.warn(str(error))


def named(name: str, entities: list[Entity]) -> Entity | None:
    """The one of these that answers to the name."""
    wanted = comparable(name)
    found = (
        [each for each in entities if words(each.slug) == words(name)]
        or [each for each in entities if each.id == name]
        or [each for each in entities if wanted in map(comparable, (each.title, *each.aliases))]
    )
    return _only(name, found) if found else None


def _only(name: str, found: list[Entity]) -> Entity:
    if found[1:]:
        paths = ", ".join(entity.path for entity in found[:5])
        raise AmbiguousNameError(f"{name!r} could be any of {paths}; give one of these paths")
    return found[0]


def _is_file_name(name: str) -> bool:
    plain = name.isprintable() and not {"/", "\\"} & set(name) and name[:1] not in ("", ".")
    return plain and len(name.encode()) <= _MAX_FILE_NAME_BYTES
