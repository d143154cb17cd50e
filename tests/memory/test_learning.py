from support.sleeping import later, store


def commit(machine, message, days_ago=0):
    when = later(-days_ago)["HIPPO_NOW"]
    dates = {"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when}
    machine.git("commit", "-q", "--allow-empty", "-m", message, env=dates)


def learned(machine, *args):
    return [lesson["text"] for lesson in machine.json("learn", "--git", *args)]


def test_only_fixes_and_reverts_are_learned_each_once(shop):
    assert "no git repository" in shop.hippo("learn", "--git", code=1).stderr
    shop.git("init", "-q")
    assert learned(shop) == []
    commit(shop, "Fix rounding of yen", days_ago=20)
    lessons = ["fix(api)!: retry on 429", 'Revert "Cache carts"', "cart: fixed the café total"]
    others = ["chore: fix deps later", "Add fixtures", "Fixtures for carts", "Fix typo", "fix"]
    for message in [*lessons, *others, "fixup! Add fixtures", "Fix #12", "perf: cache carts"]:
        commit(shop, message, days_ago=3)
    assert learned(shop) == lessons
    assert learned(shop, "--days", "30") == ["Fix rounding of yen"]
    first = store().memories()[0]
    assert (first.tags, first.half_life_days) == (("error", "git-learned"), 14)
    store().delete(first.id)
    commit(shop, lessons[1])
    assert learned(shop, "--days", "30") == []


def test_sleep_learns_one_day_with_reasons_and_without_secrets(shop):
    shop.git("init", "-q")
    commit(shop, "Fix rounding of yen", days_ago=2)
    commit(shop, f"Fix login\n\nIt sent ghp_{'aB3dE6' * 6}\ntwice.\n\nAcked-by: Dev")
    assert shop.json("sleep", "--no-learn")[0]["learned"] == 0
    assert shop.json("sleep", "--dry-run")[0]["learned"] == 1
    assert not store().exists
    shop.hippo("sleep")
    [memory] = store().memories()
    assert memory.text.startswith("Fix login. It sent [redacted:")
    assert memory.text.endswith("] twice.")


def test_a_shallow_clone_is_read_and_a_damaged_history_is_named(shop):
    shop.git("init", "-q")
    commit(shop, "Fix rounding of yen")
    commit(shop, "Fix rounding of won")
    clone = shop.root / "clone"
    shop.git("clone", "-q", "--depth", "1", shop.project.as_uri(), clone)
    shop.hippo("init", cwd=clone)
    assert len(shop.json("learn", "--git", cwd=clone)) == 1
    parent = shop.git("rev-parse", "HEAD~").stdout.strip()
    (shop.project / ".git/objects" / parent[:2] / parent[2:]).unlink()
    assert "git fsck" in shop.hippo("learn", "--git", code=1).stderr
    assert "git fsck" in shop.hippo("sleep").stderr
