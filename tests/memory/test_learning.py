import pytest

from hippo_memory.reasons import reasons_in
from support.sleeping import later, store

WHY = "Yen have no minor unit, so dividing by 100 made every total wrong."
YEN = f"Fix rounding of yen\n\n{WHY}"
WON = "Fix rounding of won\n\nThe table of currencies was loaded after the first request."


def commit(machine, message, *files, days_ago=0):
    for name in files:
        (machine.project / name).parent.mkdir(exist_ok=True)
        (machine.project / name).write_text(message)
        machine.git("add", name)
    when = later(-days_ago)["HIPPO_NOW"]
    dates = {"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when}
    machine.git("commit", "-q", "--allow-empty", "-m", message, env=dates)
    return machine.git("rev-parse", "HEAD").stdout.strip()


def learned(machine, *args):
    return [lesson["text"] for lesson in machine.json("learn", "--git", *args)]


def test_a_lesson_names_its_commit_and_files_and_has_its_date_but_does_not_fade_at_once(shop):
    assert "no git repository" in shop.hippo("learn", "--git", code=1).stderr
    shop.git("init", "-q")
    assert learned(shop) == []
    files = ("src/münzen.py", "tests/test_money.py", "CHANGELOG.md")
    id = commit(shop, f"{YEN}\nSigned-off-by: Dev <dev@example.com>", *files, days_ago=300)
    assert learned(shop) == []
    assert learned(shop, "--days", "365") == [
        f"Fix rounding of yen. {WHY} (commit {id[:7]}: src/münzen.py)"
    ]
    shop.hippo("sleep")
    [memory] = store().memories("active")
    assert (memory.last_used - memory.created).days in (299, 300)
    assert (memory.tags, memory.half_life_days) == (("error", "git-learned"), 14)


def test_a_reason_is_learned_once_through_squashes_and_forgetting_and_not_if_reverted(shop):
    shop.git("init", "-q")
    commit(shop, YEN)
    undone = commit(shop, "Fix carts\n\nThe cache was never cleared.")
    commit(shop, f'Revert "Fix carts"\n\nThis reverts commit {undone}.')
    assert len(learned(shop)) == 1
    store().delete(store().memories()[0].id)
    commit(shop, f"Asian currencies (#7)\n\n* {YEN}\n\n* Fix typo\n\n* {WON}\n\n---------")
    [text] = learned(shop)
    assert text.startswith("Fix rounding of won. The table")
    assert learned(shop) == []


@pytest.mark.parametrize(
    "message",
    [
        "Fix rounding of yen",
        "Fix #12\n\nCloses #12\nReviewed-by: Dev who was never wrong",
        "Fix typo\n\nThe word was wrong.",
        "fix: lint\n\nThe build failed because an import was unused.",
        "Address review comments\n\nThe name was wrong, so callers broke.",
        "chore(deps): bump yaml\n\nIt crashed because of a bug.",
        'Revert "Cache carts"\n\nThis reverts commit 0a1b2c3.',
        "Add coupons\n\nAdds a table and a form, so that shops can give discounts.",
        "Fix coupons\n\n- Add a check\n- Update the tests",
        "Fix coupons\n\n<!-- Say why it was wrong. -->\n- [x] I did not break the tests",
    ],
)
def test_these_commits_teach_nothing(message):
    assert reasons_in(message) == []


@pytest.mark.parametrize(
    ("subject", "why"),
    [
        ('Revert "Cache carts"', "Two shops shared one key, so buyers saw the wrong cart."),
        ("Read rates at start", "The bank rejects a second call, so checkout would fail."),
        ("fix(api)!: retry on 429", "The gateway does not queue requests."),
        ("Fix double charge caused by a retried webhook", ""),
    ],
)
def test_a_cause_or_trap_is_kept_whatever_the_line_ends(subject, why):
    message = f"{subject}\n\nThis reverts commit 0a1b2c3.\n\n{why}\n\nChange-Id: I12"
    for text in (message, message.replace("\n", "\r\n")):
        assert [reason[:2] for reason in reasons_in(text)] == [(subject, why)]


def test_sleep_learns_one_day_without_secrets(shop):
    shop.git("init", "-q")
    commit(shop, YEN, days_ago=2)
    commit(shop, f"Fix login\n\nIt was sending ghp_{'aB3dE6' * 6}\ntwice.\n\nAcked-by: Dev")
    assert shop.json("sleep", "--no-learn")[0]["learned"] == 0
    assert shop.json("sleep", "--dry-run")[0]["learned"] == 1
    assert not store().exists
    shop.hippo("sleep")
    [memory] = store().memories()
    assert memory.text.startswith("Fix login. It was sending [redacted:")
    assert "] twice. (commit " in memory.text


def test_a_shallow_clone_is_read_and_a_damaged_history_is_named(shop):
    shop.git("init", "-q")
    commit(shop, YEN, "yen.py")
    commit(shop, WON, "won.py")
    clone = shop.root / "clone"
    shop.git("clone", "-q", "--depth", "1", shop.project.as_uri(), clone)
    shop.hippo("init", cwd=clone)
    [lesson] = shop.json("learn", "--git", cwd=clone)
    assert "yen.py" not in lesson["text"]
    parent = shop.git("rev-parse", "HEAD~").stdout.strip()
    (shop.project / ".git/objects" / parent[:2] / parent[2:]).unlink()
    assert "git fsck" in shop.hippo("learn", "--git", code=1).stderr
    assert "git fsck" in shop.hippo("sleep").stderr
