"""The episodes that wait for the next sleep, and a form to add one."""

import secrets
from functools import cache

from hippo_core.errors import HippoError
from hippo_facts.episode import KINDS
from hippo_facts.inbox import list_inbox, new_episode, read_inbox
from hippo_facts.vault import Vault, open_vault, require_vault
from hippo_memory.hookspecs import Report
from hippo_memory.remembering import MAX_CHARACTERS, keep_report, reporter
from hippo_web.handling import Values, Visit, action, view

_PAGE_SIZE = 50


@view("/inbox", "inbox.html")
def inbox(visit: Visit) -> Values:
    app = visit.app
    vault = open_vault(app.workspace, app.warn) if app.workspace else None
    if vault is None and not visit.form:
        return {"episodes": None}
    vault = vault or require_vault(app.require_workspace())
    return {
        "episodes": visit.paged(list_inbox(app, vault)[::-1], _PAGE_SIZE),
        "has_key": bool(vault.config.recipient),
        "kinds": KINDS,
        "most": MAX_CHARACTERS,
        "draft_key": _draft_key(visit.caller.name),
    }


@action("/inbox", scope="remember", back="/inbox", form=inbox)
def add(visit: Visit) -> str:
    workspace, key = visit.app.require_workspace(), visit.caller.name
    vault = require_vault(workspace)
    if (length := len(visit.text("text").strip())) > MAX_CHARACTERS:
        raise HippoError(
            f"an episode holds at most {MAX_CHARACTERS:,} characters, and this has {length:,}; "
            "shorten it, or send it in parts"
        )
    report = Report(
        visit.text("text"),
        reporter(key, at_terminal=key is None),
        visit.text("kind") or "fact",
        visit.text("about").split(","),
        secret=bool(visit.text("secret")),
    )
    earlier = set(vault.store.walk(vault.config.inbox))
    try:
        memory = keep_report(visit.app, workspace, report)[1]
    except (HippoError, OSError) as error:
        # The episode is written before its memory. If it is there, sending again would double it.
        if not _has_arrived(visit, vault, report, earlier):
            raise
        visit.app.warn(f"no memory of it could be kept: {error}")
        return "Added the episode."
    if memory is None:
        return "Added the episode as a secret, which the next sleep seals."
    return "Added the episode."


def _has_arrived(visit: Visit, vault: Vault, report: Report, earlier: set[str]) -> bool:
    new = [each for each in read_inbox(visit.app, vault).episodes if each.path not in earlier]
    return any(each.text == new_episode(vault, report).text for each in new)


@cache
def _draft_key(caller: str | None) -> str:
    """`static/inbox.js` encrypts what is not sent yet with it. It ends with this process."""
    return secrets.token_hex(32)
