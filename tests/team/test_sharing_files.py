"""What stays out of git, whose records a workspace keeps, and the name on them."""

import json

import pytest

from support.dreaming import (
    PAYMENTS,
    append,
    cite,
    configure,
    dream,
    proposes,
    script,
    statuses,
    work,
)
from support.packs import APPROVES
from support.teaming import hand_off, team, tracked


def test_adding_everything_stages_nothing_personal(shop):
    shop.git("init", "-q")
    shop.hippo("remember", "PRIVATE lesson")
    work(shop).human("PRIVATE remark")
    hand_off(shop, "s1", "PRIVATE handoff on [[Payments]]")
    script(shop, APPROVES, proposes("consolidate", append()))
    shop.hippo("add", "decision-log")
    assert statuses(dream(shop)) == ["applied"]
    configure(shop, reviewers=["human"])
    script(shop, proposes("consolidate", append("Payouts are weekly.", evidence=cite("s2"))))
    work(shop, "s2")
    assert statuses(dream(shop, "--since", "1d")) == ["held"]
    shop.hippo("facts", "init")
    shop.hippo("remember", "PRIVATE episode")
    for command in (("catalog", "build"), ("log",), ("ingest",), ("recall", "lesson")):
        shop.hippo(*command)
    for folder in (".", "notes", ".hippo/receipts"):
        shop.write(f"{folder}/.hippo-0123456789ab.tmp", "PRIVATE draft")
    assert list((shop.project / "notes/inbox").rglob("*.md"))

    shop.git("add", "-A")
    staged = tracked(shop)
    assert [path for path in staged if "PRIVATE" in shop.read(path)] == []
    assert {path.split("/")[1] for path in staged if path.startswith(".hippo/")} <= {
        *(".gitignore", "hippo.toml", "catalog.json"),
        *("packs", "proposals", "receipts"),
    }
    assert [p for p in staged if p.startswith("notes/inbox")] == []
    assert {path.split("/")[0] for path in staged} == {
        *(".gitattributes", ".gitignore", ".hippo", "notes")
    }


def test_a_clones_inbox_is_ignored_too(shop):
    shop.hippo("facts", "init")
    [clone] = team(shop, "Clone")
    clone.hippo("remember", "PRIVATE episode")
    assert list((clone.project / "notes/inbox").rglob("*.md"))
    assert clone.git("status", "--porcelain").stdout == ""


def test_ingest_removes_derived_records_of_other_projects_and_no_others(shop):
    blog = shop.root / "blog"
    shop.write("notes/Gone.md", "# Gone\n")
    shop.transcript("inside").human("Here").agent("Done.")
    for session in ("stray", "declared"):
        shop.transcript(session, cwd=blog).human("Fix the feed").agent("Fixed.")
    for session, note in (("reader", PAYMENTS), ("late-reader", "notes/Gone.md")):
        shop.transcript(session, cwd=blog).human("Look").read(shop.project / note, "text")
    shop.transcript("nested", cwd=shop.write("app/x", "").parent).human("There").agent("Done.")
    shop.hippo("session", "start", "--session", "declared")
    assert shop.hippo("ingest").stderr == ""
    for session in ("stray", "unindexed"):
        shop.write(f".hippo/sessions/{session}.json", json.dumps({"id": session, "derived": True}))

    said = shop.hippo("ingest").stderr
    assert "removed 1 session record" in said
    assert "another project" in said
    (shop.project / "notes/Gone.md").unlink()
    shop.hippo("-w", shop.project / "app", "init")
    assert "removed 1 session record" in shop.hippo("ingest").stderr
    kept = {record["id"] for record in shop.records("sessions")}
    assert kept == {"inside", "declared", "reader", "late-reader", "unindexed"}


@pytest.mark.parametrize(
    ("condition", "owner"),
    [
        ("gitdir:shop/", "At Work"),
        ("gitdir:~/../shop/", "At Work"),
        ("gitdir/i:**/SHOP/.git", "At Work"),
        ("onbranch:fix/", "At Work"),
        ("hasconfig:remote.*.url:https://git.example.com/**", "At Work"),
        ("gitdir:~/other/", "At Home"),
    ],
)
def test_the_owner_follows_gits_conditional_includes(shop, condition, owner):
    shop.git("init", "-b", "fix/retries")
    shop.git("remote", "add", "origin", "https://git.example.com/team/shop")
    (shop.home / "work").write_text("[user]\nname = At Work\n")
    settings = f'[user]\nname = At Home\n[includeIf "{condition}"]\npath = ~/work\n'
    (shop.home / ".gitconfig").write_text(settings)
    shop.hippo("session", "start", "--session", "s1")
    assert shop.records("sessions")[0]["owner"] == owner


def test_the_owner_is_the_setting_then_gits_name_then_the_login_and_never_an_address(shop):
    def owner(session, **options):
        shop.hippo("session", "start", "--session", session, **options)
        return json.loads(shop.read(f".hippo/sessions/{session}.json"))["owner"]

    assert owner("a", env={"USER": "kim@example.com"}) == "kim"
    shop.git("init", "-q")
    shop.git("config", "--global", "user.name", "Global Name")
    assert owner("b") == "Global Name"
    shop.git("config", "user.name", "Local Näme")
    assert owner("c") == "Local Näme"
    shop.git("config", "user.name", "kim@example.com")
    assert owner("d") == "dev"
    assert "email" in shop.hippo("config", "set", "owner", "kim@example.com", code=1).stderr
    shop.hippo("config", "set", "owner", "Night shift")
    assert owner("e") == "Night shift"


def test_setup_explains_both_settings(machine):
    said = machine.hippo("setup", "--yes").stdout
    assert "share_evidence" in said
    assert "share_handoffs" in said
