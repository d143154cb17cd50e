"""A person saves a note at each write step of a change to it."""

import sys
from itertools import count

import pytest

from hippo_core.app import Hippo
from hippo_core.gate import Change, Gate, Submission, digest
from support.dreaming import PAYMENTS

REFUNDS = "notes/Refunds.md"


def in_place(file, text):
    file.write_text(text)


def by_renaming(file, text):
    file.with_suffix(".new").write_text(text)
    file.with_suffix(".new").replace(file)


# A save by renaming, between hippo's last look and its own rename, cannot be noticed.
@pytest.mark.parametrize(
    ("save", "calls"), [(in_place, ("fsync", "replace")), (by_renaming, ("fsync",))]
)
def test_the_edit_is_kept_and_the_files_land_together_or_not_at_all(shop, save, calls):
    app, original, ends = Hippo(), shop.read(PAYMENTS), set()
    for step in count():
        note, left = shop.write(PAYMENTS, original), step
        (shop.project / REFUNDS).unlink(missing_ok=True)

        def watch(_, event, called, note=note):
            nonlocal left
            is_step = event == "c_call" and called.__module__ == "posix"
            if is_step and called.__name__ in calls and (left := left - 1) == -1:
                save(note, f"By hand.\n{note.read_text()}")

        changes = (
            Change(REFUNDS, "create", "# Refunds\n", None),
            Change(PAYMENTS, "append", "See [[Refunds]].", digest(original)),
        )
        gate = Gate(app, app.workspace)
        sys.setprofile(watch)
        try:
            outcome = gate.submit(Submission(changes, "test", "fixed"))
        finally:
            sys.setprofile(None)
        if left >= 0:
            break
        assert shop.read(PAYMENTS).startswith("By hand.\n"), step
        landed = ("[[Refunds]]" in shop.read(PAYMENTS), (shop.project / REFUNDS).exists())
        assert landed == (outcome.status == "applied",) * 2
        ends.add(outcome.status)
    assert ends == {"applied", "stale"}
