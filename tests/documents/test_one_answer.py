"""One fact is one answer, and answers come in any order."""

from itertools import permutations

import pytest

from support.documenting import RULES, change, documented, held

LINE = "Never push to trunk without a review; tags come from `make release`."


@pytest.fixture
def docs(shop):
    documented(shop).write("docs/git.md", "# Git\n\nWe merge into trunk when checks pass.\n")
    return shop


def renaming(docs, *paths):
    return held(docs, *(change(docs, path, "trunk", "main", everywhere=True) for path in paths))


def test_a_group_is_one_item_with_its_reason_and_evidence_once(docs):
    id = renaming(docs, "CLAUDE.md", "docs/git.md")
    text = docs.hippo("review").stdout
    assert [text.count(part) for part in ("Waits for you", "evidence:", "was renamed")] == [1, 1, 1]
    assert "CLAUDE.md" in text
    assert "docs/git.md" in text
    [item] = docs.json("review")
    assert (item["id"], item["misfit"], len(item["evidence"])) == (id, None, 1)
    assert [part["note"] for part in item["changes"]] == ["CLAUDE.md", "docs/git.md"]
    assert "1 change; run `hippo review`" in docs.hippo("doctor", code=None).stdout
    assert "`hippo review`: 1 change" in docs.hippo("context").stdout


def test_the_overview_counts_an_approved_group_once(docs):
    docs.transcript("s1").human("Rename the branch.")
    docs.hippo("ingest")
    docs.hippo("review", "--approve", renaming(docs, "CLAUDE.md", "docs/git.md"))
    assert "1 change to CLAUDE.md, docs/git.md." in docs.hippo().stdout


def test_the_same_fact_in_another_file_joins_the_waiting_group(docs):
    id = renaming(docs, "CLAUDE.md")
    renaming(docs, "docs/git.md")
    assert [item["id"] for item in docs.json("review")] == [id]
    receipt = docs.hippo("review", "--approve", id).stdout.split()[-1].rstrip(".")
    assert "trunk" not in docs.read("CLAUDE.md") + docs.read("docs/git.md")
    docs.hippo("revert", receipt)
    assert docs.read("CLAUDE.md") == RULES
    assert "trunk" in docs.read("docs/git.md")


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_corrections_of_one_line_are_approved_in_any_order_and_undone(docs, order):
    ids = [
        renaming(docs, "CLAUDE.md"),
        held(docs, change(docs, "CLAUDE.md", LINE, LINE.replace("make release", "just tag"))),
        held(
            docs, change(docs, "CLAUDE.md", "without a review; tags", "without two reviews; tags")
        ),
    ]
    receipts = [docs.hippo("review", "--approve", ids[at]).stdout.split()[-1][:-1] for at in order]
    assert "main without two reviews; tags come from `just tag`." in docs.read("CLAUDE.md")
    assert "written by the pass verify" in docs.hippo("why", "CLAUDE.md", "--line", "4").stdout
    for receipt in reversed(receipts):
        docs.hippo("revert", receipt)
    assert docs.read("CLAUDE.md") == RULES


def test_a_file_that_was_corrected_meanwhile_does_not_block_the_rest(docs):
    id = renaming(docs, "CLAUDE.md", "docs/git.md")
    docs.write("CLAUDE.md", RULES.replace("trunk", "main"))
    docs.hippo("review", "--approve", id)
    assert "into main" in docs.read("docs/git.md")
    assert docs.json("review") == []


def test_a_change_that_no_longer_fits_says_so(docs):
    first, second = (
        held(docs, change(docs, "CLAUDE.md", "`make release`", new)) for new in ("CI", "the bot")
    )
    docs.hippo("review", "--approve", first)
    assert "It no longer fits" in docs.hippo("review").stdout
    assert "no longer fits" in docs.hippo("review", "--approve", second, code=1).stderr
    assert "come from CI." in docs.read("CLAUDE.md")


def test_parts_of_a_group_that_clash_are_unfit_before_any_is_applied(docs):
    id = held(docs, change(docs, "CLAUDE.md", "`make release`", "CI"))
    held(docs, change(docs, "CLAUDE.md", "`make release`", "the bot", joins=id))
    [item] = docs.json("review")
    assert item["misfit"]
    docs.hippo("review", "--approve", id, code=1)
    assert docs.read("CLAUDE.md") == RULES


def test_parts_of_a_group_may_share_a_line_or_be_needless_by_now(docs):
    id = held(docs, change(docs, "docs/git.md", "checks pass", "CI is green"))
    held(docs, change(docs, "CLAUDE.md", "trunk", "main", everywhere=True, joins=id))
    held(docs, change(docs, "CLAUDE.md", LINE, LINE.replace("make release", "just tag"), joins=id))
    docs.write("docs/git.md", docs.read("docs/git.md").replace("checks pass", "CI is green"))
    assert [item["misfit"] for item in docs.json("review")] == [None]
    docs.hippo("review", "--approve", id)
    assert "main without a review; tags come from `just tag`." in docs.read("CLAUDE.md")
    assert docs.json("review") == []
