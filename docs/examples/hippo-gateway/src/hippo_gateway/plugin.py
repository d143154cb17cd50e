from hippo_core.providers import Provider, hookimpl

HIPPO_API = 1

SETTINGS = {
    "type": "object",
    "required": ["url"],
    "additionalProperties": False,
    "properties": {
        "url": {"type": "string", "pattern": "^https?://", "description": "Where to post."},
        "timeout": {"type": "number", "exclusiveMinimum": 0, "description": "Seconds to wait."},
    },
}


def create(settings):
    from hippo_gateway.backend import GatewayBackend

    return GatewayBackend(settings["url"], settings.get("timeout", 600))


@hookimpl
def hippo_models():
    return [Provider("gateway", "Our team's model gateway", create, SETTINGS)]
