"""A plugin that reports each moment to the agent, for tests of how the moments get there."""

import json
import re

PLUGIN = """
import json, os
from hippo_core.watching import watch

def report(hook, event, call):
    if os.environ.get("TROUBLE"):
        os.kill(os.getpid(), 9)
    found = {"hook": hook, "event": event, "prompt": call.prompt, "plan": call.plan}
    found |= {"missed": call.missed_prompt, "files": [file.name for file in call.files]}
    found |= {"compacted": call.compacted, "said": list(call.said), "parent": call.parent}
    return "MOMENT" + json.dumps({key: value for key, value in found.items() if value}) + "END"

@hookimpl(tryfirst=True)
def hippo_agent_context(app, workspace, event, call):
    listed = os.environ.get("WATCHED", "billing.py,api/Caf\\u00e9 menu.py")
    watch(app, workspace, "test", os.environ.get("STAMP", "1"), lambda: listed.split(","))
    call.on_delivery.append((app.home / f"told-{call.session}").touch)
    return report("context", event, call)

@hookimpl(tryfirst=True)
def hippo_agent_follow_up(event, call):
    return report("follow-up", event, call)

@hookimpl
def hippo_tool_failed(call):
    return "MOMENT" + json.dumps({"failed": call.failure.call.splitlines()[0]}) + "END"
"""


def moments_in(value):
    """What the plugin reported in any text within a JSON value, in order."""
    if isinstance(value, str):
        return [json.loads(found) for found in re.findall(r"MOMENT(\{.*?\})END", value)]
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [moment for part in parts for moment in moments_in(part)]


def touch(*names, **more):
    return {"hook": "follow-up", "event": "file-touch", "files": list(names), **more}


def later(prompt, **more):
    return {"hook": "follow-up", "event": "prompt", "prompt": prompt, **more}
