"""Tells what Copilot CLI adds to prompts and tool results from the text itself."""

from hippo_core.lazy import regex

ID_PREFIX = "copilot-"
SESSIONS, EVENTS, DESCRIPTION = "session-state", "events.jsonl", "workspace.yaml"

SHELLS = frozenset({"bash", "powershell"})
POLLS = frozenset({"read_bash", "read_powershell"})
"""They give more of the output of a command that was left running."""

# How a command's template starts, and what stands before the person's words at its end.
_TEMPLATES = {
    "[[PLAN]] I want to create an implementation plan.": "\n\nMy request: ",
    "The user has requested ": "\n\nAdditional instructions: ",
    "You are now in fleet mode.": "\n\nUser request: ",
    "The user explicitly invoked the ": "\n\nARGUMENTS: ",
}
_OPENINGS = (
    "<system_notification>",
    "<skill-context",
    "<orchestrator_constraint>",
    "\n<pr_task>",
    "The user ran /",
    "Analyze this codebase and create a .github/copilot-instructions.md",
    "You have not yet marked the task as complete",
)
_BARE_COMMAND = regex(r"/[\w:.-]+")
_LABEL = regex(r"(?m)^(?:(?:Security )?Review|Researching|Fleet deployed)(?:: |\Z)")
_HOOK_CONTEXT = regex(r'\n\nTool "[^"\n]+" \w+\. Additional guidance from postToolUse\w* hooks:\n')
_EXIT = regex(r"<[^<>\n]*(?:completed|exited) with exit code (-?\d+)>\s*\Z")
_RUNNING = regex(r"<command (?:started in [\w ]+ )?with (?:shellId|id): ([^\s>]+)[^<>\n]*>\s*\Z")
_TRAILER_CHARACTERS = 1000
_STOPPED = regex(
    r"The user rejected this tool call|Permission denied and could not request"
    r"|Tool execution was (?:aborted|cancelled|interrupted|skipped)|Request was aborted"
)


def typed_text(text: str) -> str:
    """From a prompt as the model gets it: empty if the harness wrote all of it."""
    for opening, lead in _TEMPLATES.items():
        if text.startswith(opening):
            _, found, words = text.rpartition(lead)
            return words.removesuffix("\n</skill-context>").strip() if found else ""
    return "" if text.startswith(_OPENINGS) else text.removeprefix("[[PLAN]] ").strip()


def typed_in(shown: str, sent: str) -> str:
    """From a prompt as the screen shows it, where some commands have a label for their name."""
    if sent and shown not in sent and (label := _LABEL.search(shown)):
        words = shown[label.end() :]
        return words if words in sent else ""  # The screen fills in what was left out.
    return "" if _BARE_COMMAND.fullmatch(shown) else shown


def without_hook_context(output: str) -> str:
    found = " hooks:\n" in output and _HOOK_CONTEXT.search(output)
    return output[: found.start()] if found else output


def command_failed(tool: str, output: str) -> bool:
    """A shell call counts as a success whatever its exit code, which follows its output."""
    found = (tool in SHELLS or tool in POLLS) and _EXIT.search(output[-_TRAILER_CHARACTERS:])
    return bool(found and int(found[1]))


def running_shell(output: str) -> str | None:
    """The id of the shell, if its command goes on after this output."""
    found = _RUNNING.search(output[-_TRAILER_CHARACTERS:])
    return found[1] if found else None


def was_stopped(error: str) -> bool:
    return bool(_STOPPED.match(error))
