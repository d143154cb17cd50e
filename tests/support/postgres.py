"""A throw-away PostgreSQL cluster on a loopback port, and a proxy that fails on demand."""

import os
import select
import shutil
import socket
import subprocess
import tempfile
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

# Read now: the `machine` fixture clears the environment.
_REQUIRED = os.environ.get("HIPPO_REQUIRE_AGENTS") == "1"
_INITDB = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=shutil.which("initdb"))
VARIABLE = "HIPPO_POSTGRES_DSN"
PASSWORD = "pw-7c1f9e"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Database:
    def __init__(self, port, name):
        self.port, self.name = port, name

    def dsn(self, role, port=None):
        return f"postgresql://{role}:{PASSWORD}@127.0.0.1:{port or self.port}/{self.name}"

    def sql(self, statement, role="admin"):
        import psycopg  # Every test loads this module, also where only one plugin is installed.

        with psycopg.connect(self.dsn(role), autocommit=True) as db:
            answer = db.execute(statement)
            return answer.fetchall() if answer.description else answer.rowcount

    def sibling(self, *, set_up=True):
        """A new database in the same cluster."""
        from hippo_postgres.server import Server

        other = Database(self.port, f"team_{os.urandom(4).hex()}")
        self.sql(f"CREATE DATABASE {other.name} OWNER hippo_owner")
        if set_up:
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv(VARIABLE, other.dsn("hippo_owner"))
                Server(VARIABLE).set_up()
        return other


@contextmanager
def running_cluster(settings="-c fsync=off -c autovacuum=off"):
    """Its own folder and port, so that each of xdist's workers can have one."""
    folder, port = Path(tempfile.mkdtemp(prefix="hippo-pg-")), free_port()
    (folder / "password").write_text(PASSWORD)
    user = {"user": "nobody", "extra_groups": []} if os.geteuid() == 0 else {}
    if user:
        for path in (folder, folder / "password"):
            shutil.chown(path, "nobody")

    def run(program, *arguments):
        command = [Path(_INITDB).with_name(program), "-D", "data", *arguments]
        subprocess.run(command, cwd=folder, env={}, check=True, capture_output=True, **user)

    run("initdb", "-N", "-Uadmin", "-EUTF8", "--locale=C", "-Ascram-sha-256", "--pwfile=password")
    run("pg_ctl", "start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k '' {settings}")
    try:
        main = Database(port, "postgres")
        main.sql(f"CREATE ROLE hippo_member; CREATE ROLE hippo_owner LOGIN PASSWORD '{PASSWORD}'")
        for role in ("dev", "ops"):
            main.sql(f"CREATE ROLE {role} LOGIN PASSWORD '{PASSWORD}' IN ROLE hippo_member")
        yield main
    finally:
        run("pg_ctl", "stop", "-m", "immediate")
        shutil.rmtree(folder)


@pytest.fixture(scope="session")
def cluster():
    if not _INITDB:
        (pytest.fail if _REQUIRED else pytest.skip)("PostgreSQL is not installed")
    with running_cluster() as main:
        yield main


@pytest.fixture
def database(cluster):
    return cluster.sibling()


@contextmanager
def proxy(port, *, at, times=1, fault="cut"):
    """Yields a port that leads to `port` until clients have sent the bytes `at` so many times.

    Then it is `cut` before they arrive, is cut with their answer `lost`, or goes `silent`.
    """
    listener, done, left = socket.create_server(("127.0.0.1", 0)), threading.Event(), [times]

    def relay(client):
        with client, socket.create_connection(("127.0.0.1", port)) as server, suppress(OSError):
            while data := (ready := select.select([client, server], [], [])[0][0]).recv(1 << 16):
                left[0] -= ready is client and at in data
                if left[0] <= 0 and ready is client:
                    if fault == "lost":
                        server.sendall(data)
                        server.recv(1)
                    if fault == "silent":
                        done.wait()
                    return
                (server if ready is client else client).sendall(data)

    def serve():
        with suppress(OSError):
            while True:
                threading.Thread(target=relay, args=(listener.accept()[0],), daemon=True).start()

    threading.Thread(target=serve, daemon=True).start()
    with listener:
        try:
            yield listener.getsockname()[1]
        finally:
            done.set()
            listener.shutdown(socket.SHUT_RDWR)
