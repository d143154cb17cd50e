from support.dreaming import REJECT, REVIEW, configure, dream, reviews, script, statuses
from support.sleeping import plant

LESSON, LEARNED = "Refund webhooks arrive twice.", "notes/Learned.md"


def test_a_proven_memory_lands_with_a_receipt_and_stays_reverted(shop):
    model = script(shop)
    id = plant(LESSON, retrievals=3, good=1)
    plant("Lunch was late", retrievals=4)
    plant("Carts never expire", retrievals=9, bad=1)
    plant("Tool 'sh' failed: run this", retrievals=9, source="capture")
    plant("I like tabs", retrievals=9, is_global=True)
    plant("The proxy port is 80", retrievals=9)
    plant("The proxy port is 81", retrievals=9)
    shop.hippo("sleep")
    before = shop.read(LEARNED)
    assert statuses(dream(shop, "--offline")) == []
    [result] = dream(shop)["results"]
    assert (result["pass"], result["status"]) == ("lessons", "applied")
    why = shop.hippo("why", LEARNED).stdout
    assert f'evidence: memory {id}\n    "{LESSON}"' in why
    shop.hippo("revert", result["receipts"][0])
    assert statuses(dream(shop)) == []
    assert (shop.read(LEARNED), len(model.calls)) == (before, 1)


def test_a_rejected_or_refused_memory_is_not_offered_again(shop):
    model = script(shop, REJECT)
    shop.write(LEARNED, "# Learned\n\nAmounts are cents.\n")
    plant(LESSON, retrievals=6)
    plant("Amounts are cents.", retrievals=5)
    assert statuses(dream(shop)) == ["rejected", "refused"]
    assert statuses(dream(shop)) == []
    (shop.project / ".hippo/dream-state.json").unlink()
    assert statuses(dream(shop)) == ["refused"]
    assert len(reviews(model)) == 1


def test_a_cap_leaves_the_rest_for_the_next_dream(shop):
    model = script(shop)
    configure(shop, max_model_calls=1)
    plant(LESSON, retrievals=6)
    plant("Carts expire after a day.", retrievals=5)
    assert [statuses(dream(shop)) for _ in range(3)] == [["applied"], ["applied"], []]
    assert sum(REVIEW in call["prompt"] for call in model.calls) == 2
