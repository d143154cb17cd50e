"""A scripted server on loopback that speaks the chat completions API."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from attrs import field, frozen


@frozen
class Answer:
    status: int
    body: object
    """Bytes, or a value to send as JSON."""
    headers: dict = field(factory=dict)


HANG = object()
"""Keeps the connection busy with blank lines, as some gateways do, and never replies."""
DROP = object()
"""Closes the connection without a word."""


def completion(content, finish_reason="stop", **usage):
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    return Answer(200, {"object": "chat.completion", "choices": [choice], "usage": usage})


def refusal(status, message, headers=None, **fields):
    return Answer(status, {"error": {"message": message, **fields}}, headers or {})


class OpenAIServer:
    """Use in a `with` block. Gives its answers in order, and the last one from then on.

    An answer is a reply's text, an `Answer`, `HANG`, `DROP`, or a function from the request's
    body to one of those. `calls` has each request's `path`, `headers` and `body`.
    """

    def __init__(self, *answers):
        self.answers, self.calls = list(answers or ["[]"]), []
        self.closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.script = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def settings(self, **more):
        return {"base_url": self.url, "model": "tiny", **more}

    def answer(self, call):
        self.calls.append(call)
        answer = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        answer = answer(call["body"]) if callable(answer) else answer
        return completion(answer) if isinstance(answer, str) else answer


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        script = self.server.script
        answer = script.answer({"path": self.path, "headers": self.headers, "body": body})
        with suppress(ConnectionError):
            if answer is HANG:
                self._start(200, {})
                while not script.closing.wait(0.02):
                    self.wfile.write(b"\n")
            elif answer is not DROP:
                raw = isinstance(answer.body, bytes)
                data = answer.body if raw else json.dumps(answer.body).encode()
                self._start(answer.status, {"Content-Length": len(data), **answer.headers})
                self.wfile.write(data)

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *args):
        pass
