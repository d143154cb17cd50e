"""What Cursor's stores and hooks share: its ids, its tools, and the prompts that it writes itself.

Hooks import this: keep it light.
"""

import re
from typing import Any

from hippo_agent_kit.calls import FileTools
from hippo_agent_kit.json_values import as_object, text_at

ID_PREFIX = "cursor-"

# The model's names come first, then those that the editor stores.
TOOLS = FileTools(
    path_arguments=(
        *("path", "file_path", "target_file", "target_notebook"),
        *("targetFile", "relativeWorkspacePath"),
    ),
    reading={"Read", "ReadFile", "read_file", "read_file_v2"},
    editing={"Write", "StrReplace", "MultiEdit", "EditNotebook", "Delete"}
    | {"write", "search_replace", "edit_file", "edit_file_v2", "edit_notebook", "delete_file"},
    patching={"ApplyPatch", "apply_patch"},
)

DELETING = ("Delete", "delete_file")
NO_FAILURE = (0, 130)
"""The exit codes of a success and of an interrupt."""

_BUILD_BUTTON = re.compile(r"(?m)^Implement the plan as specified, it is attached for your ref")
_NOTICE = re.compile(
    r"\s*(?:<timestamp>[^<]*</timestamp>\s*)?(?:<system_notification>"
    r"|Briefly inform the user about the task result|Perform any necessary follow-up actions)"
)
# Cursor puts the place where a server was configured before its name.
_SCOPE = re.compile(r"^(mcp[-_]+)(?:user-|project-\d+-.*?-(?=hippo[-_]))")


def typed_text(text: str) -> str | None:
    """None for what Cursor sends when a background task ends or a plan is accepted."""
    return None if _NOTICE.match(text) or _BUILD_BUTTON.search(text) else text


def accepted_title(prompt: str) -> str | None:
    """If the prompt accepts a plan, the plan's title, which only some versions send."""
    found = _BUILD_BUTTON.search(prompt)
    return prompt[: found.start()].strip() if found else None


def called(tool: str, arguments: Any) -> tuple[str, Any]:
    """The tool that was meant, and its arguments. Newer versions reach many through one."""
    inner = text_at(arguments, "toolName")
    if inner and tool in ("CallMcpTool", "CallDynamicTool"):
        server = text_at(arguments, "server") or text_at(arguments, "namespace")
        tool = inner if server == "cursor" else f"mcp__{server}__{inner}"
        arguments = as_object(arguments).get("arguments")
    return _SCOPE.sub(r"\1", tool), arguments
