"""A workspace whose documents describe its code, for dreams that compare the two."""

from support.dreaming import asked, prompts, share
from support.working import BEFORE, commit, head

SETTINGS = """MAX_UPLOAD_MB = 10
QUEUE_NAME = "orders"


def purge_carts():
    keep_days = 30
    return remove_older_than(keep_days)
"""
GUIDE = """# Shop

## Uploads

`MAX_UPLOAD_MB` limits an upload to ten megabytes.

## Carts

`purge_carts` clears what is a month old.

## Manners

Be brief in reviews.
"""
RAISED = SETTINGS.replace("= 10", "= 25")
CHECKING = "<<<UNTRUSTED commits>>>"


def begin(machine, files=(), documents=("CLAUDE.md",)):
    machine.git("init", "-b", "main")
    machine.hippo("init")
    share(machine, documents=list(documents))
    commit(
        machine, {"src/settings.py": SETTINGS, "CLAUDE.md": GUIDE, **dict(files)}, "Open", BEFORE
    )
    return machine


def land(machine, text=RAISED, path="src/settings.py", message="Allow larger uploads"):
    commit(machine, {path: text}, message)
    return head(machine)


def in_commit(id, quote="MAX_UPLOAD_MB = 25", file="src/settings.py"):
    return [{"commit": id[:10], "file": file, "quote": quote}]


def in_code(quote="MAX_UPLOAD_MB = 25", file="src/settings.py"):
    return [{"file": file, "quote": quote}]


def correction(evidence, old="ten megabytes", new="25 megabytes", **fields):
    edit = {"note": "CLAUDE.md", "kind": "replace", "old": old, "new": new}
    return edit | {"evidence": evidence, "reason": "The limit rose."} | fields


def corrects(*edits):
    return {"when": asked("verify", CHECKING), "reply": edits}


def checks(model):
    return [prompt for prompt in prompts(model, "verify") if CHECKING in prompt]
