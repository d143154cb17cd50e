"""A model whose replies are fixed beforehand."""

import json

from hippo_core.models import Reply, Request


class ScriptedModel:
    """Gives `reply` to every request, and keeps the requests.

    Text is returned as it is, an exception is raised, and any other value is written as JSON.
    """

    def __init__(self, reply: object = "[]") -> None:
        self.reply = reply
        self.requests: list[Request] = []

    def complete(self, request: Request) -> Reply:
        self.requests.append(request)
        if isinstance(self.reply, Exception):
            raise self.reply
        return Reply(self.reply if isinstance(self.reply, str) else json.dumps(self.reply))

    def describe(self) -> str:
        return "a scripted model"

    def account(self) -> str:
        return "nobody"
