"""`mock_model`, as the servers behind a ChatGPT login and a Google login.

It takes the same arguments, and logs each request for a reply with the key `authorization` added.
"""

import json
import sys

import mock_model
from mock_protocols import gemini_message

FRESH = {"access_token": "fresh-login", "refresh_token": "next-refresh", "expires_in": 3600}
ACCOUNT = {"currentTier": {"id": "free-tier"}, "cloudaicompanionProject": "demo"}


class Handler(mock_model.Handler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):  # noqa: N802
        # The status with which Codex gives up on a WebSocket at once.
        self.send_failure({"status": 426 if self.headers.get("upgrade") else 404})

    def do_POST(self):  # noqa: N802
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        path = self.path.partition("?")[0]
        if path.endswith("/token"):
            self.send_json(FRESH)
        elif path.endswith(("/responses", "enerateContent")):
            self.answer(path, json.loads(sent))
        else:
            self.send_json(ACCOUNT)

    def answer(self, path, body):
        body = body.pop("request", {}) | body | {"authorization": self.headers["authorization"]}
        # A model can call a tool that it was not offered.
        step = mock_model.choose_step(self.server.script, body | {"tools": ["any"]})
        with self.server.log_lock, self.server.log.open("a") as log:
            log.write(json.dumps(body) + "\n")
        if "status" in step[0]:
            error = {"code": step[0]["status"]} | step[0]
            self.send_body(error.pop("status"), "application/json", json.dumps({"error": error}))
        elif path.endswith("/responses"):
            self.send_body(200, "text/event-stream", mock_model.reply_to(path, body, step))
        else:
            event = json.dumps({"response": gemini_message(step)})
            self.send_body(200, "text/event-stream", f"data: {event}\n\n")


if __name__ == "__main__":
    mock_model.Handler = Handler
    sys.exit(mock_model.main(*sys.argv[1:]))
