"""The episodes that wait for the next sleep, and a form to add one."""

from hippo_facts.episode import KINDS
from hippo_facts.inbox import list_inbox
from hippo_facts.vault import open_vault, require_vault
from hippo_memory.hookspecs import Report
from hippo_memory.remembering import MAX_CHARACTERS, keep_report, reporter
from hippo_web.handling import Values, Visit, action, view

_PAGE_SIZE = 50


@view("/inbox", "inbox.html")
def inbox(visit: Visit) -> Values:
    app = visit.app
    vault = open_vault(app.workspace, app.warn) if app.workspace else None
    if vault is None:
        return {"episodes": None}
    return {
        "episodes": visit.paged(list_inbox(app, vault)[::-1], _PAGE_SIZE),
        "has_key": bool(vault.config.recipient),
        "kinds": KINDS,
        "most": MAX_CHARACTERS,
    }


@action("/inbox", scope="remember", back="/inbox")
def add(visit: Visit) -> str:
    workspace, key = visit.app.require_workspace(), visit.caller.name
    require_vault(workspace)
    report = Report(
        visit.text("text"),
        reporter(key, at_terminal=key is None),
        visit.text("kind") or "fact",
        visit.text("about").split(","),
        secret=bool(visit.text("secret")),
    )
    return f"{keep_report(visit.app, workspace, report)[0]}."
