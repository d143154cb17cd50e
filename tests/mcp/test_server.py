"""The server, spoken to as a client speaks."""

import json

from hippo_core.text import estimate_tokens
from support.working import CART, begin, commit, replaces

CLIENT = {"name": "some-agent", "version": "1"}
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": CLIENT}
ENVELOPE = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientInfo": CLIENT,
    "io.modelcontextprotocol/clientCapabilities": {},
}
OPENING = [
    {"id": "hello", "method": "initialize", "params": HELLO},
    {"method": "notifications/initialized"},
]
PROBE = {"id": "probe", "method": "server/discover", "params": {"_meta": ENVELOPE}}
PLUGIN = """
import sys
from hippo_core.providers import hookimpl
from hippo_core.tools import Tool, parameters

def noisy(call):
    print("stray output")
    return call.agent + " \\udc80"

def crash(call):
    raise KeyError("first\\nsecond")

@hookimpl
def hippo_tools():
    runs = {"noisy": noisy, "crash": crash, "leave": lambda call: sys.exit(3)}
    return [Tool(name, "For a test.", parameters(), run) for name, run in runs.items()]
"""


def call(id, name, **arguments):
    return {"id": id, "method": "tools/call", "params": {"name": name, "arguments": arguments}}


def talk(machine, messages, *args, **options):
    """Send everything and close the input at once. Each request must get exactly one reply."""
    lines = (
        m if isinstance(m, str) else json.dumps({"jsonrpc": "2.0", **m}, ensure_ascii=False)
        for m in messages
    )
    output = machine.hippo("mcp", *args, stdin="\n".join(lines) + "\n", **options).stdout
    replies = [json.loads(line) for line in output.split("\n")[:-1]]
    asked = [m["id"] for m in messages if isinstance(m, dict) and "id" in m]
    assert sorted(reply["id"] for reply in replies if reply["id"]) == sorted(asked)
    return {reply["id"]: reply.get("result") or reply["error"] for reply in replies}


def text(result, failed=False):
    assert result["isError"] == failed, result
    return result["content"][0]["text"]


def test_an_agent_searches_reads_and_hands_off(shop):
    shop.transcript("old").human("Ship to Đà Nẵng and 日本 by sea").agent("Booked the freighter.")
    shop.transcript("other", cwd=shop.home).human("Đà Nẵng has the best noodles")
    shop.hippo("ingest")
    replies = talk(
        shop,
        [
            PROBE,
            *OPENING,
            {"id": "list", "method": "tools/list"},
            call("recall", "recall", query="Đà 日本"),
            call("turns", "read_turns", session="old", around=0),
            call("note", "read_note", note="Payments"),
            call("context", "context", task="payment retries"),
            call("end", "end_session", session="new", handoff="See [[Payments]]."),
        ],
        "serve",
        "--project",
        shop.project,
        cwd=shop.home,
        env={"PYTHONIOENCODING": "cp1252"},
    )

    tools = {tool["name"]: tool["annotations"]["readOnlyHint"] for tool in replies["list"]["tools"]}
    assert (tools["recall"], tools["end_session"]) == (True, False)
    assert "Đà Nẵng and 日本" in text(replies["recall"])
    assert "noodles" not in text(replies["recall"])
    assert "freighter" in text(replies["turns"])
    assert "Amounts are cents" in text(replies["note"])
    assert "3 attempts" in text(replies["context"])
    assert "notes/Payments.md" in text(replies["end"])


def listing(machine):
    """The tools by name, and what they and the instructions cost."""
    replies = talk(machine, [*OPENING, {"id": "list", "method": "tools/list"}])
    tokens = estimate_tokens(json.dumps(replies["list"]) + replies["hello"]["instructions"])
    return {tool["name"]: tool for tool in replies["list"]["tools"]}, tokens


def test_only_what_a_workspace_uses_is_listed(machine):
    everywhere = {"recall", "read_turns", "read_handoff", "file_history"}
    assert listing(machine)[0].keys() == everywhere
    machine.hippo("init")
    tools, tokens = listing(machine)
    assert tools.keys() - everywhere == {"context", "read_note", "end_session"}
    assert tokens < 650

    machine.hippo("facts", "init")
    more, tokens = listing(machine)
    assert more.keys() - tools.keys() == {"remember", "get", "ask_canon"}
    assert tokens < 880

    machine.hippo("config", "set", "mcp_all_tools", "true")
    every, _ = listing(machine)
    assert {"outcome", "status", "share", "resolve"} < every.keys()
    assert "budget" in every["recall"]["inputSchema"]["properties"]


def test_what_is_not_listed_still_answers_and_other_plugins_are_listed(shop):
    shop.write("extra/odd.py", PLUGIN)
    shop.write("extra/odd-1.dist-info/METADATA", "Name: odd\nVersion: 1\n")
    shop.write("extra/odd-1.dist-info/entry_points.txt", "[hippo.plugins]\nodd = odd\n")
    shop.env["PYTHONPATH"] = str(shop.project / "extra")
    keep = call("keep", "remember", text="Refunds take a day", tag="money")
    find = call("find", "recall", query="refunds", limit=1)
    replies = talk(shop, [*OPENING, {"id": "list", "method": "tools/list"}, keep, find])
    names = {tool["name"] for tool in replies["list"]["tools"]}
    assert "noisy" in names
    assert "remember" not in names
    assert "Refunds take a day" in text(replies["find"])
    assert "remember" in listing(shop)[0]


def test_an_agent_reads_handoffs_and_a_files_history(shop):
    begin(shop)
    old = shop.transcript("old-1").human("Let the cart retry five times")
    replaces(old, "src/cart.py", "retries = 3", "retries = 5")
    old.agent("It retries five times now, because the gateway drops one call in four.")
    shop.transcript("far-1", cwd=shop.home).human("Plan the zeppelin").agent("Planned.")
    commit(shop, {"src/cart.py": CART.replace("= 3", "= 5")}, "Retry more often")
    shop.hippo("ingest")
    replies = talk(
        shop,
        [
            *OPENING,
            call("answer", "read_handoff", session="old"),
            call("end", "end_session", handoff="The refund path is still untested."),
            call("latest", "read_handoff"),
            call("far", "read_handoff", session="far"),
            call("line", "file_history", file="src/cart.py", line=4),
            call("outside", "file_history", file="../elsewhere.py"),
        ],
    )
    assert "drops one call in four" in text(replies["answer"])
    assert "handoff: The refund path is still untested." in text(replies["latest"])
    assert "zeppelin" not in text(replies["latest"]) + text(replies["far"], failed=True)
    for said in ("old-1", "retry five times", "drops one call", "Retry more often"):
        assert said in text(replies["line"])
    assert "outside this project" in text(replies["outside"], failed=True)


def test_a_client_may_stay_with_the_protocol_that_it_discovered(shop):
    request = call("note", "read_note", note="Payments")
    request["params"]["_meta"] = ENVELOPE
    replies = talk(shop, [PROBE, request])
    assert "`recall`" in replies["probe"]["instructions"]
    assert "Amounts are cents" in text(replies["note"])


def test_the_server_outlives_bad_requests_and_bad_tools(machine):
    machine.write("extra/odd.py", PLUGIN)
    machine.write("extra/odd-1.dist-info/METADATA", "Name: odd\nVersion: 1\n")
    machine.write("extra/odd-1.dist-info/entry_points.txt", "[hippo.plugins]\nodd = odd\n")
    failing = [
        call("no tool is named", "missing"),
        call("query", "recall", query=3),
        call("hippo init", "read_note", note="Payments"),
        call("KeyError", "crash"),
        call("SystemExit", "leave"),
    ]
    replies = talk(
        machine,
        [
            "not JSON",
            {"id": "bare probe", "method": "server/discover"},
            *OPENING,
            '{"cut off": ',
            {"id": "unknown", "method": "no/such"},
            {"id": "malformed", "method": "tools/call", "params": 3},
            *failing,
            call("noisy", "noisy"),
        ],
        env={"PYTHONPATH": str(machine.project / "extra")},
    )

    assert replies["unknown"]["code"] == -32601
    for cause in (request["id"] for request in failing):
        [line] = text(replies[cause], failed=True).splitlines()
        assert cause in line
    assert "some-agent" in text(replies["noisy"])
