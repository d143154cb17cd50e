"""Tells the text that VS Code writes from a person's words and a tool's output. Hooks use it."""

from hippo_core.lazy import regex

ID_PREFIX = "vscode-"
ACCEPTANCE = "Start implementation"
"""What the button under a plan sends."""

_NOT_TYPED = regex(
    r"\[Terminal [\w-]+ notification: "
    r"|#createFile the plan as is into an untitled file"
    r"|(?:@[\w.-]+\s*)?(?:/[\w:.-]+)?\Z"
)
_REFUSALS = ("The user chose to skip the tool call", "The user cancelled the tool call")
_ERRORS = (
    "ERROR while calling tool",
    "ERROR: Your input to the tool was invalid",
    "Applying patch failed",
    "String replacement failed",
)
_EXIT_CODE = regex(r"(?:^|\n)Command exited with code (\d{1,10})\s*\Z")
_INTERRUPTED = 130
_MCP_NAME = regex(r"^mcp_hippo\d*_")


def typed_text(text: str) -> str | None:
    """None for a notice, a button's text, or a participant or command with no words after it."""
    bare = text.strip()
    return None if bare == ACCEPTANCE or _NOT_TYPED.match(bare) else text


def tool_name(name: str) -> str:
    """VS Code numbers a server that two of its files list."""
    return _MCP_NAME.sub("mcp__hippo__", name)


def is_refusal(output: str) -> bool:
    return output.startswith(_REFUSALS)


def has_failed(tool: str, output: str, exit_code: object = None) -> bool:
    if exit_code is None and "terminal" in tool.lower():
        stated = _EXIT_CODE.search(output[-100:])
        exit_code = stated and int(stated[1])
    # VS Code gives -1 to a command that was cancelled.
    exited = isinstance(exit_code, int) and exit_code > 0 and exit_code != _INTERRUPTED
    return exited or output.lstrip().startswith(_ERRORS)
