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
