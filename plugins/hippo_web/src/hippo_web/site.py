"""The dashboard as an ASGI application, to be wrapped in a `Guard`."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Router
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from hippo_core.app import Hippo
from hippo_web.answering import Answering, folder_of
from hippo_web.handling import Visit
from hippo_web.menu import installed_pages
from hippo_web.telling import Telling
from hippo_web.tickets import Tickets
from hippo_web.unsent import read_form

_Result = TypeVar("_Result")


class Site:
    def __init__(self, app: Hippo, *, for_keys: bool = False) -> None:
        self._app, offered = app, installed_pages(app)
        self._pages = {page.path: page for page in offered if page.served or not for_keys}
        # One thread, because the open index and the pages' caches are shared between requests.
        self._worker = ThreadPoolExecutor(1)
        self._tickets = Tickets()
        files = StaticFiles(packages=[("hippo_web", "static")])
        files.all_directories += {folder_of(page) / "static" for page in self._pages.values()}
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
        query, form = dict(request.query_params), await read_form(request)

        def answer(app: Hippo, warnings: list[str]) -> Response:
            params, ticket = {**query, **form}, self._tickets.issue()
            visit = Visit(
                app, request.user, scope["path"], params, query, self._pages, form, ticket
            )
            return Answering(request, visit, Telling(app, warnings), self._tickets).response()

        response = await self.run(answer)
        await response(scope, receive, send)
