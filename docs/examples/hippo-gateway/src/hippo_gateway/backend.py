import json
import os
import urllib.request
from http.client import HTTPException
from urllib.error import HTTPError

from hippo_core.models import (
    ModelAuthError,
    ModelQuotaError,
    ModelTimeoutError,
    ModelUnavailableError,
    Reply,
)


class GatewayBackend:
    def __init__(self, url, timeout):
        self.url, self.timeout = url, timeout

    def complete(self, request):
        body = json.dumps({"system": request.system, "prompt": request.prompt}).encode()
        call = urllib.request.Request(self.url, body, {"Content-Type": "application/json"})
        call.add_unredirected_header("Authorization", f"Bearer {key()}")
        try:
            with urllib.request.urlopen(call, timeout=self.timeout) as response:
                return Reply(json.load(response)["text"])
        except HTTPError as error:
            raise refusal(error.code) from None
        except TimeoutError:
            raise ModelTimeoutError("the gateway is slow; raise models.gateway.timeout") from None
        except (OSError, HTTPException, ValueError, KeyError):
            raise ModelUnavailableError("no usable reply; check models.gateway.url") from None

    def describe(self):
        return "the team's gateway"

    def account(self):
        key()
        return "the owner of GATEWAY_KEY"


def key():
    if value := os.environ.get("GATEWAY_KEY", "").strip():
        return value
    raise ModelAuthError("the gateway needs a key; set GATEWAY_KEY")


def refusal(status):
    if status in (401, 403):
        return ModelAuthError("the gateway refused the key; check GATEWAY_KEY")
    if status == 429:
        return ModelQuotaError("the gateway's limit is reached; try again later")
    return ModelUnavailableError(f"the gateway answered {status}; try again later")
