"""Where the server listens, and the address under which it is reached."""

import re
from urllib.parse import urlsplit

from hippo_core.errors import HippoError

LOOPBACK = ("127.0.0.1", "localhost", "::1")


def public_origin(url: str) -> str:
    """As a browser writes it in `Origin`: in lower case and ASCII, without a default port."""
    try:
        parts = urlsplit(url.strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        extra = parts.path.strip("/") or parts.query or parts.fragment or "@" in parts.netloc
        if parts.scheme in ("http", "https") and re.fullmatch(r"[\w.:-]+", host) and not extra:
            return origin(parts.scheme, host, port)
    except ValueError:
        pass
    raise HippoError("--url takes a scheme and a host but no path, like https://hippo.example.com")


def origin(scheme: str, host: str, port: int | None) -> str:
    usual = port in (None, 443 if scheme == "https" else 80)
    return f"{scheme}://{f'[{host}]' if ':' in host else host}{'' if usual else f':{port}'}"


def is_exposed(public: str) -> bool:
    """Whether keys would cross a network unencrypted."""
    parts = urlsplit(public)
    return parts.scheme == "http" and parts.hostname not in LOOPBACK
