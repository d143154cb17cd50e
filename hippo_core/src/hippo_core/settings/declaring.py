"""Declares settings as the attributes of a class, which then reads them."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

from hippo_core.errors import HippoError
from hippo_core.settings.shapes import Shape

if TYPE_CHECKING:
    from hippo_core.app import Hippo
    from hippo_core.workspace import Workspace

_Value = TypeVar("_Value")


class Setting(Generic[_Value]):
    """One key, named as its attribute is."""

    def __init__(self, default: _Value, shape: Shape, doc: str) -> None:
        if not isinstance(shape, Shape):
            raise TypeError("a setting's second argument must be a Shape, such as COUNT")
        self.default, self.shape, self.doc = default, shape, doc

    def __set_name__(self, group: type[SettingsGroup], name: str) -> None:
        self.name, self.is_shared = name, issubclass(group, TeamSettings)

    @overload
    def __get__(self, group: None, kind: type) -> Self: ...
    @overload
    def __get__(self, group: SettingsGroup, kind: type) -> _Value: ...
    def __get__(self, group: SettingsGroup | None, kind: type) -> Self | _Value:
        if group is None:
            return self
        # An attribute of the instance is found before this method, so it runs once.
        value = vars(group)[self.name] = group.value_of(self)
        return value


class SettingsGroup:
    """Some of the settings in one file."""

    def __init__(self, values: Mapping[str, Any], file: Path) -> None:
        self.values, self.file = values, file

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and other.values == self.values

    @classmethod
    def declared(cls) -> dict[str, Setting[Any]]:
        return {name: found for name, found in vars(cls).items() if isinstance(found, Setting)}

    def value_of(self, setting: Setting[_Value]) -> _Value:
        """Raises `HippoError` if the file gives it a value of the wrong shape."""
        if setting.name not in self.values:
            return setting.default
        value: _Value = self._checked(setting.name, setting.shape, self.values[setting.name])
        return value

    def _checked(self, key: str, shape: Shape, value: Any) -> Any:
        if not shape.accepts(value):
            raise HippoError(
                f"{key} in {self.file} must be {shape.description}; "
                f"use `hippo config set {key} VALUE` or `hippo config unset {key}`"
            )
        return shape.tidied(value)


class MachineSettings(SettingsGroup):
    """One person's, in `$HIPPO_HOME/config.toml`."""

    @classmethod
    def of(cls, app: Hippo) -> Self:
        return cls(app.config.values, app.config.file)


class TeamSettings(SettingsGroup):
    """In `.hippo/hippo.toml`. Any clone can bring that, so none may name a program or a server."""

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        return cls(workspace.settings.values, workspace.settings.file)
