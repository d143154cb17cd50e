"""Sends hooks the failures that each agent really reported, aimed at a scratch machine."""

import json

from support.machine import REPOSITORY

AGENTS = REPOSITORY / "tests/agents/captures"
PAYLOADS = {
    "claude-code": REPOSITORY / "tests/claude/captures/hooks/PostToolUseFailure-Bash.json",
    "codex": AGENTS / "codex/hooks/PostToolUse-Bash-failed.json",
    "gemini": AGENTS / "gemini/hooks/AfterTool-run_shell_command-failed.json",
}
IMPORT = "python3 -c 'import stripe_gateway'"
NO_MODULE = "ModuleNotFoundError: No module named 'stripe_gateway'"


def captured(machine, file, **changes):
    text = file.read_text().replace("/tmp/demo/home/.codex", str(AGENTS / "codex"))
    return json.dumps(json.loads(text) | {"cwd": str(machine.project)} | changes)


def fail(machine, agent="claude-code", **changes):
    """What the agent's model is told."""
    payload = captured(machine, PAYLOADS[agent], **changes)
    ran = machine.hippo("hook", "tool-failure", "--agent", agent, stdin=payload)
    assert ran.stderr == ""
    return ran.stdout and json.loads(ran.stdout)["hookSpecificOutput"]["additionalContext"]


def as_gemini(command, output):
    content = f"Output: {output}\nExit Code: 1\nProcess Group PGID: 32466"
    response = {"llmContent": f"<untrusted_context>\n{content}\n</untrusted_context>"}
    return {"agent": "gemini", "tool_input": {"command": command}, "tool_response": response}
