"""Keys, and what the holder of one can and cannot reach."""

import asyncio
import html
import json
import re

import httpx
from mcp.types import Implementation

from hippo_core.app import Hippo
from hippo_core.redaction import redact
from hippo_core.tools import Tool, parameters
from hippo_mcp.toolbox import Toolbox
from support.serving import connected, new_key, serving, signed_in

READING = {"recall", "context", "read_note", "read_turns", "read_handoff", "file_history"}
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


def ping(origin, key, **headers):
    sent = {"Authorization": f"Bearer {key}", "Accept": "application/json", **headers}
    return httpx.post(f"{origin}/mcp", json=PING, headers=sent, timeout=60).status_code


def test_keys_are_shown_once_and_never_take_the_humans_name(shop):
    shop.hippo("facts", "init")
    config = "notes/_hippo/config.yaml"
    shop.write(config, shop.read(config).replace("human: human", "human: Zoë Hart"))
    key, file = new_key(shop, "ci", "read"), shop.hippo_home / "keys.json"
    assert key[10:] not in file.read_text() + redact(f"use {key} there")
    assert file.stat().st_mode & 0o777 == 0o600
    assert shop.json("keys", "list") == [
        {"name": "ci", "scope": "read", "created": "2026-03-14T12:00:00Z"}
    ]
    refusals = {"human": "reserved", "dev": "own name", "zoe-hart": "own name"}
    for name, why in (refusals | {"Human": "lower-case", "ci": "already"}).items():
        assert why in shop.hippo("keys", "add", name, "--scope", "read", code=1).stderr
    assert key not in shop.hippo("keys", "revoke", key, code=1).stderr
    assert "--url" in shop.hippo("serve", "--url", "https://hippo.test/below", code=1).stderr

    newer = file.read_text().replace('"version": 1', '"version": 2')
    file.write_text(newer)
    assert "newer hippo" in shop.hippo("keys", "revoke", "ci", code=1).stderr
    assert file.read_text() == newer


def test_a_key_fixes_the_name_and_the_tools_until_it_is_revoked(shop):
    reader, writer = new_key(shop, "reader", "read"), new_key(shop, "scout", "remember")

    async def work(origin):
        async with connected(origin, reader) as agent:
            assert (await agent.tools()).keys() == READING
            assert "3 attempts" in await agent.call("recall", query="retries")
            assert "no tool is named" in await agent.call("remember", text="No", fails=True)
        posing = Implementation(name="human", version="1")
        async with connected(origin, writer, mode="legacy", client_info=posing) as agent:
            assert (await agent.tools()).keys() - READING == {"remember", "end_session"}
            await agent.call("remember", text="The cache key omits the locale")
            await agent.call("remember", text="Mine", agent="human", fails=True)
            await agent.call("end_session", handoff="Theirs", session="a-persons", fails=True)
            await agent.call("end_session", handoff="Looked at [[Payments]].")
            await agent.call("sleep_start", model="any", fails=True)

    with serving(shop) as origin:
        asyncio.run(work(origin))
        assert httpx.post(f"{origin}/mcp?key={writer}", json=PING).status_code == 401
        assert ping(origin, writer) == 200
        shop.hippo("keys", "revoke", "scout")
        assert (ping(origin, writer), ping(origin, reader)) == (401, 200)
    assert [memory["reporter"] for memory in shop.json("memories")] == ["scout"]
    assert [record["owner"] for record in shop.records("sessions")] == ["scout"]


def test_a_plugins_writing_tool_reaches_no_key_unless_it_says_so(shop):
    class Plugins:
        def answers(self, hook):
            return [("pets", Tool("feed", "Writes.", parameters(), str, reads_only=False))]

    app = Hippo()
    app.plugins = Plugins()
    assert "feed" in Toolbox(app).tools
    assert "feed" not in Toolbox(app, ("read", "remember", "curate")).tools
    assert "sleep_start" not in Toolbox(Hippo()).tools


def test_a_key_sees_nothing_else_of_the_host(shop):
    other = shop.root / "moonshot"
    other.mkdir()
    shop.hippo("init", cwd=other)
    foreign_key = shop.hippo("keys", "add", "ci", "--scope", "read", cwd=other).stdout.strip()
    shop.hippo("secrets", "keygen")
    ours = shop.transcript("ours-1").human(f"Fix the retries in {shop.project}/pay.py")
    ours.edit("pay.py").agent(f"The retries read {shop.home}/.netrc first.")
    shop.transcript("theirs-1", cwd=other).human("No, the zeppelin retries are wrong").edit("z.py")
    shop.hippo("ingest")
    shop.hippo("remember", "--global", "Every zeppelin needs retries")
    shop.hippo("remember", "The retries are capped")
    shop.hippo("remember", "--secret", "The retries passport is XK4471903", "--about", "Walrus")
    (everywhere,) = (each["id"] for each in shop.json("memories", "--global"))
    key = new_key(shop, "scout", "remember")
    private = ("zeppelin", "moonshot", "theirs-1", "xk4471903", "walrus", str(shop.root).lower())

    def check(text, where):
        plain = html.unescape(re.sub(r"</?mark>", "", text)).lower().replace("%2f", "/")
        assert not [word for word in private if word in plain], where

    async def work(origin):
        async with connected(origin, key) as agent:
            assert "all_projects" not in str(await agent.tools())
            await agent.call("recall", query="retries", all_projects=True, fails=True)
            assert "no session has" in await agent.call("read_turns", session="th", fails=True)
            await agent.call("file_history", file="../moonshot/z.py", fails=True)
            await agent.call("file_history", file="notes/Payments.md", line=1, fails=True)
            await agent.call("outcome", good=False, id=everywhere, fails=True)
            assert "$WORKSPACE/pay.py" in await agent.call("read_turns", session="ours")
            for name, arguments in (
                ("recall", {"query": "retries passport"}),
                ("recall", {"query": "zepelin"}),
                ("context", {"task": "retries"}),
                ("context", {}),
                ("ask_canon", {"question": "retries passport"}),
                ("status", {}),
                ("read_handoff", {}),
                ("file_history", {"file": "pay.py"}),
            ):
                check(await agent.call(name, **arguments), name)

    with serving(shop) as origin, signed_in(origin, key) as client:
        asyncio.run(work(origin))
        assert ping(origin, foreign_key) == 401
        # Every page that a link leads to, so that a page added later is checked too.
        seen, waiting = set(), {"/", "/search?q=retries", "/search?q=zepelin", "/search?q=shop"}
        while waiting:
            seen.add(address := waiting.pop())
            response = client.get(address)
            assert response.status_code < 500, address
            check(response.text, address)
            links = re.findall(r'<a [^>]*href="(/[^"#]*)', response.text)
            waiting |= set(map(html.unescape, links)) - seen
        assert {"/sessions/ours-1", "/memories", "/activity", "/inbox"} <= seen
        for address in ("/sessions/theirs-1", f"/memories/{everywhere}", "/health", "/setup"):
            assert client.get(address).status_code in (400, 404), address
        client.post("/inbox", data={"text": "The gate code changed", "agent": "human"})
    inbox = shop.project / "notes/inbox"
    assert [f.parent.name for f in inbox.rglob("*.md") if "gate code" in f.read_text()] == ["scout"]


def test_behind_a_proxy_only_the_public_address_counts(shop):
    key, public = new_key(shop, "ci", "read"), {"Host": "hippo.test"}
    with serving(shop, "--url", "https://Hippo.test:443/") as origin:
        assert ping(origin, key, **public) == 200
        assert ping(origin, key) == 421
        assert ping(origin, key, **public, Origin="http://hippo.test") == 403
        form = {**public, "Origin": "https://hippo.test"}
        cookie = httpx.post(f"{origin}/sign-in", data={"key": key}, headers=form).headers[
            "set-cookie"
        ]
        assert cookie.startswith("__Host-") and key not in cookie
        assert {"Secure", "HttpOnly", "SameSite=strict"} <= set(cookie.split("; "))
        large = json.dumps({"padding": "x" * 2**20})
        assert httpx.post(f"{origin}/mcp", content=large, headers=public).status_code == 413


def test_a_browser_signs_in_and_out_and_revoking_ends_its_visit(shop, browser):
    key, page = new_key(shop, "laptop", "read"), browser.new_page()

    def sign_in(text):
        page.get_by_label("Key").fill(text)
        with page.expect_navigation():
            page.get_by_role("button", name="Sign in").click()

    with serving(shop) as origin:
        page.goto(f"{origin}/notes")
        sign_in(key[:-1])
        assert "unknown or was revoked" in page.get_by_role("alert").inner_text()
        sign_in(f" {key} ")
        assert page.url == f"{origin}/" and page.evaluate("document.cookie") == ""
        cookies = page.context.cookies()
        with page.expect_navigation():
            page.get_by_role("button", name="Sign out").click()
        page.context.add_cookies(cookies)
        page.goto(f"{origin}/notes")
        sign_in(key)
        page.goto(f"{origin}/notes")
        assert "Payments" in page.inner_text("main")

        shop.hippo("keys", "revoke", "laptop")
        new_key(shop, "laptop", "read")
        page.reload()
        assert page.url == f"{origin}/sign-in"
