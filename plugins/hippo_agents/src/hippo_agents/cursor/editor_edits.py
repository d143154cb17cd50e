"""Finds what an edit wrote, which the editor often keeps outside the call's arguments."""

import re
from collections.abc import Callable
from typing import Any

from hippo_agent_kit.json_values import as_object, list_at, text_at
from hippo_agent_kit.patches import Change, sketched, with_patch
from hippo_agents.cursor.harness import DELETING
from hippo_core.sources import Entry

Snapshots = Callable[[str], str | None]
"""Gives the text of a file by the id in a result, if the editor still has it."""

_EXACT = frozenset({"new_string", "contents", "input"})


def with_changes(call: Entry, arguments: Any, outcome: Any, snapshot: Snapshots) -> Entry:
    if len(call.edits) != 1 or not isinstance(arguments, dict) or _EXACT & arguments.keys():
        return call
    if call.tool_name in DELETING:
        return with_patch(call, [Change(call.edits[0], deleted=True)])
    old, new = _from_snapshots(outcome, snapshot) or _from_diff(outcome)
    if not (old or new):
        new = sketched(text_at(arguments, "code_edit"))
    change = Change(call.edits[0], old, new)
    return with_patch(call, [change], text_at(arguments, "instructions")) if old or new else call


def _from_snapshots(outcome: Any, snapshot: Snapshots) -> tuple[str, str] | None:
    before = text_at(outcome, "beforeContentId")
    old, new = snapshot(before) if before else "", snapshot(text_at(outcome, "afterContentId"))
    return None if old is None or new is None else (old, new)


def _from_diff(outcome: Any) -> tuple[str, str]:
    chunks = list_at(as_object(outcome).get("diff"), "chunks")
    diff = "\n".join(text_at(c, "diffString") for c in chunks)
    old, new = ("\n".join(re.findall(rf"(?m)^[{sign}] ?(.*)", diff)) for sign in "-+")
    return old, new
