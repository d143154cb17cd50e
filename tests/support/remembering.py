"""Short ways to make and look at memories."""

import re
from datetime import datetime, timedelta

from support.machine import NOW

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def database(machine):
    """The file of the workspace's memories."""
    [file] = machine.hippo_home.glob("workspaces/*/memories.db")
    return file


def remember(machine, *args, **options):
    printed = machine.hippo("remember", *args, **options).stdout
    return re.fullmatch(r"Remembered \[(mem_\w{12})\]\n", printed)[1]


def days_later(days):
    return {"HIPPO_NOW": (datetime.fromisoformat(NOW) + timedelta(days=days)).isoformat()}


def inspect(machine, id, days=0):
    return machine.json("inspect", id, env=days_later(days))[0]
