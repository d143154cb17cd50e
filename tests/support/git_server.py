"""A real git server on loopback: `git http-backend` behind TLS, with a test certificate."""

import ssl
import subprocess
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import trustme


class Repository:
    def __init__(self, machine, folder, url):
        self.machine, self.folder, self.url = machine, folder, url
        folder.mkdir(parents=True)
        self.git("init", "--initial-branch=main")
        self.git("config", "core.compression", "1")

    def git(self, *args, **options):
        return self.machine.git(*args, cwd=self.folder, **options).stdout.strip()

    def commit(self, files=None):
        """Write `files`, commit the whole folder and return the commit's id."""
        for path, content in (files or {}).items():
            self.machine.write(self.folder / path, content)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message=Change")
        return self.git("rev-parse", "HEAD")


class GitServer:
    """Serves inside a `with` block. Clients trust it through `certificate`, its authority's file.

    Set `intercept` to a function of the request to answer in git's place, with
    `request.reply(status, headers, body)`; `request.from_git()` gives those three as git would.
    """

    def __init__(self, machine, name="server", host="127.0.0.1"):
        self.machine, self.root = machine, machine.root / name
        self.root.mkdir()
        self.requests = []
        self.intercept = None
        authority = trustme.CA()
        self.certificate = self.root / "authority.pem"
        authority.cert_pem.write_to_path(self.certificate)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(host).configure_cert(context)
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Request)
        self._http.socket = context.wrap_socket(self._http.socket, server_side=True)
        self._http.owner = self
        self.url = f"https://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def repository(self, name):
        return Repository(self.machine, self.root / name, f"{self.url}/{name}")


class _Request(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server.owner
        server.requests.append(self)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with suppress(OSError):  # the client hangs up on what it refuses
            if server.intercept:
                server.intercept(self)
            else:
                self.reply(*self.from_git())

    def do_POST(self):
        self.do_GET()

    def from_git(self):
        server = self.server.owner
        path, _, query = self.path.partition("?")
        env = {
            **server.machine.env,
            "GIT_PROJECT_ROOT": str(server.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        git = subprocess.run(["git", "http-backend"], input=self.body, env=env, capture_output=True)
        head, _, body = git.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return int(headers.pop("Status", "200").split()[0]), headers, body

    def reply(self, status, headers=None, body=b""):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
