"""`hippo packs diff` and `update`."""

import re
import shutil
import sys
from itertools import count

import pytest

from support.dreaming import copy_pack, files
from support.packs import APPROVES, PACK_REVIEW, PASS, PROMPT, edit, extend, lines

# Dies without warning before its nth rename, which is how every file and folder arrives.
DIES = """
import os, sys
from hippo_cli.root import run
left = int(sys.argv[1])
def count_down(event, arguments):
    global left
    if event == "os.rename" and (left := left - 1) < 0:
        os._exit(9)
sys.addaudithook(count_down)
sys.exit(run(sys.argv[2:]))
"""


def update(machine, *flags, code=0):
    return machine.hippo("packs", "update", "decision-log", *flags, code=code)


def test_take_keep_and_conflict(shop, source, added, model):
    assert lines(update(shop)) == ["decision-log is up to date"]
    edit(source / "pack.toml", "1.0.0", "1.1.0")
    extend(source / "README.md", "Entries are dated.")
    extend(source / PROMPT, "Name the session's date in every entry.")
    extend(added / PROMPT, "Keep each bullet under 200 characters.")
    before = files(added)
    words = [
        "decision-log 1.0.0 -> 1.1.0, commit - -> -",
        "take README.md",
        "take pack.toml",
        f"conflict {PROMPT}",
        "diff --git local/README.md upstream/README.md",
    ]
    printed = lines(shop.hippo("packs", "diff", "decision-log"))
    assert printed[:5] == words
    header = printed[printed.index(f"diff --git local/{PROMPT} upstream/{PROMPT}") :]
    ids = [shop.git("hash-object", side / PROMPT).stdout[:7] for side in (added, source)]
    assert header[1:4] == [
        f"index {ids[0]}..{ids[1]} 100644",
        f"--- local/{PROMPT}",
        f"+++ upstream/{PROMPT}",
    ]
    assert printed[-2:] == [
        "-Keep each bullet under 200 characters.",
        "+Name the session's date in every entry.",
    ]
    refused = update(shop, code=1)
    assert lines(refused)[:5] == words
    assert refused.stderr == (
        "refused: 1 files changed both here and upstream; rerun with --keep-local to keep yours\n"
    )
    assert (files(added), len(model.calls)) == (before, 1)

    printed = lines(update(shop, "--keep-local"))
    assert printed[:5] == words
    assert re.fullmatch(r"review [0-9A-Z]{26} confirm: stub", printed[-2])
    assert printed[-1] == "updated .hippo/packs/decision-log/"
    assert files(added)[PROMPT] == before[PROMPT]
    assert "under 200 characters" in model.calls[-1]["prompt"]
    assert lines(shop.hippo("packs", "list"))[1] == f"decision-log 1.1.0 edited:1 path:{source}"

    (added / ".mine").write_text("Not the pack's.")
    (source / "templates/Decision log.md").rename(source / "templates/Decisions.md")
    assert lines(update(shop))[1:4] == [
        f"keep {PROMPT}",
        "take templates/Decision log.md",
        "take templates/Decisions.md",
    ]
    assert set(files(added)) == {*files(source), "origin.json", ".mine"}


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"turns"', '"turns", "human_confirmed"', "adds human_confirmed to reads"),
        ('"**/Decisions.md"', '"**/*.md"', "adds **/*.md to note_paths"),
        ("note_paths", "# note_paths", "loses its note_paths"),
        ("per_note = true", "per_note = false", "turns per_note off"),
    ],
)
def test_a_wider_pass_needs_accepting(shop, source, added, old, new, said):
    edit(source / PASS, old, new)
    assert said in update(shop, code=1).stderr
    update(shop, "--accept-reads")
    assert new in (added / PASS).read_text()


def test_refusals_come_in_order_and_write_nothing(shop, source, added, model):
    copy_pack(shop, "extra")
    for name in ("extra", "other"):
        shutil.copy(source / PASS, source / f"passes/{name}.toml")
    (source / "run.sh").write_text("true")
    extend(source / PROMPT, "Theirs.")
    extend(added / PROMPT, "Mine.")
    before = files(added)
    assert "would not validate (run.sh" in update(shop, code=1).stderr
    (source / "run.sh").unlink()
    assert "already has a pass named extra" in update(shop, code=1).stderr
    (source / "passes/extra.toml").unlink()
    assert "the pass other is new" in update(shop, code=1).stderr
    assert "--keep-local" in update(shop, "--accept-reads", code=1).stderr
    model.script({"when": PACK_REVIEW, "reply": {"verdict": "reject"}})
    assert "rejected" in update(shop, "--accept-reads", "--keep-local", code=1).stderr
    assert files(added) == before


def test_an_edit_during_the_review_is_not_overwritten(shop, source, added, model):
    extend(source / PROMPT, "Theirs.")
    model.script(APPROVES | {"run": ["sh", "-c", f"echo Mine. >> '{added / PROMPT}'"]})
    assert "edited during the review" in update(shop, code=1).stderr
    assert (added / PROMPT).read_text().endswith("Mine.\n")


def test_a_source_that_is_gone_or_is_another_thing_is_not_read(shop, source, added):
    assert "--ref needs a git source" in update(shop, "--ref", "v2", code=1).stderr
    shutil.rmtree(source)
    assert "is not a folder" in update(shop, code=1).stderr
    source.mkdir()
    (source / "diary.md").write_text("Private.")
    result = shop.hippo("packs", "diff", "decision-log", code=1)
    assert ("no valid pack.toml" in result.stderr, result.stdout) == (True, "")
    (added / "origin.json").unlink()
    for command in ("diff", "update"):
        assert "no source to read" in shop.hippo("packs", command, "decision-log", code=1).stderr


def test_a_kill_at_any_step_leaves_the_old_pack_or_the_new(shop, source, added):
    old = files(source)
    extend(source / PROMPT, "Theirs.")
    extend(source / "README.md", "Changed.")
    for step in count():
        arguments = ("-c", DIES, step, "packs", "update", "decision-log")
        finished = shop.run(sys.executable, *arguments, code=None).returncode == 0
        assert shop.json("packs", "list")[1]["state"] == "clean"
        present = {path: data for path, data in files(added).items() if path != "origin.json"}
        assert present == (files(source) if finished else old)
        if finished:
            break
    assert step > 4
