"""The `mcp` row of `hippo doctor`."""

import shutil
from pathlib import Path

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.providers import Check
from hippo_mcp.clients import known_clients
from hippo_mcp.installing import Registration


def examine(app: Hippo) -> Check:
    working, problems, warnings = [], [], []
    for client in known_clients():
        registration = Registration(app, client)
        try:
            command = registration.command()
        except HippoError as error:
            warnings.append(str(error))
            continue
        if not command:
            continue
        remedy = f"run `hippo mcp install --client {client.name}`"
        home = Path(registration.home() or "~/.hippo").expanduser()
        if not shutil.which(command[0]):
            problems.append(f"{client.name} starts {command[0]}, which cannot be run; {remedy}")
        elif home != app.home:
            warnings.append(f"{client.name}'s server is not given {app.home}; {remedy}")
        else:
            working.append(client.name)
    if problems or warnings:
        return Check("mcp", "problem" if problems else "warn", "; ".join(problems + warnings))
    if working:
        return Check("mcp", "ok", f"installed for {', '.join(working)}")
    return Check("mcp", "ok", "not installed; `hippo mcp install` lets agents search hippo")
