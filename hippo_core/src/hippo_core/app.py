"""One run's view of the machine: its settings, its plugins and what they provide."""

from __future__ import annotations

import os
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

from attrs import evolve

from hippo_core import hookspecs
from hippo_core.errors import HippoError, describe
from hippo_core.files import locked, writing_in
from hippo_core.home import home_folder
from hippo_core.keeping import with_keep
from hippo_core.locating import Locating
from hippo_core.plugins import (
    EntryPoint,
    Plugins,
    ProviderKind,
    Providers,
    installed_entry_points,
    settings_errors,
)
from hippo_core.providers import OnFailure
from hippo_core.settings import (
    NAME,
    PROVIDER_TABLES,
    Config,
    Setting,
    SettingsGroup,
    WorkspaceSettings,
    checking,
    parse_toml,
    read_toml,
)
from hippo_core.settings.toml_files import edit_toml
from hippo_core.workspace import SETTINGS_FILE, Workspace, settings_file

if TYPE_CHECKING:
    from hippo_core.exclusion import Exclusion
    from hippo_core.history import Erasure
    from hippo_core.metering import Meter
    from hippo_core.models import ModelBackend
    from hippo_core.review import Reviewer
    from hippo_core.sources import AgentHooks, SessionSource
    from hippo_core.storage import Index, Store

_Kept = TypeVar("_Kept")
Role = Literal["proposer", "reviewer", "reader"]


class Hippo(Locating):
    """Build one for a run and pass it along. Each part loads when it is first used.

    `warn` receives a line for each thing that went wrong without stopping the work.
    """

    confined = False
    """True for the holder of a key, to whom a plugin shows nothing that spans projects."""

    maintains_workspaces = True
    """False in a run that must find each workspace as it is, and leave it so."""

    def __init__(
        self, workspace: Path | None = None, warn: Callable[[str], None] = lambda message: None
    ) -> None:
        super().__init__(Path(home_folder()), workspace)
        self.config_file = self.home / "config.toml"
        self._warn = warn
        self._warned: set[str] = set()
        self._owners: dict[Path, str] = {}
        self._models: dict[Role, ModelBackend] = {}
        self._kept: dict[type[Any], Any] | None = None
        self._shows_hidden = False

    def next_run(self, warn: Callable[[str], None]) -> Hippo:
        """For a server's next request: reads the settings anew, and keeps what is slow to load."""
        following = self.fresh(warn)
        following._kept = {} if self._kept is None else self._kept
        following._checkouts = self._checkouts
        following.entry_points = self.entry_points
        following.plugins = self.plugins.warning_to(following.warn)
        if "whole_index" in vars(self) and following.config == self.config:
            following.whole_index = self.whole_index
        return following

    def fresh(self, warn: Callable[[str], None]) -> Hippo:
        """A run like this one that has loaded nothing. A subclass returns one of its own kind."""
        return Hippo(self.workspace_option, warn)

    def kept(self, kind: type[_Kept]) -> _Kept | None:
        """The one instance of `kind` that a server keeps between requests; None in a command."""
        if self._kept is None:
            return None
        if kind not in self._kept:
            self._kept[kind] = kind()
        return cast(_Kept, self._kept[kind])

    def hide_folders(self, text: str) -> str:
        """The text as a server may send it: if `confined`, without this machine's folders."""
        return text

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._warn(message)

    @contextmanager
    def as_warning(self) -> Iterator[None]:
        """Let the work go on after a `HippoError` in the block."""
        try:
            yield
        except HippoError as error:
            self.warn(str(error))

    @cached_property
    def entry_points(self) -> list[EntryPoint]:
        return installed_entry_points(self.home)

    @cached_property
    def plugins(self) -> Plugins:
        return Plugins(self.entry_points, self.warn)

    @cached_property
    def providers(self) -> Providers:
        return Providers(self.plugins)

    @cached_property
    def config(self) -> Config:
        config = Config(read_toml(self.config_file), self.config_file)
        for line in self.unknown_keys(config):
            self.warn(line)
        return config

    @cached_property
    def declared_settings(self) -> Mapping[str, Setting[Any]]:
        """Core's and every plugin's, by name."""
        return checking.all_declared(self.plugins.answers(hookspecs.hippo_settings), self.warn)

    def unknown_keys(self, settings: SettingsGroup) -> list[str]:
        """A line for each key that has no effect. A value of the wrong shape raises."""
        return checking.check_file(settings, lambda: self.declared_settings)

    def edit_settings(self, change: Callable[[Any], object], root: Path | None = None) -> None:
        """Have `change` alter the table of `config.toml`, or that of the workspace in `root`."""
        with self.lock("settings"):
            # A person's own config.toml may be a link into their dotfiles; a clone's file may not.
            edit_toml(settings_file(root) if root else self.config_file.resolve(), change)

    @cached_property
    def index(self) -> Index:
        """History, without the sessions that the setting `exclude` hides."""
        if not self.config.exclude:
            return self.whole_index
        from hippo_core.exclusion.visible import VisibleIndex

        return VisibleIndex(
            self.whole_index, lambda: () if self._shows_hidden else self.exclusion.indexed
        )

    @cached_property
    def whole_index(self) -> Index:
        """With the hidden sessions. Show nothing that comes from it."""
        return self.open_index(self.config.index)

    @cached_property
    def exclusion(self) -> Exclusion:
        from hippo_core.exclusion import Exclusion

        return Exclusion(self)

    def excluded_sessions(self) -> Collection[str]:
        """The ids of the sessions that `exclude` covers, whether or not they are indexed."""
        return self.exclusion.sessions if self.config.exclude else ()

    def hidden_sessions(self) -> Collection[str]:
        """Leave what you keep of these out of every answer. None inside `showing_hidden`."""
        return () if self._shows_hidden else self.excluded_sessions()

    @contextmanager
    def showing_hidden(self) -> Iterator[None]:
        """For erasing, which must reach what `exclude` hides."""
        before, self._shows_hidden = self._shows_hidden, True
        try:
            yield
        finally:
            self._shows_hidden = before

    def open_index(self, name: str) -> Index:
        return cast("Index", self._create("indexes", name, self.home))

    def source(self, name: str | None) -> SessionSource:
        return cast("SessionSource", self._create("sources", name))

    def agent_hooks(self, name: str | None) -> AgentHooks | None:
        """The hooks of the source's agent, if it has any."""
        offer = getattr(self.source(name), "agent_hooks", None)
        return cast("AgentHooks", offer()) if offer else None

    def reviewer(self, name: str) -> Reviewer:
        return cast("Reviewer", self._create("reviewers", name))

    @cached_property
    def meter(self) -> Meter:
        from hippo_core.metering import Meter

        return Meter(self)

    def model(self, *, reviewing: bool = False, reading: bool = False) -> ModelBackend:
        """The chosen model. All that it is sent is redacted, and counts towards the caps."""
        role: Role = "reviewer" if reviewing else "reader" if reading else "proposer"
        if role not in self._models:
            self._models[role] = self.meter.around(partial(self._backend, role))
        return self._models[role]

    def dream_models(self) -> list[ModelBackend]:
        """The proposer, the reviewer and the reader, which may all be the same."""
        return [self.model(), self.model(reviewing=True), self.model(reading=True)]

    def unredacted_model(self) -> ModelBackend:
        """Counted like `model`. Only for reading a secret that a person gave hippo to seal."""
        return self.meter.around(partial(self._backend, "proposer"), redacting=False)

    def _backend(self, role: Role) -> ModelBackend:
        config = self.config
        name, command = config.model, config.model_command
        own_name = {"reviewer": config.reviewer_model, "reader": config.reader_model}.get(role)
        own_command = config.reviewer_command_override if role == "reviewer" else None
        if own_name or own_command:
            name, command = own_name, own_command or (command if own_name == "command" else None)
        if command:
            return cast("ModelBackend", self._create("models", "command", command=list(command)))
        return cast("ModelBackend", self._create("models", name))

    def _create(self, kind: ProviderKind, name: str | None, *place: Path, **overrides: Any) -> Any:
        name = name or self.providers.select(kind, None).name
        provider, values = self.providers.configured(kind, name, self.config.providers[kind])
        values |= overrides
        if values or provider.settings_schema.get("required"):
            for error in settings_errors(f"{PROVIDER_TABLES[kind]}.{name}", provider, values):
                raise HippoError(f"{error}; correct it in {self.config_file}")
        try:
            return provider.create(values, *place)
        except HippoError:
            raise
        except Exception as error:
            raise HippoError(
                f"{provider.name} cannot start: {describe(error)}; reinstall or remove its plugin"
            ) from error

    @property
    def owner(self) -> str:
        return self.owner_in(self.workspace_root or Path.cwd())

    def owner_in(self, root: Path) -> str:
        """The name on this person's records in a workspace. Never an email address."""
        if root not in self._owners:
            known = [] if self.config.owner else self.plugins.call(hookspecs.hippo_owner, root)
            login = os.environ.get("USER") or os.environ.get("LOGNAME") or ""
            names = (self.config.owner, *known, login.partition("@")[0])
            self._owners[root] = next(filter(NAME.accepts, names), None) or "unknown"
        return self._owners[root]

    def make_home(self) -> None:
        with writing_in(self.home):
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)

    def lock(
        self, name: str, workspace: Workspace | None = None, *, wait: float = 30
    ) -> AbstractContextManager[None]:
        """Keep other processes from the work called `name`, on the machine or in one workspace."""
        self.make_home()
        suffix = f"-{zlib.crc32(bytes(workspace.root)):08x}" if workspace else ""
        busy = f"another hippo process holds the {name} lock; try again when it has finished"
        return locked(self.home / "locks" / f"{name}{suffix}.lock", wait=wait, busy=busy)

    @cached_property
    def workspace(self) -> Workspace | None:
        return self.open_workspace(self.workspace_root) if self.workspace_root else None

    def require_workspace(self) -> Workspace:
        self.require_workspace_root()
        return cast(Workspace, self.workspace)

    @cached_property
    def workspace_at_hand(self) -> Workspace | None:
        """For shared files only: a worktree has its own, but personal ones are in `workspace`."""
        return self.open_workspace(self._worktree_root) if self._worktree_root else self.workspace

    def stay_in_worktree(self) -> None:
        """For a command about shared files: make a linked worktree's own copy the workspace."""
        with suppress(HippoError):  # Whatever needs the workspace says what is wrong with it.
            if self._worktree_root:
                self.workspace_root = self._worktree_root
                vars(self).pop("workspace", None)

    def all_workspaces(self) -> Iterator[Workspace]:
        """The current workspace and the registered ones. One that cannot be opened is a warning."""
        roots = self.registered_roots
        with self.as_warning():
            roots += [self.workspace_root] if self.workspace_root else []
        for root in dict.fromkeys(roots):
            with self.as_warning():
                yield self.open_workspace(root)

    def open_workspace(self, root: Path) -> Workspace:
        values = read_toml(settings_file(root))
        store = self._create("stores", self.config.store, root)
        workspace = self._workspace(root, values, store)
        if self.maintains_workspaces and (root / SETTINGS_FILE).is_file():
            # A copy, since a workspace remembers its reserved paths and the caller may add some.
            self.plugins.call(hookspecs.hippo_workspace_opened, self, evolve(workspace))
        return with_keep(self, workspace)

    def open_for_reading(self, root: Path, store: Store | None = None) -> Workspace:
        """The workspace in `store`, or in the folder `root`. Without settings, all is notes."""
        store = store or self._create("stores", self.config.store, root)
        data = store.read(SETTINGS_FILE) if store.exists(SETTINGS_FILE) else b'notes_dir = "."'
        return self._workspace(root, parse_toml(data or b"", root / SETTINGS_FILE), store)

    def _workspace(self, root: Path, values: dict[str, Any], store: Store) -> Workspace:
        settings = WorkspaceSettings(values, root / SETTINGS_FILE, lambda: self.declared_settings)
        for line in self.unknown_keys(settings):
            self.warn(line)
        return Workspace(
            root,
            settings,
            store,
            reserve=lambda workspace: self.plugins.call(hookspecs.hippo_reserved_paths, workspace),
            # One broken plugin must not leave everyone else's files open to git.
            stored_data=lambda: self.plugins.call_as(OnFailure.WARN, hookspecs.hippo_stored_data),
            hidden_sessions=self.hidden_sessions,
            erased=self._erased,
        )

    def _erased(self) -> Erasure:
        from hippo_core.history import all_erased

        return all_erased(self)
