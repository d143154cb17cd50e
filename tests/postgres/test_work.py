from support.working import VOUCHERS, begin, commit, listed, runs, work, writes

PULL = "https://github.com/acme/shop/pull/31"


def test_a_teammates_work_is_judged_in_ones_own_clone(member):
    dev, ops = begin(member("dev")), begin(member("ops"))
    session = writes(dev.transcript("s1", cwd=dev.project / "src"), "vouchers.py")
    runs(session, "git rm cart.py && git switch -c vouchers && gh pr create --fill", PULL)
    expected = {"files": ["src/cart.py", "src/vouchers.py"], "pull_requests": [PULL]}
    assert work(dev).items() >= (expected | {"landed": False}).items()
    assert listed(ops)["s1"].items() >= (expected | {"landed": False, "owner": "dev"}).items()
    commit(ops, {"lib/vouchers.py": VOUCHERS})
    for option in (("--file", "src"), ("--branch", "vouchers"), ("--pr", "31")):
        assert listed(ops, *option)["s1"]["landed"] is True
    assert listed(dev)["s1"]["landed"] is False


def test_a_teammates_deleted_worktree_and_second_clone(member):
    dev, ops = begin(member("dev")), begin(member("ops"))
    dev.git("worktree", "add", "-b", "vouchers", tree := dev.root / "trees/oslo")
    printed = commit(dev, {"src/vouchers.py": VOUCHERS}, cwd=tree)
    runs(writes(dev.transcript("tree", cwd=tree), "src/vouchers.py"), "git commit -a", printed)
    dev.git("worktree", "remove", tree)
    dev.git("clone", dev.project, clone := dev.root / "second")
    writes(dev.transcript("clone", cwd=clone / "src"), "menu.txt", "Soup of the day, with bread\n")
    dev.hippo("ingest")
    commit(ops, {"src/vouchers.py": VOUCHERS})
    assert {id: (row["files"], row["landed"]) for id, row in listed(ops).items()} == {
        "tree": (["src/vouchers.py"], True),
        "clone": (["src/menu.txt"], False),
    }
    dev.hippo("forget", "--session", "clone")
    ops.hippo("ingest")
    assert list(listed(ops)) == ["tree"]
    assert b"menu" not in b"".join(f.read_bytes() for f in ops.hippo_home.glob("derived/work-1/*"))
