"""The settings and the catalog of models under which Codex offers a model no tool.

Features give some tools and a model's entry in the catalog gives the rest, so both are needed.
"""

import json
import re

from hippo_agent_kit.json_values import as_object, parse_json, text_at
from hippo_core.models import ModelUnavailableError

_SETTINGS = """\
cli_auth_credentials_store = "file"
approval_policy = "never"
sandbox_mode = "read-only"
web_search = "disabled"
notify = []
project_doc_max_bytes = 0
project_root_markers = []
include_environment_context = false
include_permissions_instructions = false
include_collaboration_mode_instructions = false
check_for_update_on_startup = false
analytics.enabled = false
agents.enabled = false
skills.include_instructions = false
skills.bundled.enabled = false
cloud.skills.enabled = false
tools.experimental_request_user_input.enabled = false
tools.update_plan.enabled = false

[features]
"""
_FEATURE = re.compile(r"(?m)^(\w+) +(?!removed)\S.* (true|false)\s*$")
_NO_TOOLS: dict[str, object] = {
    "shell_type": "disabled",
    "apply_patch_tool_type": None,
    "experimental_supported_tools": [],
    "supports_search_tool": False,
    "tool_mode": "direct",
    "multi_agent_version": "disabled",
    "node_repl_disabled": True,
}


def all_off(features: str) -> str:
    """A `config.toml`, given `codex features list`: what a later release adds is off as well."""
    states = dict(_FEATURE.findall(features))
    if not {"shell_tool", "hooks"} <= states.keys():
        raise _unknown("features")
    return _SETTINGS + "".join(f"{name} = false\n" for name in states if states[name] == "true")


def toolless(catalog: str, model: str | None) -> str:
    """What `codex debug models` printed, with each model's tools taken away."""
    models = as_object(parse_json(catalog)).get("models")
    if not isinstance(models, list) or not any("shell_type" in as_object(m) for m in models):
        raise _unknown("models")
    names = [text_at(entry, "slug") for entry in models]
    # Codex would give a model that is not in the catalog its usual tools.
    if model and model not in names:
        raise ModelUnavailableError(
            f"Codex lists no model {model!r}; set models.codex.model to one of {', '.join(names)}"
        )
    return json.dumps({"models": [as_object(entry) | _NO_TOOLS for entry in models]})


def _unknown(listed: str) -> ModelUnavailableError:
    return ModelUnavailableError(
        f"this release of Codex lists its {listed} in an unknown form, so hippo cannot turn its "
        "tools off and sent nothing; update Codex and hippo, or choose another model"
    )
