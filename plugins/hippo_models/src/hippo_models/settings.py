"""The backends' tables in `config.toml`. Every command loads this module, so it imports nothing."""

DEFAULT_RETRIES = 2
# Every Google login has it, and with `auto` each call would be two.
DEFAULT_GEMINI_MODEL = "flash"

_SECONDS = {"type": "number", "exclusiveMinimum": 0, "maximum": 86400}

COMMAND_SETTINGS = {
    "type": "object",
    "additionalProperties": False,
    "properties": {
        "command": {
            "type": "array",
            "items": {"type": "string"},
            "minItems": 1,
            "description": "The program, as a name on PATH or an absolute path, and its arguments. "
            "{system_prompt} in an argument stands for the system text.",
        },
        "timeout": {
            **_SECONDS,
            "description": "Seconds to wait for a reply. Default: 600.",
        },
    },
}


def _agent_settings(agent: str, program: str, model: str) -> dict[str, object]:
    text = {"type": "string", "minLength": 1}
    located = f"{agent}'s program: a name on PATH or an absolute path. Default: {program}."
    return {
        "type": "object",
        "additionalProperties": False,
        "properties": {
            "program": {**text, "description": located},
            "model": {**text, "description": model},
            "timeout": {**_SECONDS, "description": "Seconds to wait for a reply. Default: 600."},
        },
    }


CODEX_SETTINGS = _agent_settings(
    "Codex", "codex", "A model that Codex lists. Default: the first of them."
)
GEMINI_SETTINGS = _agent_settings(
    "Gemini CLI", "gemini", f"A model name or alias, such as pro. Default: {DEFAULT_GEMINI_MODEL}."
)

OPENAI_SETTINGS = {
    "type": "object",
    "additionalProperties": False,
    "required": ["base_url", "model"],
    "properties": {
        "base_url": {
            "type": "string",
            "pattern": r"^https?://[^\s/?#@]+(/[^\s?#]*)?$",
            "description": "The server's address up to /chat/completions, such as "
            "http://localhost:11434/v1, with no password, key or query in it. Required.",
        },
        "model": {
            "type": "string",
            "minLength": 1,
            "description": "The model, as the server names it. Required.",
        },
        "api_key_env": {
            "type": "string",
            # A key has small letters, a hyphen or a long run of characters.
            "pattern": "^(?!.*[A-Z0-9]{20})[A-Z_][A-Z0-9_]*$",
            "description": "The name, in capitals, of the environment variable that holds the "
            "key, such as OPENAI_API_KEY; never the key itself. Default: no key is sent.",
        },
        "timeout": {
            **_SECONDS,
            "description": "Seconds to wait for a reply, retries included. Default: 600.",
        },
        "max_output_tokens": {
            "type": "integer",
            "minimum": 1,
            "description": "The longest reply, reasoning included. Default: the server's own.",
        },
        "retries": {
            "type": "integer",
            "minimum": 0,
            "maximum": 10,
            "description": "Further tries after a rate limit, a server error or a lost "
            f"connection. Default: {DEFAULT_RETRIES}.",
        },
        "reply_schema": {
            "type": "boolean",
            "description": "Ask the server to hold the reply to a JSON Schema. Default: true.",
        },
    },
}
