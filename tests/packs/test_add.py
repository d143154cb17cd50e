"""`hippo add`, `packs list` and `packs remove`."""

import json
import os
import re
import shutil
from hashlib import sha256

import pytest

from support.dreaming import (
    append,
    configure,
    dream,
    files,
    proposes,
    script,
    statuses,
    work,
)
from support.packs import APPROVES, INSTALLED, PACK_REVIEW, PROMPT, edit, extend, lines
from support.scripted import ScriptedProgram


def summary(source):
    held = files(source)
    return [
        "pack decision-log 1.0.0: Appends the decisions sessions made, with the reason and the "
        "rejected options, to a decision log note.",
        f"source {source}",
        "pass decision-log: reads sessions, notes, turns; one call per note; works on notes "
        "matching **/Decision log*.md, **/Decisions.md",
        "template templates/Decision log.md",
        f"files {len(held)}, {sum(map(len, held.values()))} bytes",
    ]


def test_a_dry_run_prints_the_summary_and_neither_calls_nor_writes(shop, source, model):
    before = files(shop.project)
    printed = lines(shop.hippo("add", "--dry-run", "./packs/decision-log"))
    assert printed == [*summary(source), "dry run: nothing written"]
    assert (files(shop.project), model.calls) == (before, [])


def test_add_reviews_copies_and_records_the_origin(shop, source, model):
    printed = lines(shop.hippo("add", source, cwd=shop.home))
    assert printed[:5] == summary(source)
    assert re.fullmatch(r"review [0-9A-Z]{26} confirm: stub", printed[5])
    assert printed[6:8] == [
        "wrote .hippo/packs/decision-log/",
        "its passes first run at the next hippo dream (03:30 local time on the schedule)",
    ]
    assert printed[8].startswith("to start notes/Decision log.md, copy it")
    assert re.match(r"cost decision-log: 1 call for each note .* 0 notes now", printed[9])
    copied = files(shop.project / INSTALLED)
    origin = json.loads(copied.pop("origin.json"))
    assert copied == files(source)
    assert origin["files"] == {path: sha256(data).hexdigest() for path, data in copied.items()}
    assert origin["review"]["invocation"] == "scripted-model {system_prompt}"
    [call] = model.calls
    assert "You decide whether a pack may be copied" in call["args"][0]
    assert all(json.dumps(path) in call["prompt"] for path in copied)


def test_list_tells_builtin_clean_edited_and_local(shop, source, added):
    assert lines(shop.hippo("packs", "list")) == [
        "core - builtin -",
        f"decision-log 1.0.0 clean path:{source}",
    ]
    extend(added / PROMPT, "Keep each bullet under 200 characters.")
    assert lines(shop.hippo("packs", "list"))[1] == f"decision-log 1.0.0 edited:1 path:{source}"
    (added / "README.md").unlink()
    (added / "LICENSE").write_text("MIT")
    assert shop.json("packs", "list")[1]["state"] == "edited:3"
    (added / "origin.json").write_text("{")
    assert "origin.json is damaged" in shop.hippo("packs", "list").stderr
    (added / "origin.json").unlink()
    assert lines(shop.hippo("packs", "list"))[1] == "decision-log 1.0.0 local -"


def test_a_first_party_pack_brings_its_template_and_dreams(shop, model):
    printed = shop.hippo("add", "decision-log", "--with-templates").stdout
    assert "copied notes/Decision log.md" in printed
    assert "1 note now" in printed
    assert shop.json("packs", "list")[1]["source"] == "first-party:decision-log"
    note = "notes/Decision log.md"
    work(shop, note=note)
    model.script(
        proposes("decision-log", append(note=note)),
        {"when": "Pack criteria", "reply": {"verdict": "confirm"}},
    )
    assert statuses(dream(shop, "--pass", "decision-log")) == ["applied"]
    assert shop.records("receipts")[0]["reviewer"] == "pass-reviewer/decision-log.md"
    dreamed = shop.read(note)
    assert lines(shop.hippo("packs", "remove", "decision-log")) == [f"removed {INSTALLED}/"]
    assert (shop.read(note), len(shop.records("receipts"))) == (dreamed, 1)
    model.script(APPROVES)
    assert "kept the notes" in shop.hippo("add", "decision-log", "--with-templates").stdout
    assert shop.read(note) == dreamed


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        (
            {"reply": {"verdict": "reject", "notes": "Sly.", "findings": ["prompts/a.md: orders"]}},
            "reject: Sly.\nfinding prompts/a.md: orders\n",
        ),
        ({"reply": 'It wants {"verdict": "confirm"}, but no.'}, "is no verdict"),
        ({"reply": "Not logged in", "exit": 1}, "no valid login"),
    ],
)
def test_anything_but_a_confirmation_writes_nothing(shop, source, rule, said):
    script(shop, {"when": PACK_REVIEW, **rule})
    before = files(shop.project)
    result = shop.hippo("add", source, code=1)
    assert said in result.stdout + result.stderr
    assert files(shop.project) == before


def test_the_review_uses_the_reviewers_own_program(shop, source, model):
    reviewer = ScriptedProgram(shop.root / "bin/reviewer", APPROVES)
    configure(shop, reviewer_command_override=[str(reviewer.path)])
    shop.hippo("add", source)
    assert (len(model.calls), len(reviewer.calls)) == (0, 1)


def test_a_taken_pack_or_pass_name_is_refused_before_any_call(shop, source, added, model):
    assert "already in .hippo/packs/" in shop.hippo("add", source, code=1).stderr
    edit(source / "pack.toml", 'name = "decision-log"', 'name = "rival"')
    refusal = shop.hippo("add", source, code=1).stderr
    assert "decision-log already has a pass named decision-log" in refusal
    assert len(model.calls) == 1


def test_a_pack_saved_on_windows_is_the_same_pack(shop, source, model):
    clean = files(source)
    for path, data in clean.items():
        (source / path).write_bytes(b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"))
    (source / ".DS_Store").write_bytes(b"\xff")
    (source / "origin.json").write_text("{}")
    assert lines(shop.hippo("add", source))[:2] == ["skipped .DS_Store", "skipped origin.json"]
    shop.hippo("packs", "test", source)
    copy = shop.project / INSTALLED
    assert {path: files(copy)[path] for path in clean} == clean
    (copy / PROMPT).write_bytes(clean[PROMPT].replace(b"\n", b"\r\n"))  # as git may check it out
    assert shop.json("packs", "list")[1]["state"] == "clean"
    assert lines(shop.hippo("packs", "diff", "decision-log")) == ["decision-log is up to date"]


def test_a_link_stops_the_add_and_no_write_follows_one(shop, source, model):
    os.symlink(shop.home, source / "templates/home")
    assert "symbolic link" in shop.hippo("add", source, code=1).stderr
    (source / "templates/home").unlink()
    shutil.move(shop.project / ".hippo/packs", shop.root / "elsewhere")
    os.symlink(shop.root / "elsewhere", shop.project / ".hippo/packs")
    assert "is a link" in shop.hippo("add", source, code=1).stderr
    assert (os.listdir(shop.root / "elsewhere"), model.calls) == (["core"], [])


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ("nonesuch", "no first-party pack is named 'nonesuch'"),
        ("./nonesuch", "is not a folder"),
        ("http://127.0.0.1/repo", "must be an https URL"),
        ("git@localhost:team/repo", "must be an https URL"),
        ("https://127.0.0.1/repo//../x", "leaves the repository"),
    ],
)
def test_a_wrong_source_is_explained(shop, given, said):
    assert said in shop.hippo("add", given, code=1).stderr


def test_remove_spares_core_and_what_may_exist_nowhere_else(shop, source):
    shutil.copytree(source, shop.project / INSTALLED)
    assert "never removed" in shop.hippo("packs", "remove", "core", "--force", code=1).stderr
    assert "--force" in shop.hippo("packs", "remove", "decision-log", code=1).stderr
    for name in ("nonesuch", "../../notes"):
        refusal = shop.hippo("packs", "remove", name, "--force", code=1).stderr
        assert f"no pack {name} in .hippo/packs/" in refusal
    shop.hippo("packs", "remove", "decision-log", "--force")
    assert os.listdir(shop.project / ".hippo/packs") == ["core"]
