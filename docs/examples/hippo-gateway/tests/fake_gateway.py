import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

from hippo_core.models import ModelAuthError, ModelQuotaError, ModelTimeoutError

STATUSES = {ModelAuthError: 401, ModelQuotaError: 429, ModelTimeoutError: None}


class FakeGateway(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/complete"
        self.received, self.stopped = [], Event()
        self.answer("[]")
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def answer(self, text):
        self.status, self.body = 200, {"text": text}

    def fail(self, error, message):
        self.status, self.body = STATUSES.get(error, 503), {"error": message}

    def stop(self):
        self.stopped.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.received.append(f"{sent['system']}\n{sent['prompt']}")
        if self.server.status is None:
            self.server.stopped.wait(5)
            return
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(json.dumps(self.server.body).encode())
