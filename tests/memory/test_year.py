import json

from click.testing import CliRunner

from hippo_core.app import Hippo
from hippo_memory.commands.sleep import sleep
from hippo_recall.commands.recall import recall
from support.sleeping import later, plant, store


def test_a_year_keeps_what_is_used_and_deletes_nothing(shop, monkeypatch):
    def run(command, *args):
        result = CliRunner().invoke(command, args, obj=Hippo(), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    used = plant("Staging deploys need the VPN")
    error = plant("The locale breaks invoice sorting", tags=["error"])
    plain = plant("The printer upstairs jams")
    unused_error = plant("Rounding loses a yen", tags=["error"])
    pinned = plant("Amounts are cents", pinned=True)
    trivia, archived_on = {}, {}
    for day in range(1, 366):
        monkeypatch.setenv("HIPPO_NOW", later(day)["HIPPO_NOW"])
        trivia[day] = plant(f"Stand-up began {day} seconds late")
        if day % 21 == 0:
            assert used in run(recall, "staging", "VPN")
        if day % 55 == 0:
            assert error in run(recall, "locale", "invoice")
        run(sleep)
        for memory in store().memories("archived"):
            archived_on.setdefault(memory.id, day)

    assert not {used, error, pinned} & archived_on.keys()
    assert (archived_on[plain], archived_on[unused_error]) == (31, 61)
    assert [archived_on.get(trivia[day]) for day in trivia] == [*range(32, 366), *[None] * 31]
    assert len(store().memories()) == 370
    assert plain not in shop.hippo("recall", "printer", env=later(365), code=None).stdout
    assert plain in run(recall, "printer", "--all")
    run(sleep)
    revived = json.loads(shop.hippo("inspect", plain, "--json", env=later(365)).stdout)
    assert (revived["status"], revived["strength"]) == ("active", 1)
