"""Which passages claim something about today's code."""

import pytest

from hippo_core.notes import Note, is_record_of_the_past
from support.drifting import check, commit, stale


@pytest.fixture
def lost(machine):
    commit(machine, {"a.py": "get_cart = 1\nget_user = 2\n"})
    commit(machine, {"a.py": ""})
    return machine


SILENT = [
    "`get_cart` was removed in the spring.",
    "We used to call `get_cart`.",
    "Call `basket` (formerly\n`get_cart`).",
    "`get_cart` is no longer there.",
    "Use `basket` instead of `get_cart`.",
    "~~`get_cart`~~",
    "Use a basket, never a `get_cart`.",
    "It stands in for the retired card reader `get_cart`.",
    "Do not call `get_cart`.",
    "It refuses legacy `get_cart` calls.",
    "- `get_cart` → deleted",
    "Call `get_cart` of the `shop-web` repo.",
    "Call `get_cart` in\na separate repository.",
    "{/* `get_cart` */}",
    "## Migrating from 1.x\n\n### Carts\n\nChange `get_cart`.",
    "These were removed:\n\n- `get_cart`\n- `get_user`",
    "| Old | New |\n|---|---|\n| `get_cart` | `basket` |",
    "Before:\n\n```python\nget_cart()\n```",
    "```python\n# Before\nget_cart()\n# After\nbasket()\n```",
    "```diff\n-get_cart()\n+basket()\n```",
    "<!--\n`get_cart`\n-->",
    "`get_cart` <!-- hippo:ignore -->",
    "`get_cart` <!--hippo-drift: ignore -->",
    "`get_cart` <!-- hippo:drift-ignore -- the bank's -->",
    "`get_cart` <!-- hippo: ignore this is the name at the bank -->",
    "<!-- hippo:ignore -->\n\n- `get_cart`\n- `get_user`",
    "<!-- hippo:ignore -->\n```\nget_cart\n\nget_user\n```",
    "```sh\nget_cart # hippo:ignore\n```",
    "`get_cart`\n\n<!-- hippo:ignore get_cart, `get_user` -->\n\n`a.get_user()`",
    "`get_cart` [a](never.md)\n\n<!-- hippo:ignore-file -->",
]
CLAIMS = [
    "`get_cart` is used to load it.",
    "Old carts are removed by `get_cart`.",
    "The fax was removed. Call `get_cart`.",
    "## Database migrations\n\nCall `get_cart`.",
    "## History\n\n`get_user`\n\n## Use\n\n`get_cart`",
    "> ```python\n> get_cart()\n> ```",
    "<code>get_cart</code>",
    "Call `get_cart` in the `shop` repository.",
    "Call `get_cart`, as they do in the `shop-web` repo.",
    "`get_user` <!-- hippo:ignore -->\n`get_cart`",
    "<!-- hippo:ignore -->\n`get_user`\n\n`get_cart`",
    "<!-- hippo:ignore get_user -->\n`get_user` and `get_cart`",
    "Write `<!-- hippo:ignore-file -->` beside `get_cart`.",
    "```\n<!-- hippo:ignore-file -->\n```\n`get_cart`",
]


def test_the_past_and_what_is_silenced_are_no_drift(lost):
    assert [text for text in SILENT if stale(lost, text)] == []


def test_what_stands_beside_them_is(lost):
    assert [text for text in CLAIMS if stale(lost, text) != {"get_cart": None}] == []


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_are_counted_in_the_file_as_saved(lost, end):
    text = "\ufeff---\ntitle: Carts\n---\n\n`get_cart` `get_cart`\n```\nget_user\n```\n`get_cart`"
    found = check(lost, text.replace("\n", end)).drift
    assert [(f.line, f.name) for f in found] == [(5, "get_cart"), (7, "get_user"), (9, "get_cart")]


def test_a_record_of_the_past_is_left_alone(lost):
    assert stale(lost, "`get_cart` [a](never.md)", "CHANGELOG.md") == {}


@pytest.mark.parametrize(
    ("path", "text", "is_record"),
    [
        ("api/Changelog.md", "", True),
        ("RELEASE_NOTES.md", "", True),
        ("docs/adr/0003-queues.md", "", True),
        ("docs/plans/queues.md", "", True),
        ("notes/2026-03-01 Standup.md", "", True),
        ("docs/migrating-from-v1.md", "", True),
        ("docs/queues.md", "# Queues\n\n## Status\n\nAccepted\n", True),
        ("docs/queues.md", "# Plan for queues\n\nDate: 2026-03-01\n", True),
        ("work/issues/slow-queue.md", "", True),
        ("specs/queues/design.md", "", True),
        ("specs/queues/spec.md", "", False),
        ("docs/issue-12.md", "", True),
        ("docs/queue-refactor-audit.md", "", True),
        ("docs/previous-versions/queues.md", "", True),
        ("docs/known-issues.md", "", False),
        ("docs/migrations.md", "# Migrations\n", False),
        ("docs/shell-history.md", "# Shell history\n", False),
        ("docs/plans.md", "# Plans and prices\n", False),
        ("notes/Payments.md", "---\nupdated: 2026-03-01\n---\n# Payments\n", False),
        ("docs/adr/AGENTS.md", "", False),
    ],
)
def test_which_files_are_records(path, text, is_record):
    assert is_record_of_the_past(Note(path, text)) is is_record
