"""Calls hooks one plugin at a time, so that a failure has a name and spoils no other answer."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cache
from importlib import import_module
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar, cast

import pluggy

from hippo_core import hookspecs
from hippo_core.errors import HippoError, describe, is_denied
from hippo_core.plugins import loading
from hippo_core.plugins.entry_points import EntryPoint
from hippo_core.providers import OnFailure

_Arguments = ParamSpec("_Arguments")
_Item = TypeVar("_Item")
_Spec = Callable[..., Any]


class Answer(NamedTuple, Generic[_Item]):
    plugin: str
    item: _Item


class Plugins:
    """Plugins answer in the order of their names, after `tryfirst` and before `trylast` ones."""

    def __init__(self, entry_points: Sequence[EntryPoint], warn: Callable[[str], None]) -> None:
        self.entry_points = [point for point in entry_points if point.group == "hippo.plugins"]
        self._warn = warn
        self._manager, self._broken = loading.load(self.entry_points)
        self._words_in_source = cache(loading.words_in_source)
        self.failures = {point.name: _line(why) for point, why in self._broken.items()}
        """Why each plugin did not load, or failed in a hook since."""

    def warning_to(self, warn: Callable[[str], None]) -> "Plugins":
        """The same plugins, for a server's next request."""
        following = copy(self)
        following._warn = warn
        return following

    def call(
        self,
        spec: Callable[_Arguments, Iterable[_Item] | None],
        /,
        *positional: _Arguments.args,
        **named: _Arguments.kwargs,
    ) -> list[_Item]:
        """Every plugin's items. The spec says whether a failure raises `HippoError` or warns."""
        return [answer.item for answer in self.answers(spec, *positional, **named)]

    def answers(
        self,
        spec: Callable[_Arguments, Iterable[_Item] | None],
        /,
        *positional: _Arguments.args,
        **named: _Arguments.kwargs,
    ) -> list[Answer[_Item]]:
        """Like `call`, with the name of the plugin that gave each item."""
        return self._ask(spec, _by_name(spec, positional, named), vars(spec)["on_failure"])

    def call_as(
        self,
        on_failure: OnFailure,
        spec: Callable[_Arguments, Any],
        /,
        *positional: _Arguments.args,
        **named: _Arguments.kwargs,
    ) -> list[Any]:
        """Like `call`, where the spec's own meaning of a failure would be the unsafe one."""
        return [item for _, item in self._ask(spec, _by_name(spec, positional, named), on_failure)]

    @contextmanager
    def blaming(self, plugin: str) -> Iterator[None]:
        """For using what a hook returned: an unexpected error then names the plugin."""
        try:
            yield
        except HippoError:
            raise
        except Exception as error:
            message = _failed(plugin, describe(error))
            raise HippoError(f"{message}; mend that and run the command again") from error

    def first(
        self,
        spec: Callable[_Arguments, _Item | None],
        /,
        *positional: _Arguments.args,
        **named: _Arguments.kwargs,
    ) -> _Item | None:
        """The first answer that is not None; later plugins are not asked.

        Where a failure stops, a `HippoError` is that plugin's answer, and is raised as it is.
        """
        arguments, on_failure = _by_name(spec, positional, named), vars(spec)["on_failure"]
        for implementation in self._implementations(spec, on_failure):
            try:
                if items := self._items(spec, implementation, arguments):
                    found: _Item = items[0]
                    return found
            except (Exception, SystemExit) as error:
                if on_failure is OnFailure.STOP and (
                    isinstance(error, HippoError) or is_denied(error)
                ):
                    raise
                self._fail(spec, implementation.plugin_name, describe(error), on_failure)
        return None

    def implement(self, spec: _Spec) -> bool:
        return hasattr(self._manager.hook, spec.__name__)

    def hooks_of(self, plugin: str) -> list[str]:
        module = self._manager.get_plugin(plugin)
        callers = self._manager.get_hookcallers(module) if module else None
        return sorted({caller.name for caller in callers or ()})

    def verify(self) -> None:
        """Add to `failures` the plugins whose hooks fit no spec. Too slow for every start."""
        specs = [("hippo", hookspecs), *self.answers(hookspecs.hippo_hookspecs)]
        for plugin, why in loading.mismatches(self._manager, specs):
            self.failures.setdefault(plugin, _line(why))

    def warn_of_failures(self) -> None:
        """For a command that should name them all, whichever hooks it called."""
        for plugin, cause in self.failures.items():
            self._warn(_failed(plugin, cause))

    def _ask(
        self, spec: _Spec, arguments: dict[str, Any], on_failure: OnFailure
    ) -> list[Answer[Any]]:
        answers: list[Answer[Any]] = []
        for implementation in self._implementations(spec, on_failure):
            plugin = implementation.plugin_name
            try:
                items = self._items(spec, implementation, arguments)
            except (Exception, SystemExit) as error:
                if on_failure is OnFailure.STOP and is_denied(error):
                    raise  # The place is at fault, not the plugin.
                self._fail(spec, plugin, describe(error), on_failure)
            else:
                answers += (Answer(plugin, item) for item in items)
        return answers

    def _implementations(self, spec: _Spec, on_failure: OnFailure) -> Iterator[pluggy.HookImpl]:
        for point, why in self._broken.items():
            if spec.__name__ in self._words_in_source(point):
                self._fail(spec, point.name, why, on_failure)
        if self.implement(spec):
            yield from reversed(getattr(self._manager.hook, spec.__name__).get_hookimpls())

    def _items(
        self, spec: _Spec, implementation: pluggy.HookImpl, arguments: dict[str, Any]
    ) -> list[Any]:
        hook, wanted = spec.__name__, _answer_class(spec)
        loading.refuse_wrapper(hook, implementation)
        for name in implementation.argnames:
            if name not in arguments:
                raise HippoError(f"{hook} has no argument {name!r}")
        answer = implementation.function(*(arguments[name] for name in implementation.argnames))
        if answer is None:
            return []
        # One string is one item, and so is one record, although both can be iterated.
        is_one = wanted is not object and isinstance(answer, wanted)
        items = list(answer) if isinstance(answer, Iterable) and not is_one else [answer]
        if not all(isinstance(item, wanted) for item in items):
            raise HippoError(f"{hook} must return {wanted.__name__} objects")
        return items

    def _fail(self, spec: _Spec, plugin: str, cause: str, on_failure: OnFailure) -> None:
        self.failures[plugin] = _line(cause)
        message = _failed(plugin, cause)
        if on_failure is OnFailure.STOP:
            raise HippoError(f"{message}; its {spec.__name__} must answer, so mend or remove it")
        self._warn(message)


def _answer_class(spec: _Spec) -> type:
    wanted: type | str = vars(spec)["answer"]
    if isinstance(wanted, str):
        module, _, name = wanted.rpartition(".")
        return cast(type, getattr(import_module(module), name))
    return wanted


def _by_name(spec: _Spec, positional: Sequence[Any], named: dict[str, Any]) -> dict[str, Any]:
    return dict(zip(spec.__code__.co_varnames, positional, strict=False)) | named


def _failed(plugin: str, cause: str) -> str:
    return f"the plugin {plugin} failed: {_line(cause)}"


def _line(text: str) -> str:
    return " ".join(text.split())
