"""`check`, `doctor` and `context --auto` in each kind of repository that git can make."""

import pytest

from support.branching import commit

IDENTITY = "AGE-SECRET-KEY-1" + "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L" + "QPZRY9X8GF2TVDW0S3JN54KHCE"
SPLIT = [("config", "splitIndex.maxPercentChange", "100"), ("update-index", "--split-index")]
SPARSE = ("sparse-checkout", "set", "--cone", "--sparse-index", "notes", ".hippo", "src")
VERSION_4 = ("update-index", "--index-version", "4")
KINDS = {
    "split": ((), SPLIT),
    "sparse": ((), [SPARSE]),
    "version-4": ((), [VERSION_4]),
    "split-version-4": ((), [VERSION_4, *SPLIT]),
    "many-files": ((), [("config", "feature.manyFiles", "true"), ("status",)]),
    "sha256": (("--object-format=sha256",), SPLIT),
    "sha256-sparse": (("--object-format=sha256",), [SPARSE]),
    "reftable": (("--ref-format=reftable",), []),
}


@pytest.fixture(params=KINDS)
def repository(request, shop):
    options, commands = KINDS[request.param]
    if shop.git("init", "-qb", "main", *options, code=None).returncode:
        pytest.skip("this git is too old")
    shop.hippo("init")
    shop.write("notes/Deploys.md", "# Deploys\n\nA tag builds the image.\n")
    for path in ("vendor/lib/key.txt", "src/gone.txt"):
        shop.write(path, IDENTITY)
    for number in range(150):
        shop.write(f"src/{'long' * 40}/{number}.py", "")
    shop.write("src/deploys.py", "x = 1\n")
    commit(shop)
    for command in commands:
        shop.git(*command)
    shop.git("rm", "-q", "--cached", "src/gone.txt")
    shop.git("commit", "-qm", "Untrack")
    shop.write("src/deploys.py", "x = 22\n")
    shop.git("add", "src/deploys.py")
    return shop


def test_hippo_sees_what_git_tracks(repository):
    [context] = repository.json("context", "--auto")
    assert "notes/Deploys.md" in [part["ref"] for part in context["parts"]]
    rows = {row["check"]: row["status"] for row in repository.json("doctor", code=None)}
    assert rows["git"] == "ok"
    repository.hippo("learn")

    repository.write(".hippo/local/mine", "")
    repository.git("add", "-f", ".hippo/local/mine")
    found = [finding["path"] for finding in repository.json("check", code=1)]
    assert found == [".hippo/local/mine", "vendor/lib/key.txt"]


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_a_partial_clone_passes(shop, left_out):
    shop.git("init", "-qb", "main")
    shop.write("vendor/lib/a.txt", "Not ours.\n")
    commit(shop)
    shop.git("config", "uploadpack.allowFilter", "true")
    clone = shop.root / "clone"
    shop.git("clone", f"--filter={left_out}", "--sparse", shop.project.as_uri(), clone)
    shop.git(*SPARSE, cwd=clone)
    shop.git("config", "extensions.partialClone", "origin", cwd=clone)
    assert shop.json("check", cwd=clone) == []
