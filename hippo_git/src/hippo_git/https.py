"""dulwich's HTTP client, held to verified https, a download limit and a deadline."""

import logging
import os
import re
import time
from collections.abc import Callable, Iterator
from io import BytesIO
from typing import Any
from urllib.parse import urljoin, urlsplit

import urllib3
from dulwich.client import Urllib3HttpGitClient, default_urllib3_manager
from dulwich.config import StackedConfig
from dulwich.errors import GitProtocolError, HangupException
from urllib3 import exceptions

from hippo_core.errors import HippoError
from hippo_git.packfile import MIB

DOWNLOAD_LIMIT = 64 * MIB
SILENCE_SECONDS = 30
DEADLINE_SECONDS = 600
REDIRECT_LIMIT = 5

# With no handler at all, Python prints dulwich's warnings.
logging.getLogger("dulwich").addHandler(logging.NullHandler())


class HttpsClient(Urllib3HttpGitClient):
    """A client for one fetch: the limits count everything that it receives."""

    def __init__(self, url: str, token: str | None) -> None:
        _check_url(url)
        self._url, self._token = url, token
        self._received = 0
        self._deadline = time.monotonic() + DEADLINE_SECONDS
        self._pool = _connections(url)
        super().__init__(url, pool_manager=self._pool, thin_packs=False)

    def close(self) -> None:
        self._pool.clear()

    def explain(self, error: Exception) -> HippoError:
        """What a failed fetch means to the person who asked for it."""
        said = str(error).replace(self._token, "[token]") if self._token else str(error)
        detail = printable(said or type(error).__name__)
        match error:
            case exceptions.ProxyError():
                problem = "the proxy does not connect; check https_proxy and git's http.proxy"
            case exceptions.SSLError() if "CERTIFICATE_VERIFY_FAILED" in said:
                reason = re.sub(r".*verify failed: |\.? \(_ssl.*", "", detail)
                problem = (
                    f"its certificate is not trusted ({reason}); "
                    "if it has a private authority, set GIT_SSL_CAINFO to that authority's file"
                )
            case exceptions.SSLError():
                problem = f"TLS failed ({detail}); check the port and GIT_SSL_CAINFO"
            case exceptions.NewConnectionError():
                problem = "no server answers there; check the address and your network"
            case exceptions.TimeoutError():
                problem = f"the server was silent for {SILENCE_SECONDS} seconds; try again later"
            case exceptions.ProtocolError() | HangupException():
                problem = "the connection was cut; try again"
            case OSError():
                problem = f"the download cannot be saved ({detail}); check TMPDIR and its space"
            case _:
                problem = f"its reply is not usable ({detail}); check that git can clone it"
        return self._failure(problem)

    def _http_request(
        self,
        url: str,
        headers: dict[str, str] | None = None,
        data: bytes | Iterator[bytes] | None = None,
        raise_for_status: bool = True,
    ) -> tuple[Any, Callable[[int], bytes]]:
        # urllib3 would follow a redirect to plain http, so each one is taken here.
        location = url
        for _ in range(REDIRECT_LIMIT + 1):
            response = self._send(location, headers or {}, data)
            target = response.get_redirect_location()
            if not target:
                break
            response.close()
            location = urljoin(location, target)
        else:
            raise self._failure("it redirects without end; check the address")
        response.content_type = response.headers.get("Content-Type", "")
        response.redirect_location = location if location != url else ""
        # Refusing other content also refuses git's dumb protocol, which has no shallow fetch.
        if response.status != 200 or not response.content_type.startswith("application/x-git-"):
            response.close()
            raise self._failure(self._refusal(response.status))
        return response, self._reader(response)

    def _send(self, url: str, headers: dict[str, str], data: bytes | Iterator[bytes] | None) -> Any:
        if urlsplit(url).scheme != "https":
            raise self._failure("it redirects away from https; use an address that stays on it")
        sent = {"User-agent": self._pool.headers["User-agent"], **headers}
        if self._origin(url) == self._origin(self._url):
            sent |= self._pool.headers  # git's http.extraHeader often holds a credential
            if self._token:
                sent = {name: sent[name] for name in sent if name.lower() != "authorization"}
                sent |= urllib3.make_headers(basic_auth=f"x-access-token:{self._token}")
        return self._pool.request(
            "GET" if data is None else "POST",
            url,
            body=data,
            headers=sent,
            redirect=False,
            retries=False,
            preload_content=False,
        )

    def _reader(self, response: urllib3.BaseHTTPResponse) -> Callable[[int], bytes]:
        # dulwich skips an error packet that opens a reply, and then reports a hang-up.
        opening = BytesIO(self._read(response, 256))
        if opening.getvalue()[4:8] == b"ERR ":
            response.close()
            raise GitProtocolError(opening.getvalue()[8:].decode("utf-8", "replace"))

        def read(size: int) -> bytes:
            data = opening.read(size)
            return data + self._read(response, size - len(data))

        return read

    def _read(self, response: urllib3.BaseHTTPResponse, size: int) -> bytes:
        data = b""
        while len(data) < size and (piece := response.read1(size - len(data), False)):
            data += piece
            self._received += len(piece)
            if self._received > DOWNLOAD_LIMIT:
                raise HippoError(
                    f"{self._url} is too large (the download is over {DOWNLOAD_LIMIT // MIB} MiB); "
                    "clone it and use the folder"
                )
            if time.monotonic() > self._deadline:
                raise self._failure(f"it took over {DEADLINE_SECONDS} seconds; try again later")
        return data

    def _refusal(self, status: int) -> str:
        if status == 200:
            return "it is not a git server's smart HTTP address; use the repository's clone URL"
        if status in (401, 403) and self._token:
            return f"the token was refused (HTTP {status}); check that it may read the repository"
        if status in (401, 403):
            return (
                f"it is private or does not exist (HTTP {status}); "
                "check the address, or clone it and use the folder"
            )
        if status == 404:
            return "no repository is there (HTTP 404); check the address and your access to it"
        return f"the server answered HTTP {status}; check the address or try again later"

    def _failure(self, problem: str) -> HippoError:
        return HippoError(f"cannot fetch {self._url}: {problem}")


def printable(text: str) -> str:
    """Outside text, made short and safe for a terminal."""
    return "".join(each if each.isprintable() else " " for each in text[:200]).strip()


def _check_url(url: str) -> None:
    """No message repeats the URL, since any part of a bad one may be a secret."""
    try:
        parts = urlsplit(url)
        if "@" in parts.netloc or "?" in url:
            raise HippoError(
                "a git URL may not hold a user, password or query, since it gets stored; "
                "remove that, or clone the repository and use the folder"
            )
        usable = parts.scheme == "https" and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable() or " " in url or "#" in url:
        raise HippoError("that is not an https git URL; write it as https://host/repository")


def _connections(url: str) -> urllib3.PoolManager:
    try:
        pool = default_urllib3_manager(
            StackedConfig.default(),
            base_url=url,
            timeout=SILENCE_SECONDS,
            cert_reqs="CERT_REQUIRED",  # whatever http.sslVerify says
        )
    except (OSError, ValueError, NotImplementedError):
        # The error's own text could quote a proxy's password.
        raise HippoError(
            "git's settings or the proxy's cannot be used; check ~/.gitconfig and https_proxy"
        ) from None
    assert isinstance(pool, urllib3.PoolManager)
    # With neither of these, OpenSSL uses SSL_CERT_FILE or the system's authorities.
    if authorities := os.environ.get("GIT_SSL_CAINFO") or pool.connection_pool_kw["ca_certs"]:
        authorities = os.path.expanduser(authorities)
        if not os.path.isfile(authorities):
            raise HippoError(
                f"there is no certificate file {authorities}; "
                "correct GIT_SSL_CAINFO or git's http.sslCAInfo"
            )
        pool.connection_pool_kw["ca_certs"] = authorities
    return pool
