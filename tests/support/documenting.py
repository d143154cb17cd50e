"""A workspace with documents, and a model's changes to them."""

from hippo_core.app import Hippo
from hippo_core.gate import Change, Evidence, Gate, Submission, digest
from support.dreaming import script, share

RULES = """\
# Working here

- Branch from `trunk`.
- Never push to trunk without a review; tags come from `make release`.

Amounts are whole cents, in the database and on the wire.
"""
GUIDE = """\
# Guide

Sizes are `small`, `large`.

## Running

```sh
make serve PORT=80
```

| Target | Does |
|---|---|
| seed | fills the database |
| wipe | empties it again |
"""
SAID = Evidence("memory", "m1", quote="is called main", text="The default branch is called main.")


def documented(machine, entries=("CLAUDE.md", "docs")):
    machine.write("CLAUDE.md", RULES)
    machine.write("docs/guide.md", GUIDE)
    share(machine, documents=list(entries))
    script(machine)
    return machine


def change(machine, path, old, new, kind="replace", through=None, **fields):
    seen = None if kind == "create" else digest(machine.read(path))
    fields = {"evidence": (SAID,), "reason": "The branch was renamed."} | fields
    return Change(through or path, kind, new, seen, old, **fields)


def submit(machine, *changes):
    app = Hippo()
    return Gate(app, app.workspace).submit(Submission(changes, "verify"))


def held(machine, *changes):
    outcome = submit(machine, *changes)
    assert outcome.status == "held", outcome.detail
    return outcome.proposals[0]
