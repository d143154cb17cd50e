"""The gate as code uses it: several files at once, crashes, and any note's bytes."""

import subprocess
import sys
from itertools import count

import pytest
from attrs import evolve
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hippo_core.app import Hippo
from hippo_core.gate import Change, Evidence, Gate, Submission, digest
from hippo_core.gate.reverting import revert
from hippo_core.gate.rules import tidied
from hippo_core.gate.splicing import splice
from hippo_core.text import with_lf
from hippo_dream.dry_run import DryRunStore
from hippo_dream.run import dream
from support.dreaming import PAYMENTS, files, proposes, replace, script, work

REFUNDS = "notes/Refunds.md"


class Crash(BaseException):
    pass


class DyingStore(DryRunStore):
    """Keeps its writes in memory, and dies at the one after the last that it has left."""

    left = float("inf")

    def write(self, path, data):
        self._step()
        super().write(path, data)

    def delete(self, path):
        self._step()
        super().delete(path)

    def _step(self):
        self.left -= 1
        if self.left < 0:
            raise Crash


@pytest.fixture
def app(shop):
    return Hippo()


def staged(app):
    return evolve(app.workspace, store=DyingStore(app.workspace.store))


def crashes(app, action, prepare=lambda workspace: None):
    """Yields the workspace as `action` leaves it when it dies at each of its writes in turn."""
    for writes in count():
        workspace = staged(app)
        prepared = prepare(workspace)
        workspace.store.left = writes
        try:
            action(workspace, prepared)
        except Crash:
            workspace.store.left = float("inf")
            yield workspace
        else:
            assert writes >= 5
            return


def text(workspace, path=PAYMENTS):
    data = workspace.store.read(path)
    return None if data is None else data.decode()


def submit(app, workspace, *changes, wording="fixed"):
    return Gate(app, workspace).submit(Submission(changes, "test", wording))


def split_off(app, workspace, link="See [[Refunds]]."):
    return submit(
        app,
        workspace,
        Change(REFUNDS, "create", "# Refunds\n", None),
        Change(PAYMENTS, "append", link, digest(text(workspace))),
    )


def recovered(app, workspace):
    gate = Gate(app, workspace)
    with gate.writing():
        return gate.ledger


def test_several_files_land_and_revert_as_one(shop, app):
    before = files(shop.project / "notes")
    assert split_off(app, app.workspace, "Amounts are cents.").status == "refused"
    assert files(shop.project / "notes") == before
    outcome = split_off(app, app.workspace)
    assert shop.read(REFUNDS) == "# Refunds\n"
    assert shop.read(PAYMENTS).endswith("See [[Refunds]].\n")
    shop.hippo("revert", outcome.receipts[1])
    assert files(shop.project / "notes") == before


def test_code_cannot_write_outside_the_notes_either(shop, app):
    (shop.project / "notes/out").symlink_to(shop.home)
    before = files(shop.project), list(shop.home.iterdir())
    for path in ("../README.md", ".git/x.md", "notes/../x.md", "notes/out/x.md", "notes/x.sh"):
        assert submit(app, app.workspace, Change(path, "create", "x\n", None)).status == "refused"
    assert (files(shop.project), list(shop.home.iterdir())) == before


def test_copied_text_must_stand_word_for_word_in_a_persons_or_agents_record(app):
    for new, origin, status in (
        ("Refunds take two weeks.", "agent", "rejected"),
        ("Refunds take two days.", "tool", "rejected"),
        ("Refunds take\ntwo days.", "agent", "applied"),
    ):
        memory = Evidence("memory", "m1", text="Note: Refunds take two days.", origin=origin)
        change = Change(PAYMENTS, "append", new, digest(text(app.workspace)), evidence=(memory,))
        assert submit(app, app.workspace, change, wording="copied").status == status


def test_a_crash_at_any_write_lands_all_files_or_none(shop, app):
    old = (shop.read(PAYMENTS), None)
    new = (f"{old[0]}\nSee [[Refunds]].\n", "# Refunds\n")
    ends = set()
    for workspace in crashes(app, lambda workspace, _: split_off(app, workspace)):
        assert text(workspace) in (old[0], new[0])
        standing = recovered(app, workspace).standing()
        end = (text(workspace), text(workspace, REFUNDS))
        assert (end, len(standing)) in ((old, 0), (new, 2))
        ends.add(end)
    assert ends == {old, new}


def test_an_edit_between_a_crash_and_the_next_run_is_kept_and_the_receipts_are_true(shop, app):
    def add(workspace, _):
        submit(app, workspace, Change(PAYMENTS, "append", "New.", digest(text(workspace))))

    for workspace in crashes(app, add):
        edited = f"By hand.\n{text(workspace)}"
        workspace.store.write(PAYMENTS, edited.encode())
        standing = recovered(app, workspace).standing()
        assert (text(workspace), len(standing)) == (edited, edited.count("New."))


def test_a_crash_at_any_write_of_a_revert_undoes_all_or_nothing(shop, app):
    def undo(workspace, outcome):
        revert(app, workspace, outcome.receipts[0])

    for workspace in crashes(app, undo, lambda workspace: split_off(app, workspace)):
        standing = len(recovered(app, workspace).standing())
        end = (text(workspace) == shop.read(PAYMENTS), text(workspace, REFUNDS), standing)
        assert end in ((True, None, 0), (False, "# Refunds\n", 2))


def test_after_a_crash_at_any_write_of_a_dream_the_next_makes_the_change_once(shop):
    work(shop)
    script(shop, proposes("verify", replace(new="3 attempts, or 5 by card")))
    app = Hippo()
    for workspace in crashes(app, lambda workspace, _: dream(app, workspace, only="verify")):
        assert dream(app, workspace, only="verify").status == "ok"
        assert "Retries: 3 attempts, or 5 by card.\n" in text(workspace)
        assert len(recovered(app, workspace).standing()) == 1


_APPENDER = """
import sys
from hippo_core.app import Hippo
from hippo_core.gate import Change, Submission, digest
from hippo_core.gate import Gate
app, note, name = Hippo(), *sys.argv[1:]
gate = Gate(app, app.workspace)
with gate.writing():
    seen = digest(app.workspace.store.read(note).decode())
for number in range(20):
    change = Change(note, "append", f"- {name} {number}.", seen)
    outcome = gate.submit(Submission((change,), "test", "fixed"))
    assert outcome.status == "applied", outcome
"""


def test_two_processes_that_append_at_once_lose_no_line(shop):
    writers = [subprocess.Popen([sys.executable, "-c", _APPENDER, PAYMENTS, n]) for n in "ab"]
    assert [writer.wait(60) for writer in writers] == [0, 0]
    added = [line for line in shop.read(PAYMENTS).split("\n") if line.startswith("- ")]
    assert sorted(added) == sorted(f"- {name} {n}." for name in "ab" for n in range(20))


_LINE = st.sampled_from(["", "", "# Café", "- an item", "| a | b |", "  indented ", "日本語", "x"])
_LINES = st.lists(st.tuples(_LINE, st.sampled_from(["\n", "\r\n", "\r"])), max_size=6)
_NEW = st.lists(_LINE, min_size=1, max_size=3).map("\n".join)


@st.composite
def notes_and_changes(draw):
    def some_lines():
        return "".join(line + end for line, end in draw(_LINES))

    old = draw(st.sampled_from(["OLD", "OLD\n", "\nOLD", "OLD\nTEXT\nHERE"]))
    ends = st.sampled_from(["\n", "\r\n", "\r"])
    stored = "".join(draw(ends) if c == "\n" else c for c in old)
    filler = "A long line, so that the change is never most of the note."
    note = draw(st.sampled_from(["", "\ufeff"])) + some_lines() + stored + some_lines() + filler
    note += draw(st.sampled_from(["", "\n", "\r\n"])) + some_lines()
    if draw(st.booleans()):
        return note, Change(PAYMENTS, "replace", draw(_NEW), digest(note), old)
    return note, Change(PAYMENTS, "append", draw(_NEW) + " fresh", digest(note))


@settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(case=notes_and_changes(), later=st.sampled_from(["", "Added on top.\n"]))
def test_a_change_and_its_revert_leave_the_same_bytes(app, case, later):
    note, change = case
    workspace = staged(app)
    workspace.store.write(PAYMENTS, note.encode())
    outcome = submit(app, workspace, change)
    assert outcome.status == "applied", outcome
    with_only_lf, _ = splice(with_lf(note), tidied(change))
    assert with_lf(text(workspace)) == with_only_lf != with_lf(note)
    workspace.store.write(PAYMENTS, (later + text(workspace)).encode())
    revert(app, workspace, outcome.receipts[0])
    if later:
        assert with_lf(text(workspace)) == with_lf(later + note)
    else:
        assert text(workspace) == note
