"""`hippo review`: changes that wait for a person, and changes that nobody has read."""

from hashlib import sha256

from support.dreaming import (
    PAYMENTS,
    REJECT,
    append,
    configure,
    dream,
    proposes,
    replace,
    reviews,
    script,
    share,
    statuses,
    work,
)


def test_a_person_approves_on_the_present_bytes_or_rejects_for_good(shop):
    work(shop)
    before = shop.read(PAYMENTS)
    model = script(shop, proposes("verify", replace(), append(), replace("cents", "euros")))
    configure(shop, reviewers=["human"])
    assert statuses(dream(shop)) == ["held"] * 3
    assert (shop.read(PAYMENTS), shop.records("receipts"), reviews(model)) == (before, [], [])
    listed = shop.json("review")
    assert [item["state"] for item in listed] == ["waiting"] * 3
    assert listed[0]["evidence"][0]["quote"] == "Retries are 5 attempts"
    retries, refunds, euros = (item["id"] for item in listed)
    proposals = shop.records("proposals")

    edited = "Read me first.\n\n" + before.replace("cents", "pence")
    shop.write(PAYMENTS, edited)
    shop.hippo("review", "--approve", retries)
    after = shop.read(PAYMENTS)
    assert after == edited.replace("3 attempts", "5 attempts")
    [receipt] = shop.records("receipts")
    assert receipt["reviewer"] == "human"
    assert receipt["before_hash"] == sha256(edited.encode()).hexdigest()
    assert receipt["after_hash"] == sha256(after.encode()).hexdigest()
    assert shop.records("proposals") == proposals

    assert "no longer fits" in shop.hippo("review", "--approve", euros, code=1).stderr
    shop.hippo("review", "--reject", refunds)
    assert "no waiting change" in shop.hippo("review", "--approve", refunds, code=1).stderr
    assert [item["id"] for item in shop.json("review")] == [euros]

    shop.write(PAYMENTS, after.replace("pence", "cents"))
    details = [result["detail"] for result in dream(shop, "--since", "1d")["results"]]
    assert details[1:] == ["a person rejected the same change", "the same change waits for review"]


def test_a_workspace_adds_a_reviewer_and_all_must_confirm(shop):
    work(shop)
    share(shop, extra_reviewers=["human"])
    script(shop, proposes("verify", replace(), append()), REJECT | {"when": '"new": "Refunds'})
    report = dream(shop)
    assert statuses(report) == ["held", "rejected"]
    shop.hippo("review", "--approve", report["results"][0]["proposals"][0])
    assert shop.records("receipts")[-1]["reviewer"] == "reviewer.md+human"
    assert shop.json("review") == []


def test_a_reviewer_that_is_not_installed_fails_before_any_call(shop):
    work(shop)
    share(shop, extra_reviewers=["legal"])
    model = script(shop)
    assert "legal" in shop.hippo("dream", code=2).stderr
    assert model.calls == []


def test_an_applied_change_is_unread_until_someone_marks_it(shop):
    work(shop)
    script(shop, proposes("verify", replace()))
    [receipt] = dream(shop)["results"][0]["receipts"]
    assert f"{receipt} Applied, unread: changes {PAYMENTS}" in shop.hippo("review").stdout
    shop.hippo("review", "--ok", receipt[:-4].lower())
    [mark] = shop.records("reviews")
    assert (mark["receipt"], mark["owner"]) == (receipt, "dev")
    assert "Nothing waits" in shop.hippo("review").stdout
