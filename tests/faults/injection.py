"""Counts a process's write steps from outside the product, and strikes at one of them."""

import builtins
import errno
import io
import os
import re
import resource
import signal
import sqlite3
import sys

from hippo_local.search_index import SearchIndex

_CHANGES = ("os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.chmod", "os.truncate", "os.link")
_NEED_ROOM = ("open", "os.mkdir", "os.rename", "os.link")
NEED_NO_ROOM = ("os.remove", "os.rmdir", "os.chmod")
_WRITING_SQL = re.compile(
    r"\s*(BEGIN|COMMIT|INSERT|UPDATE|DELETE|CREATE|VACUUM|PRAGMA (wal_|journal_|user_version =))"
)


def at_each_step(step):
    """Call `step(kind, target)` before each write of this process."""
    _watch_files(step)
    _watch_sqlite(step)
    _watch_tantivy(step)


def strike(fault, number, tell):
    """At step `number`: `kill` the process, leave the disk `full`, or fill it for a `moment`.

    A limit of 0 on the size of files makes the writes of SQLite and tantivy really fail too.
    """
    limits, left = resource.getrlimit(resource.RLIMIT_FSIZE), number

    def step(kind, target):
        nonlocal left
        left -= 1
        if left == -1:
            tell(f"{kind} {target}")
            if fault == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
            if kind in _NEED_ROOM:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), target)
        elif left == -2 and fault == "moment":
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    at_each_step(step)


def _watch_files(step):
    def audit(event, arguments):
        if event == "open":
            path, _, flags = arguments
            if flags & os.O_CREAT and not isinstance(path, int) and not os.path.exists(path):
                step(event, str(path))
        elif event in _CHANGES and (event != "os.mkdir" or not os.path.exists(arguments[0])):
            step(event, str(arguments[event == "os.rename"]))

    def opening(file, mode="r", *arguments, real=io.open, **options):
        opened = real(file, mode, *arguments, **options)
        if mode[0] in "wxa" and not isinstance(file, int):
            step("write", str(file))
        return opened

    sys.addaudithook(audit)
    builtins.open = io.open = opening


def _watch_sqlite(step):
    def connect(*arguments, real=sqlite3.connect, **options):
        connection = real(*arguments, **options)
        connection.set_trace_callback(lambda sql: _WRITING_SQL.match(sql) and step("sql", sql[:40]))
        return connection

    sqlite3.connect = connect


def _watch_tantivy(step):
    class Writer:
        def __init__(self, real):
            self._real = real

        def __getattr__(self, name):
            step("tantivy", name)
            return getattr(self._real, name)

    SearchIndex.writer = lambda index, real=SearchIndex.writer: Writer(real(index))
