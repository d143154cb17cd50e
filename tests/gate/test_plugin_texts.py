"""`submit_texts`: a plugin says what its files should become."""

import shutil

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import (
    Change,
    Evidence,
    Gate,
    Submission,
    digest,
    outcome_of,
    pieces,
    submit_texts,
)
from hippo_core.gate.held import waiting
from hippo_core.gate.reverting import revert
from hippo_core.gate.splicing import unsplice
from hippo_core.text import with_lf
from hippo_core.workspace import Reserved

ADA, DAY = "notes/ada.md", "notes/chronicle/day.md"
EPISODE = Evidence("episode", "ep-1", text="Ada moved to Porto.", origin="agent")
PROSE = "Write to ada@lovelace.dev about the engine.\n"


def entity(updated="2026-01-01", **facts):
    keys = "".join(f"  {name}: {{value: {value}}}\n" for name, value in facts.items())
    rows = "".join(f"| {name} | {value} |\n" for name, value in facts.items())
    return (
        f"---\nfacts:\n{keys}updated: {updated}\n---\n{PROSE}"
        f"%% hippo:begin facts %%\n{rows}%% hippo:end facts %%\n"
    )


@pytest.fixture
def app(shop):
    app = Hippo()
    app.workspace.store.write(ADA, entity(city="Lisbon").encode())
    return app


def text(app, path=ADA):
    data = app.workspace.store.read(path)
    return None if data is None else data.decode()


def submit(app, texts, wording="rendered", workspace=None, **options):
    defaults = {"seen": {path: text(app, path) for path in texts}, "evidence": [EPISODE]}
    return submit_texts(
        app,
        workspace or app.workspace,
        texts,
        pass_="facts",
        wording=wording,
        **defaults | options,
    )


def test_one_review_covers_all_and_a_clone_reverts_after_other_edits(app, shop):
    model, app = shop.script_model({"reply": {"verdict": "confirm"}}), Hippo()
    texts = {ADA: entity("2026-02-02", city="Porto"), DAY: "She moved.\n"}
    outcome = submit(app, texts, "model")
    assert {path: text(app, path) for path in texts} == texts
    [prompt] = [call["prompt"] for call in model.calls]
    for part in ("city: {value: Porto}", "| city | Porto |", "She moved.", EPISODE.text):
        assert part in prompt
    records = (app.workspace.root / ".hippo").glob("[pr]*/*.json")
    assert "lovelace" not in prompt + "".join(file.read_text() for file in records)
    why = shop.hippo("why", ADA).stdout
    assert "| city | Porto |" in why and "ep-1" in why

    later = entity("2026-03-03", city="Porto", number="secret://ada/number")
    assert submit(app, {ADA: later}, "model").status == "applied"
    app.workspace.store.write(ADA, f"{later}More.\n".replace("\n", "\r\n").encode())
    shutil.rmtree(app.workspace.root / ".hippo/snapshots")
    revert(app, app.workspace, outcome.receipts[0])
    assert text(app) == f"{later}More.\n".replace("Porto", "Lisbon").replace("\n", "\r\n")
    assert text(app, DAY) is None


def test_a_value_may_come_back_but_an_overwritten_one_is_not_reverted(app):
    first = submit(app, {ADA: entity(city="Porto")})
    assert "No reviewer judged it" in first.detail
    revert(app, app.workspace, first.receipts[0])
    again = submit(app, {ADA: entity(city="Porto")})
    assert submit(app, {ADA: entity(city="Faro")}).status == again.status == "applied"
    with pytest.raises(HippoError, match="no longer holds"):
        revert(app, app.workspace, again.receipts[0])
    assert submit(app, {ADA: text(app)}).receipts == ()


def test_what_code_refuses_changes_no_file(app):
    for city, options, why in (
        ("Por\u202eto", {}, "cannot see"),
        ("ghp_" + "aB3dE6gH9" * 4, {}, "a secret"),
        ("https://porto.test", {"wording": "model"}, "has the URL"),
        ("Porto", {"evidence": []}, "no evidence"),
        ("Porto", {"evidence": [evolve(EPISODE, origin="tool")]}, "a person or an agent"),
        ("Porto", {"seen": {ADA: "Older.\n", DAY: None}}, "was edited"),
    ):
        assert why in submit(app, {DAY: "Moved.\n", ADA: entity(city=city)}, **options).detail
        assert (text(app), text(app, DAY)) == (entity(city="Lisbon"), None)


def test_the_caller_learns_what_became_of_a_held_change(app, shop):
    shop.hippo("config", "set", "reviewers", "human")
    app = Hippo()
    held = [submit(app, {ADA: entity(city=city)}, "model").proposals for city in ("Porto", "Faro")]
    assert [outcome_of(app, app.workspace, ids).status for ids in held] == ["held", "held"]
    app.workspace.store.write(ADA, entity(city="Lisbon").replace("engine", "loom").encode())
    shop.hippo("review", "--approve", held[0][0])
    shop.hippo("review", "--reject", held[1][0])
    assert [outcome_of(app, app.workspace, ids).status for ids in held] == ["applied", "rejected"]
    assert text(app) == entity(city="Porto").replace("engine", "loom")


def test_a_dream_may_change_only_the_prose_of_a_generated_note(app):
    for kind, old, new, status in (
        ("replace", "| Lisbon |", "| Porto |", "refused"),
        ("replace", "value: Lisbon", "value: Porto", "refused"),
        ("append", "", "%% hippo:begin summary %%", "refused"),
        ("replace", "the engine", "the loom", "applied"),
    ):
        change = Change(ADA, kind, new, digest(text(app)), old)
        outcome = Gate(app, app.workspace).submit(Submission((change,), "p", "fixed"))
        assert outcome.status == status, outcome.detail


def test_reserved_paths_are_no_notes_and_only_gated_ones_can_be_changed(app):
    reserved = [Reserved("Inbox"), Reserved("chronicle/", gated=True)]
    workspace = evolve(app.workspace, reserve=lambda _: reserved)
    assert submit(app, {"notes/inbox/a.md": "A.\n"}, workspace=workspace).status == "refused"
    outcome = submit(app, {DAY: "A.\n", "notes/inboxes.md": "B.\n"}, workspace=workspace)
    assert {DAY, "notes/inboxes.md"} & set(workspace.note_paths()) == {"notes/inboxes.md"}
    dreamt = Submission((Change(DAY, "append", "C.", digest("A.\n")),), "p", "fixed")
    assert "not a note" in Gate(app, workspace).submit(dreamt).detail
    revert(app, workspace, outcome.receipts[0])
    assert text(app, DAY) is None


def test_the_entry_that_creates_a_log_does_not_depend_on_the_others(app, shop):
    shop.hippo("config", "set", "reviewers", "human")
    app, head = Hippo(), "---\ntype: chronicle\n---\n"
    app.workspace = evolve(app.workspace, reserve=lambda _: [Reserved("chronicle", gated=True)])
    for entry in ("\nOne.\n", "\nTwo.\n"):
        submit(app, {DAY: head + entry}, "model")
    gate = Gate(app, app.workspace)
    first, _ = (
        gate.decide(held, approve=True) for held in waiting(app.workspace, gate.ledger, app.warn)
    )
    assert text(app, DAY) == f"{head}\nOne.\n\nTwo.\n"
    revert(app, app.workspace, first.receipts[0])
    assert text(app, DAY) == f"{head}\nTwo.\n"


def test_an_inbox_stays_reserved_without_its_plugin(app):
    app.workspace.store.write("notes/_hippo/config.yaml", b"folders:\r\n  inbox: 'in/tray' # x\r\n")
    workspace = evolve(app.workspace, reserve=lambda _: [])
    paths = ["notes/in/tray/a/1.md", "notes/inbox/1.md", "notes/_hippo/curator.md", ADA]
    assert list(filter(workspace.is_note, paths)) == [ADA]


_MIXED = st.lists(st.sampled_from(["a", "b", "\n", "\r\n", "\r", "updated: 1\n"])).map("".join)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(_MIXED, _MIXED)
def test_pieces_make_the_text_whatever_its_line_ends(before, after):
    if change := pieces.change_between(ADA, before, after):
        assert with_lf(pieces.splice(before, change)) == with_lf(after)


_TEXTS = st.lists(st.sampled_from(["a", "b", "\n", "\r\n", "updated: 1\n", "é"])).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(["", "\ufeff"]), _TEXTS, _TEXTS)
def test_pieces_make_the_text_and_their_inverse_restores_every_byte(bom, before, after):
    if change := pieces.change_between(ADA, bom + before, after):
        made = pieces.splice(bom + before, change)
        assert made.replace("\r\n", "\n") == bom + after.replace("\r\n", "\n")
        for piece in reversed(change.pieces):
            made = unsplice(made, piece)
        assert made == bom + before
