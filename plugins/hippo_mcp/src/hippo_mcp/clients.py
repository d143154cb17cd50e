"""The MCP clients that hippo knows: where each lists its servers, and in what shape."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import field, frozen

from hippo_agent_kit.folders import agent_folder, application_folder, vscode_folders
from hippo_agent_kit.json_text import Json
from hippo_agent_kit.settings_file import Format
from hippo_mcp.toml_text import Toml

NAMES = (
    *("claude-code", "codex", "gemini", "opencode", "cursor", "copilot", "qwen"),
    *("claude-desktop", "vscode", "cline", "roo"),
)


@frozen
class Client:
    name: str
    folder: Path
    """The client makes it when it first runs."""
    file: Path
    format: Format
    section: str = "mcpServers"
    fixed: Mapping[str, Any] = field(factory=dict)
    """What every entry must hold."""
    defaults: Mapping[str, Any] = field(factory=dict)
    """What a person may change."""
    env_key: str = "env"
    args_key: str | None = "args"
    """None where `command` is the whole list."""
    arguments: Sequence[str] = ("mcp",)
    only_servers: bool = False
    """The file goes with its last server, since the client may refuse one with no section."""

    @property
    def found(self) -> bool:
        return self.folder.is_dir() or self.file.exists()


def known_clients() -> list[Client]:
    home = Path.home()
    claude = _folder("CLAUDE_CONFIG_DIR", home / ".claude")
    claude_file = _folder("CLAUDE_CONFIG_DIR", home) / ".claude.json"
    codex = _folder("CODEX_HOME", home / ".codex")
    gemini = _folder("GEMINI_CLI_HOME", home) / ".gemini"
    shared = _folder("XDG_CONFIG_HOME", home / ".config")
    opencode = _folder("OPENCODE_CONFIG_DIR", shared / "opencode")
    opencode_files = (opencode / "opencode.json", opencode / "opencode.jsonc")
    cursor = home / ".cursor"
    copilot = _folder("COPILOT_HOME", home / ".copilot")
    qwen = _folder("QWEN_HOME", home / ".qwen")
    desktop = application_folder() / "Claude"
    return [
        Client("claude-code", claude, claude_file, Json(), fixed={"type": "stdio"}),
        Client("codex", codex, codex / "config.toml", Toml(), "mcp_servers"),
        Client("gemini", gemini, gemini / "settings.json", Json(comments=True)),
        Client(
            "opencode",
            opencode,
            next(filter(Path.exists, opencode_files), opencode_files[0]),
            Json(comments=True, trailing_commas=True),
            "mcp",
            fixed={"type": "local"},
            env_key="environment",
            args_key=None,
        ),
        Client(
            "cursor",
            cursor,
            cursor / "mcp.json",
            Json(comments=True),
            # An editor does not start in the project. Cursor fills this in.
            arguments=("mcp", "serve", "--project", "${workspaceFolder}"),
        ),
        Client(
            "copilot", copilot, copilot / "mcp-config.json", Json(comments=True), only_servers=True
        ),
        Client("qwen", qwen, qwen / "settings.json", Json(comments=True)),
        Client(
            "claude-desktop",
            desktop,
            desktop / "claude_desktop_config.json",
            Json(),
            arguments=("mcp", "serve", "--all-projects"),
            only_servers=True,
        ),
        *_found_or_first(map(_vscode, vscode_folders())),
        *_found_or_first(_cline()),
        *_found_or_first(_extension("roo", "rooveterinaryinc.roo-cline", "mcp_settings.json")),
    ]


def _vscode(user: Path) -> Client:
    # With `${workspaceFolder}` it would start no server in an empty window. It tells its roots.
    format = Json(comments=True, trailing_commas=True)
    return Client(
        "vscode", user, user / "mcp.json", format, "servers", {"type": "stdio"}, only_servers=True
    )


def _cline() -> Iterator[Client]:
    data = _folder("CLINE_DATA_DIR", _folder("CLINE_DIR", Path.home() / ".cline") / "data")
    file = _folder("CLINE_MCP_SETTINGS_PATH", data / "settings/cline_mcp_settings.json")
    # Otherwise it drops a server that takes three seconds to start, and tells only its log.
    yield Client("cline", data, file, Json(), defaults={"timeout": 60}, only_servers=True)
    yield from _extension("cline", "saoudrizwan.claude-dev", "cline_mcp_settings.json")


def _extension(name: str, id: str, file: str) -> Iterator[Client]:
    for user in vscode_folders(forks=True):
        folder = user / "globalStorage" / id
        yield Client(name, folder, folder / "settings" / file, Json(), only_servers=True)


def _found_or_first(places: Iterable[Client]) -> list[Client]:
    """One client may be installed in several editors."""
    first, *others = places
    return [client for client in (first, *others) if client.found] or [first]


def _folder(variable: str, default: Path) -> Path:
    return agent_folder(variable, default).absolute()
