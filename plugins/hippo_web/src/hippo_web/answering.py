"""Answers one request for a page: finds its handler, runs it, and renders or redirects."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote, unquote

from attrs import evolve
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Match, Route

from hippo_core.errors import HippoError, describe
from hippo_core.redaction import redact
from hippo_web import templating
from hippo_web.handling import (
    Done,
    Handler,
    NotFoundError,
    UnconfirmedError,
    Values,
    Visit,
    is_own_address,
)
from hippo_web.hookspecs import Page
from hippo_web.menu import menu_for
from hippo_web.telling import Telling
from hippo_web.tickets import Tickets
from hippo_web.unsent import Unsent, unsent_in

_MESSAGE_COOKIE = "hippo_message"


class Answering:
    def __init__(self, request: Request, visit: Visit, telling: Telling, tickets: Tickets) -> None:
        self._request, self._visit, self._telling, self._tickets = request, visit, telling, tickets
        self._page = visit.pages.get("/" + visit.path[1:].partition("/")[0])

    def response(self) -> Response:
        handler = self._handler()
        if handler is None:
            return self._problem("there is no such page", 404)
        unsent = unsent_in(self._request, self._visit.form) if handler.form else None
        if not self._visit.caller.may(handler.scope):
            problem = f"this needs a key with the scope {handler.scope}"
            return unsent.page(problem, 403) if unsent else self._problem(problem, 403)
        if handler.method == "POST":
            return self._act(handler, unsent)
        try:
            return self._show(handler)
        except (HippoError, OSError) as error:
            status = 404 if isinstance(error, NotFoundError) else 400
            return self._problem(self._telling.problem(error), status)

    def _handler(self) -> Handler | None:
        """Also adds the parameters in its path to the visit."""
        try:
            routes = _routes(self._page) if self._page else []
        except Exception as error:  # A plugin's module that cannot be imported costs only its page.
            self._visit.app.warn(f"this page cannot be loaded: {describe(error)}")
            return None
        for route, handler in routes:
            match, found = route.matches(self._request.scope)
            if match is Match.FULL:
                in_path = {name: str(value) for name, value in found["path_params"].items()}
                self._visit = evolve(self._visit, params={**self._visit.params, **in_path})
                return handler
        return None

    def _show(self, view: Handler, **more: object) -> Response:
        answer = view.function(self._visit)
        if isinstance(answer, Response):
            return answer
        return self._render(view.template, {**answer, **more})

    def _act(self, handler: Handler, unsent: Unsent | None) -> Response:
        visit = self._visit
        back = visit.text("back") if is_own_address(visit.text("back")) else handler.back

        def act() -> Done | Response:
            answer = handler.function(visit)
            return Done(answer, back) if isinstance(answer, str) else answer

        try:
            answer = self._tickets.once(visit, act)
        except UnconfirmedError as asked:
            return self._render("confirm.html", {"asked": asked, "back": back})
        except (HippoError, OSError) as error:
            problem = templating.sentence(self._telling.problem(error))
            if handler.form and unsent:
                return self._form_again(handler.form, unsent, problem)
            return self._redirect("failed", Done(problem, back))
        return answer if isinstance(answer, Response) else self._redirect("done", answer)

    def _form_again(self, view: Handler, unsent: Unsent, problem: str) -> Response:
        """In this answer itself: after a redirect, the text would need a cookie or an address."""
        try:
            return self._show(view, flash=problem, flash_failed=True)
        except (HippoError, OSError):
            return unsent.page(problem, 400)

    def _redirect(self, tone: str, done: Done) -> Response:
        warnings = (*self._visit.notices, *self._telling.warnings(on_page=False))
        told = " ".join([done.message, *(templating.sentence(redact(line)) for line in warnings)])
        message = f"{tone}:{self._visit.app.hide_folders(told)}"
        response = RedirectResponse(done.address, 303)
        # A browser drops a cookie of more than 4 KB, and quoting can triple the length.
        value = quote(message.encode(errors="replace")[:1200], safe="")
        response.set_cookie(_MESSAGE_COOKIE, value, max_age=60, httponly=True, samesite="strict")
        return response

    def _problem(self, problem: str, status: int) -> Response:
        return self._render("problem.html", {"problem": problem}, status)

    def _render(self, template: str, values: Values, status: int = 200) -> Response:
        visit, page = self._visit, self._page
        tone, _, message = unquote(self._request.cookies.get(_MESSAGE_COOKIE, "")).partition(":")
        frame = {
            "visit": visit,
            "page": page,
            "installed": visit.pages,
            "warnings": [*visit.notices, *self._telling.warnings(on_page=status == 200)],
            "menu": menu_for(visit),
            "flash": message,
            "flash_failed": tone == "failed",
        }
        templating.rendering.set(visit)
        templates = templating.environment(page and folder_of(page))
        html = templates.get_template(template).render({**frame, **values})
        response = HTMLResponse(visit.app.hide_folders(html).encode(errors="replace"), status)
        if message:
            response.delete_cookie(_MESSAGE_COOKIE)
        return response


@cache
def folder_of(page: Page) -> Path:
    """Where its module is, found without importing it."""
    top, *inner = page.module.split(".")
    spec = find_spec(top)
    return Path(spec.origin if spec and spec.origin else __file__).parent.joinpath(*inner[:-1])


@cache
def _routes(page: Page) -> list[tuple[Route, Handler]]:
    found = vars(import_module(page.module)).values()
    return [
        (Route(handler.path, handler.function, methods=[handler.method]), handler)
        for handler in found
        if isinstance(handler, Handler)
    ]
