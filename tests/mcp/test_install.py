"""hippo's entry in each client's settings."""

import json
import tomllib

import pytest

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_mcp.clients import known_clients
from hippo_mcp.installing import Registration

PROGRAM = ["/opt/First Last/hippo"]
FILES = {
    "claude-code": ".claude.json",
    "codex": ".codex/config.toml",
    "gemini": ".gemini/settings.json",
    "opencode": ".config/opencode/opencode.json",
    "cursor": ".cursor/mcp.json",
}


def registered(name, text):
    client = next(client for client in known_clients() if client.name == name)
    client.file.parent.mkdir(parents=True, exist_ok=True)
    client.file.write_bytes(text.encode())
    return Registration(Hippo(), client), client.file


@pytest.mark.parametrize(
    ("client", "text"),
    [
        ("claude-code", '\ufeff{\r\n\t"name": "Zoë",\r\n\t"cost": 1.50\r\n}\r\n'),
        ("claude-code", '{"mcpServers":{"other":{"url":"http://a/*b*/"}}}'),
        ("gemini", '// mine {\n{ // top\n  "a": "//", /* b */ "c": 1 // last\n}\n'),
        ("opencode", '{\n  "mcp": {\n    // "old": {},\n  },\n  "x": [1, /* y */],\n}\n'),
        ("cursor", '{\n  "mcpServers": {\n    // why\n    "other": {"command": "x"}\n  }\n}\n'),
        ("codex", ""),
        ("codex", '\ufeff# mine\r\nmodel = "x"  # best\r\n'),
        ("codex", '[mcp_servers.hippo2]\ncommand = "x"\n\n# about tui\n[tui]\na = 1\n# end\n'),
        ("codex", 'mcp_servers.other.command = "x"\n'),
    ],
)
def test_the_rest_of_a_file_keeps_its_bytes(client, text, monkeypatch):
    registration, file = registered(client, text)
    assert registration.install(PROGRAM)
    assert not registration.install(PROGRAM)
    assert registration.command()[:2] == [*PROGRAM, "mcp"]
    if text:
        assert file.with_name(f"{file.name}.hippo-backup").read_bytes() == text.encode()

    monkeypatch.setenv("HIPPO_HOME", "/srv/memory")
    moved = Registration(Hippo(), registration.client)
    assert moved.state(PROGRAM) == "outdated"
    assert moved.install(["/usr/bin/python3", "-P", "-m", "hippo_cli"])
    assert moved.home() == "/srv/memory"

    assert moved.uninstall()
    assert not moved.uninstall()
    assert file.read_bytes() == text.encode()


def test_what_a_person_added_in_and_around_the_entry_stays():
    own = '[mcp_servers.hippo]\ncommand = "/old/hippo"\nargs = [\n  "mcp", "-w", "/notes",\n]\n'
    own += '# slow disk\nstartup_timeout_sec = 30\n\n[mcp_servers.hippo.env]\nTZ = "UTC"\n'
    rest = "\n# about tui\n[tui]\na = 1\n"
    registration, file = registered("codex", own + rest)
    registration.install(PROGRAM)
    assert file.read_text() == own.replace("/old/hippo", *PROGRAM) + rest
    registration.uninstall()
    assert file.read_text() == rest

    last = '{"mcpServers": {"a": {}, // about a\n "hippo": {"command": "hippo", "args": ["mcp"]}}}'
    registration, file = registered("gemini", last)
    registration.uninstall()
    assert file.read_text() == '{"mcpServers": {"a": {} // about a\n }}'

    registration, file = registered("codex", 'mcp_servers = { a = { command = "x" } }\n')
    assert registration.install(PROGRAM)
    assert registration.uninstall()
    assert tomllib.loads(file.read_text()) == {"mcp_servers": {"a": {"command": "x"}}}


@pytest.mark.parametrize(
    ("client", "text", "cause"),
    [
        ("claude-code", '{"a": 1,}', "not valid JSON"),
        ("claude-code", "[]", "table of servers"),
        ("gemini", '{"mcpServers": []}', "table of servers"),
        ("codex", "model = ", "not valid TOML"),
        ("cursor", '{"mcpServers": {"hippo": {"command": "zoo"}}}', "another server"),
    ],
)
def test_a_file_that_is_not_understood_is_left_alone(client, text, cause):
    registration, file = registered(client, text)
    with pytest.raises(HippoError, match=cause):
        registration.install(PROGRAM)
    assert file.read_text() == text


def test_the_commands_serve_every_client_found(machine):
    assert "--client" in machine.hippo("mcp", "install", code=1).stderr
    files = {name: machine.home / path for name, path in FILES.items()}
    files["codex"] = machine.root / "codex/config.toml"
    machine.env |= {"CODEX_HOME": str(files["codex"].parent), "HIPPO_HOME": str(machine.root / "h")}
    for file in files.values():
        file.parent.mkdir(parents=True, exist_ok=True)
    files["claude-code"].symlink_to(machine.write("dotfiles/claude.json", "{}"))
    files["gemini"].write_text("{")

    assert "not valid JSON" in machine.hippo("mcp", "install", code=1).stderr
    files["gemini"].unlink()
    program, passed = (
        str(machine.program),
        {n: machine.env[n] for n in ("CODEX_HOME", "HIPPO_HOME")},
    )
    assert tomllib.loads(files["codex"].read_text()) == {
        "mcp_servers": {"hippo": {"command": program, "args": ["mcp"], "env": passed}}
    }
    assert json.loads(files["opencode"].read_text()) == {
        "mcp": {"hippo": {"type": "local", "command": [program, "mcp"], "environment": passed}}
    }
    assert program in machine.read("dotfiles/claude.json")

    machine.hippo("mcp", "uninstall", "--client", "cursor")
    installed = [row["client"] for row in machine.json("mcp", "status") if row["installed"]]
    assert installed == ["claude-code", "codex", "opencode"]

    files["codex"].write_text(files["codex"].read_text().replace(program, "/gone/hippo"))
    [row] = [row for row in machine.json("doctor", code=1) if row["check"] == "mcp"]
    assert row["status"] == "problem"
    assert "hippo mcp install --client codex" in row["detail"]


def test_setup_reaches_editors_and_desktop_programs_and_undoes_that(machine):
    applications = machine.home / ".config"
    mine = '{\n  // mine\n  "servers": {"a": {"url": "http://a"}},\n}\n'
    stable = machine.write(applications / "Code/User/mcp.json", mine)
    roo = applications / "Cursor/User/globalStorage/rooveterinaryinc.roo-cline"
    for folder in (applications / "Code - Insiders/User", applications / "Claude", roo):
        folder.mkdir(parents=True)
    machine.hippo("setup", "--yes", "--no-schedule")

    program = str(machine.program)
    insiders = json.loads((applications / "Code - Insiders/User/mcp.json").read_text())
    assert insiders == {
        "servers": {"hippo": {"type": "stdio", "command": program, "args": ["mcp"]}}
    }
    desktop = json.loads((applications / "Claude/claude_desktop_config.json").read_text())
    assert desktop["mcpServers"]["hippo"]["args"] == ["mcp", "serve", "--all-projects"]
    installed = [row["client"] for row in machine.json("mcp", "status") if row["installed"]]
    assert installed == ["claude-desktop", "vscode", "vscode", "roo"]

    machine.hippo("setup", "--yes", "--undo")
    assert stable.read_text() == mine
    assert not any((applications / "Claude").iterdir())
    assert not any(row["installed"] for row in machine.json("mcp", "status"))


def test_the_entry_carries_the_variables_that_move_history(machine):
    names = ("CURSOR_DATA_DIR", "QWEN_RUNTIME_DIR", "VSCODE_PORTABLE", "XDG_CONFIG_HOME")
    moved = {name: str(machine.root / name) for name in names}
    machine.hippo("mcp", "install", "--client", "qwen", env=moved)
    settings = json.loads((machine.home / ".qwen/settings.json").read_text())
    assert moved.items() <= settings["mcpServers"]["hippo"]["env"].items()
