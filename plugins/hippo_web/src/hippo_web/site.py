"""The dashboard as an ASGI application, to be wrapped in a `Guard`."""

import asyncio
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar
from urllib.parse import parse_qsl, quote, unquote

from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Match, Mount, Route, Router
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from hippo_core.app import Hippo
from hippo_core.errors import HippoError, describe
from hippo_core.redaction import redact
from hippo_web import templating
from hippo_web.handling import Done, Handler, NotFoundError, UnconfirmedError, Values, Visit
from hippo_web.hookspecs import Page, hippo_pages

_MESSAGE_COOKIE = "hippo_message"
_OWN_ADDRESS = re.compile(r"/(?![/\\])[!-~]*")

_Result = TypeVar("_Result")


class Site:
    def __init__(self, app: Hippo, *, for_keys: bool = False) -> None:
        self._app, offered = app, _installed_pages(app)
        self._pages = {page.path: page for page in offered if page.served or not for_keys}
        # One thread, because the open index and the pages' caches are shared between requests.
        self._worker = ThreadPoolExecutor(1)
        files = StaticFiles(packages=[("hippo_web", "static")])
        files.all_directories += {_folder(page) / "static" for page in self._pages.values()}
        router = Router([Mount("/static", files)], redirect_slashes=False, default=self._serve_page)
        self._router = ExceptionMiddleware(router)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._router(scope, receive, send)

    async def run(self, work: Callable[[Hippo, list[str]], _Result]) -> _Result:
        """Do `work` off the event loop, with a new `Hippo` and the list that gets its warnings."""

        def in_worker() -> _Result:
            warnings: list[str] = []
            self._app = self._app.next_run(warnings.append)
            return work(self._app, warnings)

        return await asyncio.wrap_future(self._worker.submit(in_worker))

    async def _serve_page(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        fields = parse_qsl((await request.body()).decode(errors="replace"), keep_blank_values=True)
        # Browsers send every line break in a form as CRLF.
        form = {name: value.replace("\r\n", "\n") for name, value in fields}
        response = await self.run(lambda app, warnings: self._answer(request, form, app, warnings))
        await response(scope, receive, send)

    def _answer(
        self, request: Request, form: dict[str, str], app: Hippo, warnings: list[str]
    ) -> Response:
        path, query = request.scope["path"], dict(request.query_params)
        page = self._pages.get("/" + path[1:].partition("/")[0])
        try:
            handler, in_path = _handler_for(page, request.scope)
        except Exception as error:  # A plugin's module that cannot be imported costs only its page.
            warnings.append(f"this page cannot be loaded: {describe(error)}")
            handler, in_path = None, {}
        visit = Visit(app, request.user, path, {**query, **form, **in_path}, query, self._pages)

        def render(template: str, values: Values, status: int = 200) -> Response:
            tone, _, message = unquote(request.cookies.get(_MESSAGE_COOKIE, "")).partition(":")
            frame = {"visit": visit, "page": page, "installed": self._pages, "warnings": warnings}
            templating.rendering.set(visit)
            html = (
                templating.environment(page and _folder(page))
                .get_template(template)
                .render({**frame, "flash": message, "flash_failed": tone == "failed", **values})
            )
            response = HTMLResponse(app.hide_folders(html).encode(errors="replace"), status)
            if message:
                response.delete_cookie(_MESSAGE_COOKIE)
            return response

        if handler is None:
            return render("problem.html", {"problem": "there is no such page"}, 404)
        if not visit.caller.may(handler.scope):
            problem = f"this needs a key with the scope {handler.scope}"
            return render("problem.html", {"problem": problem}, 403)
        if handler.method == "POST":
            back = _back(handler, visit)
            try:
                return _act(handler, visit, back, warnings)
            except UnconfirmedError as asked:
                return render("confirm.html", {"asked": asked, "back": back})
        try:
            answer = handler.function(visit)
            return answer if isinstance(answer, Response) else render(handler.template, answer)
        except (HippoError, OSError) as error:
            status = 404 if isinstance(error, NotFoundError) else 400
            return render("problem.html", {"problem": redact(str(error))}, status)


def _installed_pages(app: Hippo) -> list[Page]:
    """In the menu's order."""
    found: dict[str, Page] = {}
    for plugin, page in app.plugins.answers(hippo_pages):
        if found.setdefault(page.path, page) is not page:
            app.warn(f"the plugin {plugin} offers the page {page.path}, whose address is taken")
    pages = sorted(found.values(), key=lambda page: page.position)
    sections = [page.section for page in pages]
    return sorted(pages, key=lambda page: sections.index(page.section))


@cache
def _folder(page: Page) -> Path:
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


def _handler_for(page: Page | None, scope: Scope) -> tuple[Handler | None, dict[str, str]]:
    for route, handler in _routes(page) if page else ():
        match, found = route.matches(scope)
        if match is Match.FULL:
            return handler, {name: str(value) for name, value in found["path_params"].items()}
    return None, {}


def _back(handler: Handler, visit: Visit) -> str:
    return visit.text("back") if _OWN_ADDRESS.fullmatch(visit.text("back")) else handler.back


def _act(handler: Handler, visit: Visit, back: str, warnings: list[str]) -> Response:
    try:
        tone, answer = "done", handler.function(visit)
    except (HippoError, OSError) as error:
        tone, answer = "failed", templating.sentence(redact(str(error)))
    if isinstance(answer, Response):
        return answer
    message, address = answer if isinstance(answer, Done) else (answer, back)
    told = " ".join([message, *(templating.sentence(redact(line)) for line in warnings)])
    response = RedirectResponse(address, 303)
    # A browser drops a cookie of more than 4 KB, and quoting can triple the length.
    value = quote(f"{tone}:{visit.app.hide_folders(told)}".encode(errors="replace")[:1200], safe="")
    response.set_cookie(_MESSAGE_COOKIE, value, max_age=60, httponly=True, samesite="strict")
    return response
