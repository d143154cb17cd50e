"""Fills and reads a machine's stores of memories without starting hippo."""

from datetime import datetime, timedelta

from hippo_core.app import Hippo
from hippo_memory.places import store_for
from hippo_memory.remembering import draft
from support.machine import NOW


def store(*, is_global=False):
    app = Hippo()
    return store_for(app, None if is_global else app.workspace)


def plant(text, *, is_global=False, tags=(), **fields):
    memory = draft(text, tags=tags)._replace(**fields)
    store(is_global=is_global).add(memory)
    return memory.id


def later(days):
    return {"HIPPO_NOW": (datetime.fromisoformat(NOW) + timedelta(days=days)).isoformat()}
