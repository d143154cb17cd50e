"""A note is the same note to every command, whichever line ends it was saved with."""

from itertools import cycle

import pytest

from support.dreaming import PAYMENTS, append, dream, proposes, replace, script, statuses, work

NOTE = """\
---
status: superseded
description: How: we charge
---
# Charging

Retries: 3 attempts.
Then [[Gone]] is told.

## Amounts

Amounts are cents, and are rounded once at the very end.
"""
ENDS = {"CR": ["\r"], "mixed": ["\r", "\r\n", "\n", "\r"]}
VIEWS = [
    ["recall", "retries", "attempts", "--why"],
    ["context", "--task", "charging retries attempts", "--session", "s9"],
    ["check"],
    ["catalog", "pack", "misc"],
    ["catalog", "show", "Payments"],
]


def saved(text, ends):
    return "".join(line + end for line, end in zip(text.splitlines(), cycle(ends)))


@pytest.mark.parametrize("way", ENDS)
def test_every_view_is_the_same(shop, way):
    def views(ends):
        shop.write(PAYMENTS, saved(NOTE, ends))
        shop.write("notes/START HERE.md", saved("# Shop\n\nBe kind.\n\n## Later\n\nNo.", ends))
        return [(ran.stdout, ran.stderr) for ran in (shop.hippo(*view) for view in VIEWS)]

    shop.hippo("catalog", "build")
    usual = views(["\n"])
    assert "status: superseded" in usual[1][0]
    assert "Payments.md:8" in usual[2][0]
    assert views(ENDS[way]) == usual


@pytest.mark.parametrize("way", ENDS)
def test_a_dream_and_its_revert_keep_the_line_ends(shop, way):
    before = saved(NOTE, ENDS[way])
    shop.write(PAYMENTS, before)
    work(shop)
    changes = [
        replace("status: superseded", "status: current"),
        replace("3 attempts.\nThen", "5 attempts.\nAfterwards"),
        append(),
    ]
    script(shop, proposes("consolidate", *changes))
    assert sorted(statuses(dream(shop))) == ["applied", "applied", "refused"]
    replaced = "5 attempts.\rAfterwards" + before.partition("Then")[2]
    after = before.partition("3 attempts")[0] + replaced + "\rRefunds take two days.\r"
    assert shop.read(PAYMENTS) == after
    assert [row["lines"] for row in shop.json("why", PAYMENTS)] == [[7, 8], [14]]
    for receipt in reversed(shop.records("receipts")):
        shop.hippo("revert", receipt["id"])
    assert shop.read(PAYMENTS) == before
