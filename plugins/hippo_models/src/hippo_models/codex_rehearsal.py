"""A stand-in for Codex's server, to see what a release would send before it is given real text."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from socketserver import TCPServer

from hippo_agent_kit.json_values import as_object, parse_json, text_at

TEXT = "This is a rehearsal."


class Rehearsal(TCPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Refusing)
        self.requests: list[dict[str, object]] = []

    @property
    def provider(self) -> str:
        """Lines for `config.toml`. Codex sends a provider like this no login."""
        address = f"http://127.0.0.1:{self.server_address[1]}"
        return (
            'model_provider = "rehearsal"\n'
            f'model_providers.rehearsal = {{ name = "rehearsal", base_url = "{address}" }}\n'
        )

    def extras(self) -> Iterator[str]:
        """What the requests held besides `TEXT`."""
        for request in self.requests:
            sent = request.get("input")
            items = [as_object(item) for item in sent] if isinstance(sent, list) else [{}]
            if any(holder.get("tools") for holder in (request, *items)):
                yield "tools"
            elif not all(map(_is_ours, items)) or text_at(request, "instructions") not in (
                "",
                TEXT,
            ):
                yield "other text"


class _Refusing(BaseHTTPRequestHandler):
    server: Rehearsal
    timeout = 10

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.requests.append(as_object(parse_json(body)))
        self.send_error(400)  # which Codex does not try again

    def log_message(self, format: str, *args: object) -> None:
        """Stays quiet."""


def _is_ours(item: dict[str, object]) -> bool:
    content = item.get("content")
    if not isinstance(content, list):
        return item.get("tools") == []
    return all(text_at(part, "text") == TEXT for part in content)


@contextmanager
def rehearsal() -> Iterator[Rehearsal]:
    with Rehearsal() as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
