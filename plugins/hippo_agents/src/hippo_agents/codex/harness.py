"""Tells the text that Codex writes in a person's name from what the person typed."""

import re

ID_PREFIX = "codex-"

_INJECTED = re.compile(
    r"""\s*(?:
      </?(?:environment_context|user_instructions|user_shell_command|user_action|turn_aborted
        |skill|subagents|subagent_notification|hook_prompt|goal_context|codex_internal_context
        |recommended_plugins|image)[\s>]
    | \#\ AGENTS\.md\ instructions
    | Another\ language\ model\ started\ to\ solve\ this\ problem
    | You\ are\ performing\ a\ CONTEXT\ CHECKPOINT\ COMPACTION
    | Warning:\ (?:apply_patch\ was\ requested|The\ maximum\ number\ of\ unified\ exec)
    )""",
    re.VERBOSE,
)
_EDITOR_NOTES, _REQUEST = "# Context from my IDE setup:", "## My request for Codex:"


def typed_text(text: str) -> str:
    """A prompt without the harness's additions: empty if the harness wrote all of it."""
    if text.startswith(_EDITOR_NOTES):
        return text.rpartition(_REQUEST)[2].strip() if _REQUEST in text else ""
    return "" if _INJECTED.match(text) else text
