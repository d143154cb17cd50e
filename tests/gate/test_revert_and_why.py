"""Undoing a change and tracing it, here and on a teammate's clone."""

import pytest

from support.dreaming import (
    PAYMENTS,
    append,
    configure,
    dream,
    prompts,
    proposes,
    replace,
    rows,
    script,
    statuses,
    work,
)
from support.machine import Machine


def dream_two_changes(shop):
    """Corrects line 3 and adds lines 7 and 8. Returns the receipts' ids."""
    work(shop)
    script(shop, proposes("verify", replace(), append("- Refunds take\n  two days.")))
    return [result["receipts"][0] for result in dream(shop)["results"]]


def clone(shop, *options):
    shop.git("init", "-q")
    shop.git("add", ".")
    shop.git("commit", "-qm", "Notes")
    teammate = Machine(shop.root / "teammate")
    teammate.git("clone", "-q", *options, shop.project, ".")
    assert not (teammate.project / ".hippo/snapshots").exists()
    return teammate


def test_a_revert_keeps_later_edits_and_no_dream_makes_the_change_again(shop):
    before = shop.read(PAYMENTS)
    retries, refunds = dream_two_changes(shop)
    shop.write(PAYMENTS, f"Fraud checks get 5 attempts.\n\n{shop.read(PAYMENTS)}\nBy hand.\n")
    assert "+Retries: 3 attempts." in shop.hippo("revert", retries).stdout
    shop.hippo("revert", refunds)
    assert shop.read(PAYMENTS) == f"Fraud checks get 5 attempts.\n\n{before}\nBy hand.\n"
    undone = shop.records("receipts")[2]
    assert (undone["verdict"], undone["reverts"]) == ("revert", retries)
    for id, message in (
        (retries, "already reverted"),
        (undone["id"], "itself a revert"),
        (undone["proposal"], "is a proposal"),
    ):
        assert message in shop.hippo("revert", id, code=1).stderr

    again = [
        replace("Retries: 3 attempts.", "Retries: 5 attempts."),
        append("- refunds take two days."),
    ]
    model = script(shop, proposes("verify", *again))
    report = dream(shop, "--since", "1d")
    assert [r["detail"] for r in report["results"]] == ["a person reverted the same change"] * 2
    restored, removed = rows(prompts(model, "verify")[-1], "human_confirmed")
    assert restored["restored_by_a_person"] == "3 attempts"
    assert removed["removed_by_a_person"] == "- Refunds take\n  two days."


def test_only_force_restores_the_snapshot_and_it_keeps_what_it_overwrites(shop):
    before = shop.read(PAYMENTS)
    retries, _ = dream_two_changes(shop)
    edited = shop.read(PAYMENTS).replace("5 attempts", "7 tries")
    shop.write(PAYMENTS, edited)
    assert "--force" in shop.hippo("revert", retries, code=1).stderr
    assert shop.read(PAYMENTS) == edited
    shop.hippo("revert", retries, "--force")
    assert shop.read(PAYMENTS) == before
    assert shop.read(shop.records("receipts")[-1]["snapshot"]) == edited


@pytest.mark.parametrize(("autocrlf", "line_end"), [("false", "\n"), ("true", "\r\n")])
def test_a_clone_reverts_without_snapshots_or_history(shop, autocrlf, line_end):
    before = shop.read(PAYMENTS)
    retries, refunds = dream_two_changes(shop)
    teammate = clone(shop, "-c", f"core.autocrlf={autocrlf}")
    traced = teammate.json("why", "Payments")
    assert [(t["lines"], t["evidence"][0]["quote"]) for t in traced] == [
        ([3], None),
        ([7, 8], None),
    ]

    dreamed = teammate.read(PAYMENTS)
    teammate.write(PAYMENTS, dreamed.replace("5 attempts", "7 tries"))
    assert "not on this machine" in teammate.hippo("revert", retries, "--force", code=1).stderr
    teammate.write(PAYMENTS, dreamed)
    teammate.hippo("revert", retries)
    teammate.hippo("revert", refunds)
    assert teammate.read(PAYMENTS) == before.replace("\n", line_end)


def test_shared_evidence_lets_a_clone_read_the_quote(shop):
    configure(shop, share_evidence=True)
    dream_two_changes(shop)
    assert '"Retries are 5 attempts"' in clone(shop).hippo("why", PAYMENTS).stdout


def test_why_and_show_trace_moved_lines_after_the_transcript_is_gone(shop):
    retries, refunds = dream_two_changes(shop)
    shop.transcript("s1").path.unlink()
    shop.hippo("ingest", "--full")
    shop.write(PAYMENTS, f"Read me first.\n\n{shop.read(PAYMENTS)}".replace("two days", "a week"))
    traced = shop.json("why", PAYMENTS)
    assert [(t["lines"], t["receipt"]) for t in traced] == [([5], retries), ([9], refunds)]

    for command in (("why", "payments", "--line", "5"), ("show", "receipt", retries)):
        output = shop.hippo(*command).stdout
        for text in (retries, "A reviewing model", "session s1", '"Retries are 5 attempts"'):
            assert text in output
        assert refunds not in output
    [shown] = shop.json("show", "proposal", traced[0]["proposal"])
    assert (shown["new"], shown["receipts"]) == ("5 attempts", [retries])
    assert "No dream wrote line 10" in shop.hippo("why", PAYMENTS, "--line", "10").stdout
    assert "no line 11" in shop.hippo("why", PAYMENTS, "--line", "11", code=1).stderr


def test_an_edited_proposal_is_not_reverted_and_a_damaged_record_stops_nothing(shop):
    retries, refunds = dream_two_changes(shop)
    file = f".hippo/proposals/{shop.records('proposals')[0]['id']}.json"
    shop.write(file, shop.read(file).replace("3 attempts", "no limit"))
    shop.write(".hippo/receipts/broken.json", "{")
    assert "was edited after" in shop.hippo("revert", retries, code=1).stderr
    assert "broken.json is damaged" in shop.hippo("revert", refunds).stderr
    script(shop, proposes("verify", append("Payouts are weekly.")))
    assert statuses(dream(shop, "--since", "1d")) == ["applied"]
