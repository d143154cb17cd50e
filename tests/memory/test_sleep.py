import pytest

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_mcp.toolbox import Toolbox
from hippo_memory import sleeping
from support.sleeping import later, plant, store

ON, OFF = "The cache is enabled in staging", "The cache is disabled in staging"


def counts(machine, *args, **options):
    keys = ("conflicts", "merged", "archived", "active")
    return [tuple(map(row.get, keys)) for row in machine.json("sleep", *args, **options)]


def test_repeats_merge_into_the_fullest_with_every_counter(shop):
    short = plant("Refund webhooks arrive twice.", retrievals=2, good=1, tags=["error"])
    plant("refund webhook arrives twice", retrievals=1, bad=1, pinned=True)
    full = plant("Refund webhooks often arrive twice", retrievals=4)
    before = store().memories()
    assert counts(shop, "--dry-run")[0] == (0, 2, 0, 1)
    assert (store().memories(), store().meta("last_sleep")) == (before, None)
    assert "2 merged, 0 archived, 1 active" in shop.hippo("sleep").stdout
    [kept] = store().memories("active")
    assert (kept.id, kept.retrievals, kept.good, kept.bad) == (full, 7, 1, 1)
    assert (kept.pinned, kept.tags, kept.half_life_days) == (True, ("error",), 14)
    assert [memory.merged_into for memory in store().memories("merged")] == [full, full]
    assert store().get(short).text == "Refund webhooks arrive twice."
    assert counts(shop)[0] == (0, 0, 0, 1)
    assert not store(is_global=True).exists


def test_both_stores_archive_what_faded_and_call_no_model(shop):
    model = shop.script_model()
    plant("Lunch was late")
    plant("Amounts are cents", pinned=True)
    plant("The locale breaks sorting", tags=["error"])
    plant("The train was full", is_global=True)
    assert counts(shop, env=later(-400)) == [(0, 0, 0, 3), (0, 0, 0, 1)]
    assert counts(shop, env=later(31)) == [(0, 0, 1, 2), (0, 0, 1, 0)]
    assert counts(shop, env=later(900)) == [(0, 0, 1, 1), (0, 0, 0, 0)]
    assert (len(store().memories()), model.calls) == (3, [])


def test_what_is_used_or_forgotten_during_a_sleep_stays_so(shop, monkeypatch):
    used, gone = plant("Lunch was late"), plant("Keys rotate weekly")
    twin = plant("Keys rotate weekly", pinned=True)
    monkeypatch.setenv("HIPPO_NOW", later(40)["HIPPO_NOW"])
    write = sleeping._in_batches

    def interrupted(*arguments):
        shop.hippo("recall", "lunch", env=later(40))
        store().delete(gone)
        write(*arguments)

    monkeypatch.setattr(sleeping, "_in_batches", interrupted)
    sleeping.sleep_in(Hippo(), Hippo().workspace)
    assert [memory.id for memory in store().memories("active")] == [used, twin]


def test_a_ruling_weakens_the_loser_and_never_reopens(shop):
    on, off, other = plant(ON, pinned=True), plant(OFF), plant("Amounts are cents")
    plant(ON)
    assert counts(shop)[0] == (1, 1, 0, 3)
    [conflict] = shop.json("conflicts")
    assert (conflict["id"], [side["text"] for side in conflict["memories"]]) == (1, [ON, OFF])
    assert "keep one of them" in shop.hippo("resolve", 1, "--keep", other, code=1).stderr
    assert "no conflict" in shop.hippo("resolve", 10**30, "--keep", on, code=1).stderr
    assert "no longer pinned" in shop.hippo("resolve", 1, "--keep", off[:10]).stdout
    assert [store().get(id).half_life_days for id in (on, off)] == [3.5, 7]
    assert f"in favour of {off}" in shop.hippo("resolve", 1, "--keep", on, code=1).stderr
    plant(ON.lower())
    assert counts(shop)[0] == (0, 1, 0, 3)
    assert shop.hippo("conflicts").stdout == "No open conflicts.\n"


def test_an_agent_resolves_conflicts_in_either_store(shop):
    local, _ = plant(ON), plant(OFF)
    kept, lost = (plant(f"The proxy port is {port}", is_global=True) for port in (80, 81))
    shop.hippo("sleep")

    def call(name, **arguments):
        return Toolbox(Hippo()).call(name, arguments, cwd=shop.project, agent="codex")

    assert "Conflict 1 [global]: they give different values" in call("conflicts")
    assert f"forgot {lost}" in call("resolve", conflict_id=1, keep=kept, forget=True)
    assert [memory.id for memory in store(is_global=True).memories()] == [kept]
    assert local in call("conflicts") and kept not in call("conflicts")
    with pytest.raises(HippoError, match="no memory has the id"):
        call("resolve", conflict_id=1, keep=lost)
