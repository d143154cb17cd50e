"""The `[models.claude]` table. Every command loads this module, so it imports nothing."""

SETTINGS_SCHEMA = {
    "type": "object",
    "additionalProperties": False,
    "properties": {
        "program": {
            "type": "string",
            "minLength": 1,
            "description": "Claude Code's program: a name on PATH or an absolute path. "
            "Default: claude.",
        },
        "model": {
            "type": "string",
            "minLength": 1,
            "description": "A model name or alias, such as sonnet. Default: Claude Code's own.",
        },
        "use_api_key": {
            "type": "boolean",
            "description": "Pass on the environment's ANTHROPIC_API_KEY and other credentials that "
            "are billed by use. Default: false, so that Claude Code's own login pays.",
        },
        "timeout": {
            "type": "number",
            "exclusiveMinimum": 0,
            "maximum": 86400,
            "description": "Seconds to wait for a reply. Default: 600.",
        },
    },
}
