"""A rejection can be undone, and the record says so."""

import shutil

import pytest

from hippo_core.app import Hippo
from hippo_core.gate import Changes, Evidence, grouped, outcome_of, submit_texts
from support.documenting import RULES, change, documented, held, submit
from support.dreaming import (
    PAYMENTS,
    REJECT,
    configure,
    dream,
    files,
    proposes,
    replace,
    script,
    work,
)
from support.teaming import sync, team


@pytest.fixture
def docs(shop):
    return documented(shop)


def correction(docs, old="`make release`", new="CI", path="CLAUDE.md", **fields):
    return change(docs, path, old, new, **fields)


def rejected(docs, *changes):
    id = held(docs, *changes)
    assert f"--reopen {id}" in docs.hippo("review", "--reject", id).stdout
    return id


def test_it_waits_again_and_lands_on_the_note_as_it_is_now(docs):
    id = rejected(docs, correction(docs))
    assert submit(docs, correction(docs)).detail == "a person rejected the same change"
    [rejection] = docs.records("receipts")
    assert "--reopen" in docs.hippo("revert", rejection["id"], code=1).stderr
    docs.write("CLAUDE.md", f"Read me first.\n\n{RULES}")

    assert "waits again" in docs.hippo("review", "--reopen", rejection["id"]).stdout
    assert "no rejected change" in docs.hippo("review", "--reopen", id, code=1).stderr
    assert submit(docs, correction(docs)).detail == "the same change waits for review"
    docs.hippo("review", "--reject", id)
    docs.hippo("review", "--reopen", id)
    docs.hippo("review", "--approve", id)

    assert docs.read("CLAUDE.md") == f"Read me first.\n\n{RULES}".replace("`make release`", "CI")
    assert docs.records("receipts")[0] == rejection
    told = docs.hippo("show", "proposal", id).stdout
    assert [told.count(f"{deed} by dev.") for deed in ("Rejected", "undone", "Approved")] == [
        2,
        2,
        1,
    ]
    assert files(docs.project / ".hippo/local/rejected") == {}
    docs.hippo("check")
    docs.hippo("revert", docs.records("receipts")[-1]["id"])
    assert "`make release`" in docs.read("CLAUDE.md")


def test_one_that_no_longer_fits_says_why_and_what_to_do(docs):
    id = rejected(docs, correction(docs))
    docs.write("CLAUDE.md", RULES.replace("make release", "just tag"))
    why = "It no longer fits: the text that it replaces is no longer in CLAUDE.md."
    for said in (docs.hippo("review", "--reopen", id).stdout, docs.hippo("review").stdout):
        assert why in said and "Reject it, and make the edit yourself" in said


def test_a_group_is_one_rejection_and_returns_whole(docs):
    id = held(docs, correction(docs), correction(docs, "PORT=80", "PORT=81", "docs/guide.md"))
    last = held(docs, correction(docs, "Branch from `trunk`", "Branch from `main`", joins=id))
    docs.hippo("review", "--reject", id)
    app = Hippo()
    assert list(map(len, grouped(Changes(app, app.workspace).decided()))) == [3]
    docs.hippo("review", "--reopen", last)
    assert [len(item["changes"]) for item in docs.json("review")] == [3]
    docs.hippo("review", "--approve", id)
    decided = Changes(app, app.workspace).decided()
    assert [[each.state for each in group] for group in grouped(decided)] == [["read"] * 3]


def test_a_team_merges_it_and_only_its_author_can_undo_it(shop):
    ana, ben = team(shop, "ana", "ben")
    work(ana)
    script(ana, proposes("verify", replace()))
    configure(ana, reviewers=["human"])
    [id] = dream(ana)["results"][0]["proposals"]
    ana.hippo("review", "--reject", id)
    sync(ana, ben)
    assert "not kept here" in ben.hippo("review", "--reopen", id, code=1).stderr
    ana.hippo("review", "--reopen", id)
    ana.hippo("review", "--approve", id)
    sync(ben, ana, ben)
    ben.hippo("check")
    assert "5 attempts" in ben.read(PAYMENTS)
    assert "Rejection undone by ana" in ben.hippo("show", "proposal", id).stdout


def test_one_from_before_rejections_were_kept_stands(docs):
    id = rejected(docs, correction(docs))
    shutil.rmtree(docs.project / ".hippo/local/rejected")
    assert "an earlier hippo" in docs.hippo("review", "--reopen", id, code=1).stderr
    assert len(docs.records("receipts")) == 1


def test_a_reviewers_rejection_is_not_overruled(shop):
    work(shop)
    script(shop, proposes("verify", replace()), REJECT)
    [id] = dream(shop)["results"][0]["proposals"]
    assert "a reviewer turned" in shop.hippo("review", "--reopen", id, code=1).stderr
    assert "A reviewing model turned it down." in shop.hippo("show", "proposal", id).stdout


@pytest.mark.parametrize("what", [("--text",), ("--session", "s1")])
def test_what_is_forgotten_is_not_kept_for_an_undo(shop, what):
    work(shop)
    script(shop, proposes("verify", replace()))
    configure(shop, reviewers=["human"])
    [id] = dream(shop)["results"][0]["proposals"]
    shop.hippo("review", "--reject", id)
    shop.hippo("forget", *what, stdin="Retries are 5 attempts")
    assert files(shop.project / ".hippo/local/rejected") == {}
    shop.hippo("review", "--reopen", id, code=1)


def test_one_that_waits_again_is_withdrawn_whole_when_its_text_is_forgotten(docs):
    id = rejected(docs, correction(docs, new="the Plum-Otter job"))
    docs.hippo("review", "--reopen", id)
    docs.hippo("forget", "--text", stdin="Plum-Otter")
    assert docs.records("proposals") == docs.records("receipts") == docs.json("review") == []


def test_a_plugins_files_return_only_until_it_has_worked_them_out_again(shop):
    configure(shop, reviewers=["human"])
    app = Hippo()

    def proposed(text):
        cited = [Evidence("record", "r1", text=text)]
        options = {"pass_": "list", "wording": "model", "seen": {"notes/List.md": None}}
        texts = {"notes/List.md": f"{text}\n"}
        return submit_texts(app, app.workspace, texts, evidence=cited, **options).proposals

    script(shop)
    ids = proposed("Milk.")
    for option in ("--reject", "--reopen"):
        shop.hippo("review", option, ids[0])
    assert outcome_of(app, app.workspace, ids).status == "held"
    shop.hippo("review", "--reject", ids[0])
    proposed("Oat milk.")
    assert "a newer change" in shop.hippo("review", "--reopen", ids[0], code=1).stderr
