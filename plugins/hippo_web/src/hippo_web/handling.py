"""What a page's module is written with. `docs/plugins.md` shows a whole page."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from hashlib import sha256
from typing import Any, Generic, Literal, NamedTuple, TypeVar, get_args
from urllib.parse import quote, urlencode

from attrs import field, frozen
from starlette.responses import Response as Response

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_web.hookspecs import Page, Scope

Values = Mapping[str, Any]

_Item = TypeVar("_Item")
_OWN_ADDRESS = re.compile(r"/(?![/\\])[!-~]*")


class NotFoundError(HippoError):
    """Answered with the status 404."""


class Loss(NamedTuple):
    """One thing that an action would erase or discard."""

    name: str
    text: str = ""
    """What it says, as it may be shown."""


class UnconfirmedError(Exception):
    """Stops an action at `Visit.confirm`, so that the person is asked."""

    def __init__(self, question: str, losses: Sequence[Loss], button: str, token: str) -> None:
        super().__init__(question)
        self.question, self.losses, self.button, self.token = question, losses, button, token


@frozen
class Caller:
    name: str | None
    """The identity that a key fixes. None for the person who started the dashboard."""
    scopes: frozenset[Scope]

    def may(self, scope: Scope) -> bool:
        return scope in self.scopes


OWNER = Caller(None, frozenset(get_args(Scope)))


@frozen
class Paged(Generic[_Item]):
    """One page of a list, as the macro `pager` takes it."""

    items: Sequence[_Item]
    number: int
    last: int
    total: int


@frozen
class Visit:
    app: Hippo
    """This request's own. Its warnings are shown to the owner, and logged under a key."""
    caller: Caller
    path: str
    params: Mapping[str, str]
    """From the query, the form and the path; the later of these wins."""
    query: Mapping[str, str]
    pages: Mapping[str, Page] = field(factory=dict)
    """Those on offer, by path, in the menu's order."""
    form: Mapping[str, str] = field(factory=dict)
    """The fields that were posted."""
    ticket: str = ""
    """New for each page. A form that has it as its field `ticket` acts once, however often sent."""
    notices: list[str] = field(factory=list)
    """Add a warning here if it is about what was asked for, so that a key's holder sees it too."""

    def text(self, name: str, default: str = "") -> str:
        return self.params.get(name, default)

    def number(self, name: str, default: int = 0) -> int:
        text = self.text(name).strip()
        if text and not (text.isdecimal() and len(text) < 10):
            raise HippoError(f"{name} must be a whole number below a billion")
        return int(text) if text else default

    def confirm(self, question: str, losses: Iterable[Loss], *, button: str) -> None:
        """Return only if the person has agreed to exactly these losses. Call it before any change.

        Otherwise the action ends here, and a page asks. Its button runs the action again from the
        start, so whatever has changed meanwhile is asked about anew.
        """
        named = list(losses)
        token = sha256(json.dumps([self.path, question, named]).encode()).hexdigest()
        if self.text("confirmed") != token:
            raise UnconfirmedError(question, named, button, token)

    def paged(self, items: Sequence[_Item], size: int, default: int = 1) -> Paged[_Item]:
        """The part that the parameter `page` asks for, or the nearest that exists."""
        last = max(1, -(-len(items) // size))
        number = min(max(self.number("page", default), 1), last)
        return Paged(items[(number - 1) * size : number * size], number, last, len(items))

    def link(self, **changed: object) -> str:
        """This address with some of its query changed. None removes a parameter."""
        query = {k: v for k, v in {**self.query, **changed}.items() if v is not None}
        return f"{quote(self.path)}?{urlencode(query)}" if query else quote(self.path)


class Done(NamedTuple):
    """What an action returns to choose the next address itself."""

    message: str
    address: str


class Handler(NamedTuple):
    method: Literal["GET", "POST"]
    path: str
    scope: Scope
    function: Callable[[Visit], Any]
    template: str = ""
    back: str = "/"
    form: "Handler | None" = None


def is_own_address(text: str) -> bool:
    return bool(_OWN_ADDRESS.fullmatch(text))


def view(
    path: str, template: str = "", *, scope: Scope = "read"
) -> Callable[[Callable[[Visit], Values | Response]], Handler]:
    """Answer a GET with the template, filled with what the function returns. It changes nothing."""
    return lambda function: Handler("GET", path, scope, function, template)


def action(
    path: str, *, scope: Scope, back: str, form: Handler | None = None
) -> Callable[[Callable[[Visit], str | Done | Response]], Handler]:
    """Answer a POST, and show the message that it returns at the form's field `back`, or `back`.

    One that erases or discards anything calls `Visit.confirm` first. `form` is the view with its
    form: if the action fails, that is shown again, and finds what was typed in `Visit.form`.
    """
    return lambda function: Handler("POST", path, scope, function, back=back, form=form)
