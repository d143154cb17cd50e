"""`hippo drift --fix`."""

import os

import pytest

from support.billing import BILLING, commit, drop_invoices, rename, start

BILLS = "# Bills\n\nCall `charge_card` to bill.\n"
FIXED = BILLS.replace("charge_card", "take_payment")


def receipts(machine, code=0, **options):
    return [row["receipt"] for row in machine.json("drift", "--fix", code=code, **options)]


def test_one_rename_in_several_files_is_one_change_with_its_commit_as_evidence(shop):
    start(shop, {"notes/Bills.md": BILLS, "notes/Cards.md": BILLS})
    renaming = rename(shop)
    first, _ = receipts(shop)
    assert shop.read("notes/Bills.md") == shop.read("notes/Cards.md") == FIXED
    assert {proposal["evidence"][0]["id"] for proposal in shop.records("proposals")} == {renaming}
    [traced] = shop.json("why", "Bills")
    assert (traced["lines"], traced["pass"], traced["receipt"]) == ([3], "drift", first)
    shop.hippo("drift")
    shop.hippo("check")
    shop.hippo("revert", first)
    assert shop.read("notes/Bills.md") == shop.read("notes/Cards.md") == BILLS


def test_an_instruction_file_is_fixed_without_approval_and_its_link_stays(shop):
    start(shop, {"CLAUDE.md": BILLS})
    os.symlink("CLAUDE.md", shop.project / "AGENTS.md")
    rename(shop)
    [receipt] = receipts(shop)
    assert shop.read("AGENTS.md") == FIXED and (shop.project / "AGENTS.md").is_symlink()
    shop.hippo("revert", receipt)
    assert shop.read("CLAUDE.md") == BILLS


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_every_other_byte_stays(shop, end):
    lines = [
        "\ufeff# Café",
        "Call `{0}`, then `{0}` again, and never `charge_card_twice` or `old/charge_card.py`.",
        "The bank's own is `charge_card`. <!-- hippo:ignore -->",
        "It was formerly called `charge_card`.",
        "Mail ana@shop.example.org if `{0}` fails.",
    ]
    text = (end * 2).join(lines)
    start(shop, {"notes/Bills.md": text.format("charge_card")})
    rename(shop)
    receipt, _ = receipts(shop)
    assert shop.read("notes/Bills.md") == text.format("take_payment")
    shop.hippo("revert", receipt)
    assert shop.read("notes/Bills.md") == text.format("charge_card")


def test_two_renames_on_a_line_are_reverted_each_by_itself(shop):
    text = "# Bills\n\nBill with `{}` and give it back with `{}` at once.\n"
    start(shop, {"notes/Bills.md": text.format("charge_card", "refund_order")})
    rename(shop)
    rename(shop, "refund_order", "pay_back", "Name refunds plainly")
    first, _ = receipts(shop)
    assert shop.read("notes/Bills.md") == text.format("take_payment", "pay_back")
    shop.hippo("revert", first)
    assert shop.read("notes/Bills.md") == text.format("charge_card", "pay_back")


def test_a_moved_file_is_followed_in_paths_and_links(shop):
    text = "# Bills\n\nSee `{0}` and the bank's `bank/{0}`.\n\n"
    text += "Read [../{0}](../{0}) or [this](../{0}#L3).\n"
    start(shop, {"notes/Bills.md": text.format("src/billing.py")})
    shop.git("mv", "src/billing.py", "src/payments.py")
    commit(shop, "Call billing payments")
    assert len(set(receipts(shop))) == 1
    fixed = text.format("src/payments.py").replace("bank/src/payments", "bank/src/billing")
    assert shop.read("notes/Bills.md") == fixed


def test_the_rest_is_listed_and_exits_1(shop):
    start(shop, {"notes/Bills.md": f"{BILLS}\nPaper comes from `print_invoice`.\n"})
    rename(shop)
    drop_invoices(shop)
    shown = shop.hippo("drift", "--fix", code=1).stdout
    assert f"fixed, receipt {shop.records('receipts')[0]['id']}" in shown
    assert "notes/Bills.md:5" in shown and "Left: 1 stale name" in shown


def test_a_reverted_rename_is_not_made_again(shop):
    start(shop, {"notes/Bills.md": BILLS})
    rename(shop)
    shop.hippo("revert", *receipts(shop))
    assert "a person reverted that" in shop.hippo("drift", "--fix", code=1).stderr
    assert shop.read("notes/Bills.md") == BILLS


def test_an_uncommitted_rename_in_a_worktree_is_fixed_there(shop):
    start(shop, {"notes/Bills.md": BILLS})
    shop.git("worktree", "add", "-q", tree := shop.root / "feature")
    shop.write(tree / "src/billing.py", BILLING.replace("charge_card", "take_payment"))
    [receipt] = receipts(shop, cwd=tree)
    assert (shop.read(tree / "notes/Bills.md"), shop.read("notes/Bills.md")) == (FIXED, BILLS)
    shop.hippo("revert", receipt, cwd=tree)
    assert shop.read(tree / "notes/Bills.md") == BILLS


def test_without_a_workspace_nothing_changes(machine):
    start(machine, {"CLAUDE.md": BILLS})
    rename(machine)
    result = machine.hippo("drift", "--fix", code=1)
    assert "run `hippo init`" in result.stderr and "CLAUDE.md:3" in result.stdout
    assert machine.git("status", "--porcelain", "--ignored").stdout == ""


def test_on_its_line_only_what_is_reported_changes(shop):
    text = "# Bills\n\nCall `billing.{0}` or `{0}`. In 2019 `charge_card` was a shell script.\n"
    start(shop, {"notes/Bills.md": text.format("charge_card")})
    rename(shop)
    receipts(shop)
    assert shop.read("notes/Bills.md") == text.format("take_payment")


def test_why_and_review_show_the_commit_on_any_clone(shop):
    start(shop, {"notes/Bills.md": BILLS})
    token = "ghp_" + "a1B2c3" * 6
    renaming = rename(shop, subject=f"Drop the use of {token}")
    receipts(shop)
    told = f'evidence: commit {renaming}\n    "Drop the use of [redacted:github-token]"'
    why = shop.hippo("why", "Bills").stdout
    assert told in why and "No reviewer checked it. Applied" in why
    assert told in shop.hippo("review").stdout
    [proposal] = shop.records("proposals")
    assert proposal["evidence"][0]["quote"] == "Drop the use of [redacted:github-token]"


def test_one_rename_is_read_and_marked_once(shop):
    start(shop, {"notes/Bills.md": BILLS, "notes/Cards.md": BILLS})
    rename(shop)
    _, second = receipts(shop)
    shown = shop.hippo("review").stdout
    assert shown.count("Applied, unread") == 1 and "one change in 2 files" in shown
    shop.hippo("review", "--ok", second)
    assert shop.json("review") == []


def test_a_fix_in_a_worktree_is_marked_as_read_there(shop):
    start(shop, {"notes/Bills.md": BILLS})
    rename(shop)
    shop.git("worktree", "add", "-q", tree := shop.root / "feature")
    shop.hippo("review", "--ok", *receipts(shop, cwd=tree), cwd=tree)
    assert len(list((tree / ".hippo/reviews").iterdir())) == 1


@pytest.mark.parametrize("odd", ["docs/two\nlines.md", "docs/caf\udce9.md", "docs/guide.rst"])
def test_a_file_that_cannot_be_changed_holds_up_no_other(shop, odd):
    start(shop, {"notes/Bills.md": BILLS})
    rename(shop)
    try:
        shop.write(odd, BILLS)
    except OSError:
        pytest.skip("this file system has no such names")
    assert "change it by hand" in shop.hippo("drift", "--fix", "notes", odd, code=1).stderr
    assert (shop.read("notes/Bills.md"), shop.read(odd)) == (FIXED, BILLS)
    shop.hippo("check")
