"""Identifies a caller by a key: an agent's bearer header, or the cookie that signing in sets."""

import logging
import secrets
import time
from collections import deque
from typing import NamedTuple

from attrs import frozen
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response

from hippo_core.errors import HippoError
from hippo_web import templating
from hippo_web.handling import Caller, is_own_address
from hippo_web.hookspecs import Scope
from hippo_web.serving.keys import Key, Keyring, digest
from hippo_web.unsent import Unsent, read_form, unsent_in

MCP_PATH, SIGN_IN_PATH, SIGN_OUT_PATH = "/mcp", "/sign-in", "/sign-out"
_SIGNED_IN_SECONDS = 12 * 60 * 60
_BROWSERS_A_KEY = 20
_STRANGER = Caller("", frozenset())


@frozen
class KeyHolder(Caller):
    key: Key


class _Browser(NamedTuple):
    cookie_digest: str
    until: float


class Authentication:
    """An `Identify` for the guard. Sign-ins end with the process."""

    def __init__(self, keyring: Keyring, *, secure: bool, port: int) -> None:
        self._keyring, self._secure = keyring, secure
        # Browsers let no sibling domain and no plain-HTTP page set a cookie with this prefix.
        self._cookie = "__Host-hippo" if secure else f"hippo_key_{port}"
        self._browsers: dict[str, deque[_Browser]] = {}
        self._form = templating.environment().get_template("sign_in.html")

    async def __call__(self, request: Request) -> Caller | Response:
        is_page = request.scope["path"] not in (MCP_PATH, SIGN_IN_PATH)
        unsent = unsent_in(request, await read_form(request)) if is_page else None
        try:
            return self._identify(request) or self._ask_for_key(unsent)
        except (HippoError, OSError) as error:
            logging.getLogger(__name__).warning("%s", error)
            problem = "The host cannot read its keys; tell whoever runs it."
            return unsent.page(problem, 503) if unsent else PlainTextResponse(problem, 503)

    def _identify(self, request: Request) -> Caller | Response | None:
        path = request.scope["path"]
        if path.startswith("/static/") or path == SIGN_IN_PATH:
            return _STRANGER
        if path == MCP_PATH:
            scheme, _, secret = request.headers.get("authorization", "").partition(" ")
            key = self._keyring.with_digest(digest(secret.strip()))
            if key and scheme.lower() == "bearer":
                return _holder(key)
            advice = "Send a valid key in the header `Authorization: Bearer KEY`."
            return PlainTextResponse(advice, 401, {"WWW-Authenticate": "Bearer"})
        key, _ = self._signed_in(request) or (None, None)
        return _holder(key) if key else None

    def _ask_for_key(self, unsent: Unsent | None) -> Response:
        if unsent is None:
            return RedirectResponse(SIGN_IN_PATH, 303)
        return HTMLResponse(self._form.render(refused=False, unsent=unsent), 403)

    def _signed_in(self, request: Request) -> tuple[Key, _Browser] | None:
        offered = digest(request.cookies.get(self._cookie, ""))
        for key in self._keyring.held():
            for browser in self._browsers.get(key.sha256, ()):
                is_same = secrets.compare_digest(browser.cookie_digest, offered)
                if is_same and time.time() < browser.until:
                    return key, browser
        return None

    async def sign_in(self, request: Request) -> Response:
        if request.method != "POST":
            return HTMLResponse(self._form.render(refused=False, unsent=None))
        form = await read_form(request)
        key = self._keyring.with_digest(digest(form.get("key", "").strip()))
        unsent = _carried_in(form)
        if key is None:
            return HTMLResponse(self._form.render(refused=True, unsent=unsent), 403)
        cookie = secrets.token_urlsafe(32)
        browsers = self._browsers.setdefault(key.sha256, deque(maxlen=_BROWSERS_A_KEY))
        browsers.append(_Browser(digest(cookie), time.time() + _SIGNED_IN_SECONDS))
        response: Response = RedirectResponse("/", 303)
        if unsent:
            response = unsent.page(f"you are signed in as {key.name}", 200, button="Send it now")
        return self._with_cookie(response, cookie, _SIGNED_IN_SECONDS)

    async def sign_out(self, request: Request) -> Response:
        if found := self._signed_in(request):
            self._browsers[found[0].sha256].remove(found[1])
        return self._with_cookie(RedirectResponse(SIGN_IN_PATH, 303), "", 0)

    def _with_cookie(self, response: Response, cookie: str, seconds: int) -> Response:
        response.set_cookie(
            self._cookie, cookie, seconds, secure=self._secure, httponly=True, samesite="strict"
        )
        return response


def _carried_in(form: dict[str, str]) -> Unsent | None:
    """The form that `sign_in.html` holds for someone whose sign-in had ended."""
    address, prefix = form.get("unsent", ""), "unsent."
    fields = {name.removeprefix(prefix): form[name] for name in form if name.startswith(prefix)}
    return Unsent(address, fields) if is_own_address(address) else None


def _holder(key: Key) -> KeyHolder:
    # On a page, `curate` is the person's word: approving, reverting, ruling. No key has it there,
    # or a curator could approve its own change.
    scopes: set[Scope] = {"read", "remember"} if key.scope == "remember" else {"read"}
    return KeyHolder(key.name, frozenset(scopes), key)
