"""Tells what Gemini CLI adds to prompts and tool results from the text itself."""

import re

ID_PREFIX = "gemini-"

SESSION_CONTEXT = "<session_context>"
SUMMARY_TAKEN = "Got it. Thanks for the additional context!"
"""Put into the model's mouth between a summary and the turns that are kept."""

_OPENINGS = (
    SESSION_CONTEXT,
    "<state_snapshot>",
    "<scratchpad>",
    "This is the Gemini CLI. We are setting up the context",
    "Here is the user's editor context",
    "Here is a summary of changes in the user's editor context",
    "I ran the following shell command:",
    "You have stopped calling tools without finishing.",
    "System: ",
)
# The model may put a code fence or a remark before its summary.
_SUMMARY = re.compile(
    r"^<state_snapshot>.*</state_snapshot>\s*(?:```)?\Z", re.MULTILINE | re.DOTALL
)
_ATTACHED = "--- Content from referenced files ---"
# Gemini CLI escapes `<` inside the context, so the first tag that follows is its end.
_HOOK_CONTEXT = re.compile(r"<hook_context>[^<]*</hook_context>")
_STEERING = re.compile(r"User steering update:\n<user_input>\n(.*)\n</user_input>")
# A command without arguments, or the prompt of `/init` where its name was not recorded.
_COMMAND = re.compile(r"/[\w:.-]+\Z|You are an AI agent that brings the power of Gemini directly")
_SHELL_FAILURE = re.compile(
    r"^(?:Exit Code: -?[1-9]\d*|Signal: [A-Z1-9]\w*)"
    r"(?:\n(?:Signal|Background PIDs|Process Group PGID): .*)*(?:\n</untrusted_context>)?\s*\Z",
    re.MULTILINE,
)
_SHELL_TRAILER_CHARACTERS = 1000


def without_hook_context(text: str) -> str:
    return _HOOK_CONTEXT.sub("", text).strip() if "<hook_context>" in text else text


def typed_text(text: str) -> str:
    """A prompt without the harness's additions: empty if the harness wrote all of it."""
    typed = without_hook_context(text).partition(_ATTACHED)[0].strip()
    is_added = typed.startswith(_OPENINGS) or typed == "Please continue." or _SUMMARY.search(typed)
    return "" if is_added else typed


def steering_in(text: str) -> str:
    """What a person typed while the agent worked, if this text hands that on."""
    return found[1] if (found := _STEERING.match(text)) else ""


def is_command(typed: str) -> bool:
    return bool(_COMMAND.match(typed))


def command_failed(tool: str, output: str) -> bool:
    """A shell call counts as a success whatever its exit code, which follows its output."""
    trailer = output[-_SHELL_TRAILER_CHARACTERS:]
    return tool == "run_shell_command" and bool(_SHELL_FAILURE.search(trailer))
