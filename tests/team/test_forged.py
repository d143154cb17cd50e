"""Records and personal files that came with a pull, and that hippo did not write."""

import json
from hashlib import sha256

from support.dreaming import (
    PAYMENTS,
    configure,
    dream,
    files,
    proposes,
    replace,
    script,
    statuses,
    work,
)
from support.machine import NOW

TEXT = "precious\n"


def digest(text):
    return sha256(text.encode()).hexdigest()


def forge(shop, number, receipt=(), **proposal):
    """A `create` and a receipt that matches it. Returns the receipt."""
    id = f"{number:026}"
    hashes = {"before_hash": None, "after_hash": digest(TEXT)}
    text = json.dumps(
        {"id": id, "pass": "x", "note": PAYMENTS, "kind": "create", "old": "", "new": TEXT}
        | {"reason": "", "evidence": [], **hashes, **proposal}
    )
    shop.write(f".hippo/proposals/{id}.json", text)
    values = {"id": f"R{id[1:]}", "proposal": id, "proposal_hash": digest(text), **hashes}
    values |= {"reviewer": "model", "verdict": "confirm", "notes": "", "at": NOW, "applied": NOW}
    shop.write(f".hippo/receipts/{values['id']}.json", json.dumps(values | dict(receipt)))
    return values


def test_forged_records_are_named_touch_nothing_and_stop_nothing(shop):
    outside = shop.root / "outside"
    outside.mkdir()
    (shop.project / "notes/link").symlink_to(outside)
    paths = ["notes/../../outside/x.md", str(outside / "x.md"), "notes/link/x.md", "README.md"]
    paths += ["notes/.git/x.md", "notes/inbox/x.md", "notes/x.txt", "notes/\x1b[2J.md"]
    for path in paths:
        shop.write(path, TEXT)
    shop.write("notes/_hippo/config.yaml", "{}\n")
    forgeries = [{"note": path} for path in paths] + [
        {"new": ["a"]},
        {"new": "\ud800"},
        {"reason": "a b " * (3 << 20)},
        {"evidence": [{"session": "s", "ordinal": 10**30}]},
        {"kind": "replace", "old": "a"},
        {"receipt": {"snapshot": "README.md"}},
        {"receipt": {"anchor": {"offset": -5}}},
        {"receipt": {"id": "Z" * 26}},
        {"receipt": {"owner": "a\nb"}},
    ]
    ids = [forge(shop, number, **fields)["id"] for number, fields in enumerate(forgeries)]
    shop.write(".hippo/receipts/deep.json", "[" * 100_000)
    named = " ".join(f["path"] for f in shop.json("check", code=1))
    assert [id for id in [*ids, "deep"] if f"{id[1:]}.json" not in named] == []
    assert {r["check"]: r["status"] for r in shop.json("doctor", code=1)}["receipts"] == "problem"

    before = files(shop.project), files(outside)
    for id in ids:
        shop.hippo("revert", id, "--force", code=1)
    assert (files(shop.project), files(outside)) == before

    forge(shop, 99, evidence=[{"kind": "handoff", "session": "x" * 999}])
    work(shop)
    script(shop, proposes("consolidate", replace()))
    assert statuses(dream(shop)) == ["applied"]
    assert "5 attempts" in shop.hippo("why", "Payments").stdout
    assert "5 attempts" in shop.hippo("review").stdout


def test_a_claim_to_have_created_a_note_does_not_delete_it(shop):
    id = forge(shop, 1)["id"]
    shop.hippo("revert", id, code=1)
    assert "not that change's work" in shop.hippo("revert", id, "--force", code=1).stderr
    assert "Amounts" in shop.read(PAYMENTS)


def test_a_journal_or_an_answer_from_a_clone_writes_no_note(shop):
    script(shop)
    note = shop.read(PAYMENTS)
    receipt = forge(shop, 1) | {"before_hash": digest(note)}
    evidence = [{"kind": "memory", "source": "m", "text": TEXT, "origin": "human"}]
    change = {"note": PAYMENTS, "kind": "append", "new": TEXT, "seen": digest(note)}
    answer = {"pass": "consolidate", "marks": {}, "changes": [change | {"evidence": evidence}]}
    for journal in ({"writes": [{"note": PAYMENTS, "text": TEXT, "receipt": receipt}]}, []):
        shop.write(".hippo/local/journal.json", json.dumps(journal))
        shop.write(".hippo/dream-state.json", json.dumps({"answers": [answer]}))
        assert "discarded .hippo/local/journal.json" in shop.hippo("dream").stderr
        assert shop.read(PAYMENTS) == note


def test_a_held_change_must_be_the_one_that_review_shows(shop):
    configure(shop, reviewers=["human"])
    work(shop)
    script(shop, proposes("consolidate", replace()))
    assert statuses(dream(shop)) == ["held"]
    [held] = (shop.project / ".hippo/local/held").iterdir()
    held.write_text(held.read_text().replace('"5 attempts"', '"99 attempts"'))
    assert "not the change" in shop.hippo("review", "--approve", held.stem, code=1).stderr
    assert "3 attempts" in shop.read(PAYMENTS)
