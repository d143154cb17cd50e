"""Fetching from a real git server over https."""

import base64
import hashlib
import random
import struct
import tempfile
import threading
import tracemalloc
import zlib

import pytest

from hippo_core.errors import HippoError
from hippo_git import https, packfile
from hippo_git.remote import remote_tree
from support.git_server import GitServer

MIB = 1024 * 1024


@pytest.fixture
def server(machine, monkeypatch, capfd):
    temporary = machine.root / "tmp"
    temporary.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    with GitServer(machine) as running:
        monkeypatch.setenv("GIT_SSL_CAINFO", str(running.certificate))
        yield running
    assert not list(temporary.iterdir())
    assert capfd.readouterr() == ("", "")


@pytest.fixture
def repo(server):
    repository = server.repository("packs.git")
    repository.commit({"a.md": "one"})
    return repository


def fetched(url, ref=None, **options):
    with remote_tree(url, ref, **options) as tree:
        return tree.commit, tree.read(tree.entries(tree.folder(""))[0], 100)


def refusal(url, ref=None, **options):
    with pytest.raises(HippoError) as caught:
        fetched(url, ref, **options)
    assert str(caught.value).isprintable()
    return str(caught.value)


def old_protocol(request):
    del request.headers["Git-Protocol"]
    request.reply(*request.from_git())


@pytest.mark.parametrize("intercept", [None, old_protocol])
def test_branches_tags_and_commits(server, repo, intercept):
    server.intercept = intercept
    first = repo.git("rev-parse", "HEAD")
    repo.git("tag", "light")
    repo.git("tag", "-m", "Release", "v1")
    repo.git("-c", "advice.nestedTag=false", "tag", "-m", "Again", "nested", "v1")
    repo.git("tag", "-m", "Not a commit", "tree", "HEAD^{tree}")
    middle = repo.commit({"a.md": "two"})
    third = repo.commit({"a.md": "three"})
    repo.git("branch", "topic/café")
    last = repo.commit({"a.md": "four"})
    repo.git("update-ref", f"refs/heads/{middle}", last)

    assert fetched(repo.url) == fetched(repo.url + "/", "main") == (last, b"four")
    assert fetched(repo.url, "topic/café") == (third, b"three")
    for tag in ("light", "v1", "nested", "refs/tags/v1"):
        assert fetched(repo.url, tag) == (first, b"one")
    assert fetched(repo.url, middle) == fetched(repo.url, middle.upper()) == (middle, b"two")
    for missing in ("mai", "1" * 40, "0" * 40, "two\nlines"):
        assert "has no branch, tag or commit" in refusal(repo.url, missing)
    assert "all 40 digits" in refusal(repo.url, first[:8])
    assert "not a commit" in refusal(repo.url, "tree")
    assert "is empty" in refusal(server.repository("empty").url)


def test_a_tree_is_read_one_level_at_a_time(repo):
    (repo.folder / "link").symlink_to("docs")
    text = "".join(f"line {number}\n" for number in range(500))
    commit = repo.commit({"docs/deep/b.md": text, "docs/deep/c.md": text + "stored as a delta"})
    listing = repo.git("ls-tree", "HEAD") + f"\n160000 commit {commit}\tsub\n"
    root = repo.git("mktree", stdin=listing)
    for _ in range(30):
        root = repo.git("mktree", stdin=f"040000 tree {root}\t..\n040000 tree {root}\tx\n")
    with remote_tree(repo.url, repo.git("commit-tree", "-m", "A billion copies", root)) as tree:
        assert [entry.name for entry in tree.entries(tree.folder(""))] == ["..", "x"]
        top = "x/" * 30
        kinds = {entry.name: entry.kind for entry in tree.entries(tree.folder(top))}
        assert kinds == {"a.md": "file", "docs": "folder", "link": "link", "sub": "submodule"}
        b, c = tree.entries(tree.folder(top + "docs/deep"))
        assert tree.read(b, 4) == b"line"
        assert tree.read(b, MIB) + b"stored as a delta" == tree.read(c, MIB)
        for path in ("absent", "a.md", "link/deep", "sub"):
            with pytest.raises(HippoError, match="has no folder"):
                tree.folder(top + path)


def test_bad_urls_are_refused_unsent_and_unrepeated(server):
    host = server.url.removeprefix("https://")
    for url in (
        f"https://dev:hunter2@{host}/r",
        f"https://hunter2@{host}/r",
        f"https://dev:hunter2/x@{host}/r",
        f"https://{host}/r?token=hunter2",
        f"https://{host}/hunter2\n",
        f"http://{host}/hunter2",
        "https://[hunter2",
        "file:///hunter2",
    ):
        message = refusal(url)
        assert "git URL" in message and "hunter2" not in message
    assert not server.requests


def test_certificates_are_always_verified(machine, server, repo, monkeypatch):
    with GitServer(machine, "other", host="elsewhere.test") as other:
        monkeypatch.setenv("GIT_SSL_CAINFO", str(other.certificate))
        assert "not trusted (IP address mismatch" in refusal(f"{other.url}/r")
    monkeypatch.setenv("GIT_SSL_CAINFO", "absent.pem")
    assert "no certificate file absent.pem" in refusal(repo.url)
    monkeypatch.delenv("GIT_SSL_CAINFO")
    machine.git("config", "--global", "http.sslVerify", "false")
    assert "certificate is not trusted" in refusal(repo.url)
    monkeypatch.setenv("SSL_CERT_FILE", str(server.certificate))
    assert fetched(repo.url)[1] == b"one"
    monkeypatch.delenv("SSL_CERT_FILE")
    machine.git("config", "--global", "http.sslCAInfo", "~/../server/authority.pem")
    assert fetched(repo.url)[1] == b"one"


def test_a_token_stays_with_its_host_and_redirects_stay_on_https(machine, server, repo):
    def private(request):
        expected = "Basic " + base64.b64encode(b"x-access-token:right").decode()
        allowed = request.headers["Authorization"] == expected
        request.reply(*request.from_git() if allowed else (401,))

    def redirect(to):
        server.intercept = lambda request: request.reply(301, {"Location": to + request.path})

    server.intercept = private
    assert fetched(repo.url, token="right")[1] == b"one"
    assert "token was refused" in refusal(repo.url, token="wrong")
    assert "private or does not exist" in refusal(repo.url)
    machine.git("config", "--global", "http.extraHeader", "Private-Token: right")
    with GitServer(machine, "other") as other:
        both = server.certificate.read_bytes() + other.certificate.read_bytes()
        server.certificate.write_bytes(both)
        other.repository("packs.git").commit({"a.md": "moved"})
        redirect(other.url)
        assert fetched(repo.url, token="right")[1] == b"moved"
        sent = {name.lower() for request in other.requests for name in request.headers}
        assert not sent & {"authorization", "private-token"}
        redirect(other.url.replace("https", "http"))
        assert "away from https" in refusal(repo.url)
    redirect("")
    assert "redirects without end" in refusal(repo.url)


def test_each_failing_server_is_named(machine, server, repo, monkeypatch):
    def cut(request):
        status, headers, body = request.from_git()
        kept = body[:-40] if b"want" in request.body else body
        request.reply(status, {**headers, "Content-Length": len(body)}, kept)

    assert "no repository is there" in refusal(f"{server.url}/absent")
    git = {"Content-Type": "application/x-git-upload-pack-advertisement"}
    for server.intercept, cause in (
        (lambda request: request.reply(200, {"Content-Type": "text/html"}), "not a git server"),
        (lambda request: request.reply(200, git, b"\x1b[2J\nnonsense"), "not usable"),
        (lambda request: request.reply(503), "HTTP 503"),
        (lambda request: None, "connection was cut"),
        (cut, "connection was cut"),
    ):
        assert cause in refusal(repo.url)
    server.intercept = None
    with monkeypatch.context() as patch:
        patch.setattr(https, "DEADLINE_SECONDS", -1)
        assert "took over" in refusal(repo.url)
    with monkeypatch.context() as patch:
        patch.setattr(https, "SILENCE_SECONDS", 0.2)
        released = threading.Event()
        server.intercept = lambda request: released.wait()
        assert "was silent" in refusal(repo.url)
        released.set()
    with GitServer(machine, "stopped") as stopped:
        pass
    assert "no server answers" in refusal(f"{stopped.url}/r")
    monkeypatch.setenv("https_proxy", stopped.url.replace("https://", "http://dev:hunter2@"))
    message = refusal(repo.url)
    assert "proxy does not connect" in message and "hunter2" not in message


def test_limits_count_the_commit_and_not_its_history(repo, monkeypatch):
    monkeypatch.setattr(https, "DOWNLOAD_LIMIT", MIB)
    monkeypatch.setattr(packfile, "UNPACKED_LIMIT", 2 * MIB)
    repo.commit({"big": random.Random(1).randbytes(MIB + 1)})
    assert "download is over 1 MiB" in refusal(repo.url)
    repo.commit({"big": bytes(MIB), "bigger": bytes(MIB + 1)})
    assert "unpacks to over 2 MiB" in refusal(repo.url)
    repo.commit({"big": ""})
    assert fetched(repo.url)[1] == b"one"


def number(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)


def packed(kind, content, size=None, base=b""):
    size = len(content) if size is None else size
    return number(size >> 4 << 7 | kind << 4 | size & 15) + base + zlib.compress(content)


def test_a_forged_pack_costs_little_memory(server, repo):
    def serve(*objects, count=None):
        pack = b"PACK" + struct.pack(">II", 2, count or len(objects)) + b"".join(objects)
        pack += hashlib.sha1(pack).digest()
        body = b"000dpackfile\n%04x\x01%s0000" % (len(pack) + 5, pack)

        def intercept(request):
            status, headers, real = request.from_git()
            request.reply(status, headers, body if b"want" in request.body else real)

        server.intercept = intercept

    def copies(claimed):
        """A delta that repeats a 64 KiB blob until it is 512 MiB."""
        blob = bytes(65536)
        delta = number(len(blob)) + number(claimed) + b"\x80" * 8192
        return packed(3, blob), packed(7, delta, base=hashlib.sha1(b"blob 65536\0" + blob).digest())

    cases = (
        ([packed(3, b"", size=2**40)], "one file is over 64 MiB"),
        ([packed(3, bytes(32 * MIB), size=10)], "damaged"),
        (copies(512 * MIB), "one file is over 64 MiB"),
        (copies(65536), "damaged"),
        ([packed(3, b"not the commit that was asked for")], "damaged"),
    )
    tracemalloc.start()
    try:
        for objects, cause in cases:
            serve(*objects)
            assert cause in refusal(repo.url)
        assert tracemalloc.get_traced_memory()[1] < 16 * MIB
    finally:
        tracemalloc.stop()
    serve(packed(3, b""), count=2**31)
    assert "over 200,000 files" in refusal(repo.url)
