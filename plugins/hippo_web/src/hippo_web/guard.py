"""What every request passes before anything answers it."""

import secrets
from collections.abc import Awaitable, Callable, Collection
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hippo_web.handling import OWNER, Caller
from hippo_web.unsent import read_form, unsent_in

MAX_BODY_BYTES = 1024 * 1024
MAX_ADDRESS_BYTES = 8 * 1024

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    # With `no-referrer`, browsers would send our own forms with the origin `null`.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-DNS-Prefetch-Control": "off",
}

Identify = Callable[[Request], Awaitable[Caller | Response]]
"""Says who is calling, or answers instead: a refusal, or a redirect that sets a cookie.

It runs on the event loop, after Host and Origin are checked, and may read the body.
"""


class Guard:
    """`origins` are the addresses under which the site is reached, such as `http://127.0.0.1:80`.

    What it wraps finds the `Caller` in `scope["user"]`.
    """

    def __init__(self, inner: ASGIApp, *, origins: Collection[str], identify: Identify) -> None:
        self._inner, self._identify = inner, identify
        self._origins = {urlsplit(origin).netloc: origin for origin in origins}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._inner(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        request = Request(scope, receive)
        try:
            body = self._refusal(request) or await _limited_body(request)
        except ClientDisconnect:
            return
        answer: ASGIApp
        if isinstance(body, Response):
            answer = body
        else:
            caller = await self._identify(Request(scope, _replaying(body, receive)))
            answer = caller if isinstance(caller, Response) else self._inner
            scope, receive = {**scope, "user": caller}, _replaying(body, receive)
        await answer(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        headers = request.headers
        own = self._origins.get(headers.get("host", "").lower())
        if own is None:
            return PlainTextResponse("hippo does not answer under this host name.", 421)
        # Browsers name the origin of every write. Other programs name none and have no cookie.
        writes_by_cookie = request.method not in ("GET", "HEAD") and "cookie" in headers
        if headers.get("origin", None if writes_by_cookie else own) != own:
            return PlainTextResponse("This request did not come from one of hippo's pages.", 403)
        if len(request.scope["path"]) + len(request.scope["query_string"]) > MAX_ADDRESS_BYTES:
            return PlainTextResponse("The address is longer than 8 KiB.", 414)
        return _too_large() if int(headers.get("content-length", 0)) > MAX_BODY_BYTES else None


def _too_large() -> Response:
    return PlainTextResponse("The request is larger than 1 MiB; send less at once.", 413)


async def _limited_body(request: Request) -> bytes | Response:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            return _too_large()
    return bytes(body)


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay


class LaunchLink:
    """Identifies the owner by a cookie, which a link with a token sets. Neither is stored."""

    def __init__(self, port: int) -> None:
        # A host's cookies are shared by all its ports, so each dashboard needs its own name.
        self._cookie = f"hippo_{port}"
        self._session = secrets.token_urlsafe(32)
        self._single_use: set[str] = set()
        self.token = secrets.token_urlsafe(24)

    def single_use_token(self) -> str:
        """For a browser's command line, which the machine's other users can read."""
        token = secrets.token_urlsafe(24)
        self._single_use.add(token)
        return token

    async def __call__(self, request: Request) -> Caller | Response:
        offered = request.query_params.get("token", "")
        if any(_same(offered, token) for token in (self.token, *self._single_use)):
            self._single_use.discard(offered)
            response = RedirectResponse(request.url.remove_query_params("token"), 303)
            response.set_cookie(self._cookie, self._session, httponly=True, samesite="strict")
            return response
        if _same(request.cookies.get(self._cookie, ""), self._session):
            return OWNER
        advice = "Open the link that `hippo dashboard` printed"
        if unsent := unsent_in(request, await read_form(request)):
            return unsent.page(f"{advice} in another tab, then send this again", 401)
        return PlainTextResponse(f"{advice}.", 401)


def _same(offered: str, secret: str) -> bool:
    return secrets.compare_digest(offered.encode(errors="replace"), secret.encode())
