import signal
import subprocess

import httpx


def test_only_the_launch_link_lets_a_browser_in(shop, dashboard):
    board = dashboard()
    for path in ("/", "/review", "/static/hippo.css", "/?token=wrong", "/?token=é"):
        assert httpx.get(board.origin + path).status_code == 401

    entry = httpx.get(board.link)
    assert (entry.status_code, entry.headers["location"]) == (303, f"{board.origin}/")
    cookie = entry.headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=strict" in cookie
    assert board.link.partition("token=")[2] not in cookie
    assert httpx.get(dashboard().origin, cookies=entry.cookies).status_code == 401

    for path in ("/", "/static/hippo.css", "/static/absent.css", "/absent"):
        answer = board.client.get(path)
        assert answer.status_code == (404 if "absent" in path else 200)
        assert answer.headers["content-security-policy"].startswith("default-src 'none'")
        assert "unsafe" not in answer.headers["content-security-policy"]
        assert answer.headers["cache-control"] == "no-store"
        assert answer.headers["x-content-type-options"] == "nosniff"
        assert answer.headers["referrer-policy"] == "same-origin"


def test_other_hosts_other_origins_and_large_requests_are_refused(shop, dashboard):
    board = dashboard()
    client = board.client
    assert client.get("/", headers={"Host": "example.test"}).status_code == 421
    for origin in ("http://example.test", "null", "http://127.0.0.1:1"):
        assert client.post("/review/ok", headers={"Origin": origin}).status_code == 403
    assert httpx.post(f"{board.origin}/review/ok", cookies=client.cookies).status_code == 403

    assert client.post("/review/ok", content=b"x" * (2**20 + 1)).status_code == 413
    assert client.post("/review/ok", content=iter([b"x" * 2**16] * 17)).status_code == 413
    assert client.get("/", params={"q": "x" * 9000}).status_code == 414

    taken = shop.hippo("dashboard", "--no-open", "-p", board.origin.rpartition(":")[2], code=None)
    assert taken.returncode and "already in use; choose another port" in taken.stderr


def test_the_link_on_a_browsers_command_line_works_once(shop):
    opener = shop.write("opener", '#!/bin/sh\necho "opened $1"\n')
    opener.chmod(0o755)
    environment = {**shop.env, "BROWSER": str(opener)}
    with subprocess.Popen(
        [shop.program, "dashboard"], env=environment, stdout=subprocess.PIPE, encoding="utf-8"
    ) as server:
        try:
            link = next(line for line in server.stdout if line.startswith("opened")).split()[1]
            assert [httpx.get(link).status_code for _ in range(2)] == [303, 401]
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0
