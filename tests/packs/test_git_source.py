"""Packs that come from a real git server over https."""

import json
import random

import pytest

from support.dreaming import script
from support.git_server import GitServer

FOLDER = "packs/retros"
INSTALLED = ".hippo/packs/retros"
MIB = 1024 * 1024


@pytest.fixture
def model(shop):
    confirm = {"verdict": "confirm", "notes": "stub"}
    return script(shop, {"when": "<<<UNTRUSTED pack>>>", "reply": confirm})


@pytest.fixture
def repo(shop, model):
    """A repository with a valid pack in FOLDER, not yet committed."""
    temporary = shop.root / "tmp"
    temporary.mkdir()
    with GitServer(shop) as server:
        shop.env |= {"GIT_SSL_CAINFO": str(server.certificate), "TMPDIR": str(temporary)}
        repository = server.repository("team.git")
        (repository.folder / "packs").mkdir()
        shop.hippo("packs", "new", "retros", cwd=repository.folder / "packs")
        yield repository
    assert not list(temporary.glob("hippo-git-*"))


def release(repo, version):
    manifest = repo.folder / FOLDER / "pack.toml"
    lines = [
        f'version = "{version}"' if line.startswith("version") else line
        for line in manifest.read_text().split("\n")
    ]
    return repo.commit({manifest: "\n".join(lines)})


def assert_installed(shop, repo, version, commit):
    listing = shop.hippo("packs", "list").stdout.splitlines()
    assert f"retros {version} clean git:{repo.url}//{FOLDER}@{commit}" in listing


def refused(shop, model, *arguments, **options):
    """What `hippo add` prints, having written nothing and called no model."""
    before = sorted((shop.project / ".hippo/packs").rglob("*"))
    result = shop.hippo("add", *arguments, code=1, **options)
    assert sorted((shop.project / ".hippo/packs").rglob("*")) == before
    assert not model.calls
    assert len(result.stderr.splitlines()) == 1
    return result.stdout + result.stderr


def test_add_from_a_branch_a_tag_and_a_commit(shop, repo):
    tagged = release(repo, "1.0.0")
    repo.git("tag", "-m", "Release", "v1")
    between = release(repo, "1.1.0")
    tip = release(repo, "1.2.0")
    repo.git("branch", "release/one")
    release(repo, "2.0.0")

    for ref, version, commit in (
        ("release/one", "1.2.0", tip),
        ("v1", "1.0.0", tagged),
        (between, "1.1.0", between),
    ):
        added = shop.hippo("add", f"{repo.url}//{FOLDER}@{ref}")
        assert f"source {repo.url}//{FOLDER}@{commit}\n" in added.stdout
        assert not added.stderr
        assert_installed(shop, repo, version, commit)
        shop.hippo("packs", "remove", "retros")


def test_an_update_follows_the_branch_until_another_ref_is_named(shop, repo, model):
    first = release(repo, "1.0.0")
    repo.git("tag", "v1")
    shop.hippo("add", f"{repo.url}//{FOLDER}")
    second = release(repo, "1.1.0")

    diff = shop.hippo("packs", "diff", "retros").stdout
    assert diff.startswith(f"retros 1.0.0 -> 1.1.0, commit {first} -> {second}\ntake pack.toml\n")
    assert '+version = "1.1.0"' in diff
    assert "up to date" in shop.hippo("packs", "diff", "retros", "--ref", "v1").stdout
    assert len(model.calls) == 1
    assert 'version = "1.0.0"' in shop.read(f"{INSTALLED}/pack.toml")

    shop.hippo("packs", "update", "retros")
    assert len(model.calls) == 2
    assert_installed(shop, repo, "1.1.0", second)

    unknown = shop.hippo("packs", "update", "retros", "--ref", "v9", code=1)
    assert "no branch, tag or commit v9" in unknown.stderr
    shop.hippo("packs", "update", "retros", "--ref", "v1")
    assert "up to date" in shop.hippo("packs", "update", "retros").stdout
    assert_installed(shop, repo, "1.0.0", first)


def test_a_registry_pins_the_commit(shop, repo):
    pinned = release(repo, "1.0.0")
    shop.hippo("registry", "build", f"{repo.url}//{FOLDER}@main", "--out", "index.json")
    assert json.loads(shop.read("index.json"))["packs"][0]["source"]["commit"] == pinned
    release(repo, "2.0.0")
    shop.hippo("add", "retros", "--registry", "index.json")
    assert_installed(shop, repo, "1.0.0", pinned)


def test_links_and_paths_that_leave_the_pack_are_refused(shop, repo, model):
    release(repo, "1.0.0")
    listing = repo.git("ls-tree", f"HEAD:{FOLDER}")
    inner = repo.git("rev-parse", f"HEAD:{FOLDER}/prompts")
    root = repo.git("mktree", stdin=f"{listing}\n040000 tree {inner}\t..\n")
    climbing = repo.git("commit-tree", "-m", "Climb", root)
    assert "..: the path leaves its folder" in refused(shop, model, f"{repo.url}@{climbing}")

    (repo.folder / FOLDER / "LICENSE").symlink_to("README.md")
    (repo.folder / "alias").symlink_to(FOLDER)
    repo.commit()
    assert "LICENSE: it is a symbolic link" in refused(shop, model, f"{repo.url}//{FOLDER}")
    assert "'alias' is a link" in refused(shop, model, f"{repo.url}//alias")


def test_a_huge_repository_is_refused(shop, repo, model):
    # Stored as it is, or git would spend seconds compressing noise.
    repo.git("config", "core.compression", "0")
    repo.commit({"film.bin": random.Random(1).randbytes(MIB) * 65})
    assert "download is over 64 MiB" in refused(shop, model, f"{repo.url}//{FOLDER}")


def test_a_failed_fetch_is_one_line_without_the_password(shop, repo, model):
    repo.commit()
    untrusting = {"GIT_SSL_CAINFO": ""}
    assert "certificate is not trusted" in refused(shop, model, repo.url, env=untrusting)
    for user in ("dev:hunter2@", "hunter2@", "dev:x/hunter2@"):
        url = repo.url.replace("://", f"://{user}")
        assert "hunter2" not in refused(shop, model, f"{url}//{FOLDER}@main")
