"""Corrections that rest on a commit or on the code."""

import pytest

from support.dreaming import (
    append,
    block,
    cite,
    configure,
    dream,
    proposes,
    reviews,
    rows,
    script,
    statuses,
    work,
)
from support.upkeep import (
    GUIDE,
    RAISED,
    SETTINGS,
    begin,
    checks,
    correction,
    corrects,
    in_code,
    in_commit,
    land,
)
from support.working import commit


@pytest.fixture
def project(machine):
    return begin(machine)


@pytest.mark.parametrize("kind", ["commit", "code"])
def test_the_quote_is_shown_to_the_reviewer_the_person_and_by_why(project, kind):
    id = land(project)
    model = script(project, corrects(correction(in_commit(id) if kind == "commit" else in_code())))
    [held] = dream(project)["results"]
    assert held["status"] == "held" and project.read("CLAUDE.md") == GUIDE
    [exhibit] = rows(reviews(model)[0]["prompt"], "evidence")
    assert (exhibit["kind"], exhibit["origin"]) == (kind, "code")
    assert 'QUEUE_NAME = "orders"' in exhibit["text"]
    shown = f'{kind} {id[:12]}:src/settings.py\n    "{"+" * (kind == "commit")}MAX_UPLOAD_MB = 25"'
    assert shown in project.hippo("review").stdout
    project.hippo("review", "--approve", held["proposals"][0])
    assert "25 megabytes" in project.read("CLAUDE.md")
    assert shown in project.hippo("why", "CLAUDE.md").stdout
    [why] = project.json("why", "CLAUDE.md")
    project.hippo("revert", why["receipt"])
    assert project.read("CLAUDE.md") == GUIDE


def test_a_note_is_corrected_without_waiting(machine):
    begin(machine, {"CLAUDE.md": "# Shop\n", "notes/Limits.md": GUIDE})
    land(machine)
    script(machine, corrects(correction(in_code(), note="notes/Limits.md")))
    assert statuses(dream(machine)) == ["applied"]
    assert "25 megabytes" in machine.read("notes/Limits.md")


def test_what_the_default_branch_does_not_bear_out_is_refused_before_review(project):
    project.git("switch", "-c", "huge")
    unmerged = land(project, SETTINGS.replace("10", "99"))
    project.git("switch", "main")
    outdated = land(project, SETTINGS.replace("10", "15"))
    landed = land(project)
    project.write("src/settings.py", SETTINGS.replace("10", "77"))
    cases = {
        "is no commit of the default branch": in_commit(unmerged, "MAX_UPLOAD_MB = 99"),
        "a later commit changed": in_commit(outdated, "MAX_UPLOAD_MB = 15"),
        "does not stand in the diff": in_commit(landed, "Allow larger uploads"),
        "does not stand in src/settings.py": in_code("MAX_UPLOAD_MB = 77"),
        "no code at CLAUDE.md": in_code("ten megabytes", "CLAUDE.md"),
        "no code at ../secret": in_code("x", "../secret"),
        "--output=x is no commit": in_commit("--output=x"),
        "cited by a quote": in_code(" "),
    }
    model = script(project, corrects(*map(correction, cases.values())))
    results = dream(project)["results"]
    assert [why in r["detail"] for why, r in zip(cases, results, strict=True)] == [True] * 8
    assert not reviews(model)


def test_a_removal_that_was_reverted_proves_nothing(project):
    removal = land(project, SETTINGS.partition("\n\n")[0] + "\n")
    land(project, SETTINGS)
    land(project)
    evidence = in_commit(removal, "def purge_carts():")
    script(project, corrects(correction(evidence, "`purge_carts` clears", "Nothing clears")))
    [result] = dream(project)["results"]
    assert "a later commit changed" in result["detail"]


def test_a_waiting_change_cannot_be_approved_once_the_code_has_moved_on(project):
    land(project)
    model = script(project, corrects(correction(in_code())))
    [held] = dream(project)["results"]
    land(project, RAISED.replace("25", "40"))
    refusal = project.hippo("review", "--approve", held["proposals"][0], code=1)
    assert "no longer fits" in refusal.stderr and project.read("CLAUDE.md") == GUIDE
    dream(project, hours_later=24)
    assert rows(checks(model)[1], "answered")[0]["state"] == "waiting"


def test_one_fact_in_two_files_is_one_answer_and_a_faulty_edit_does_not_sink_it(machine):
    readme = "# Shop\n\nFiles may have ten megabytes (`MAX_UPLOAD_MB`).\n"
    begin(machine, {"README.md": readme}, ["CLAUDE.md", "README.md"])
    land(machine)
    edits = [
        correction(in_code()),
        correction([], note="README.md"),
        correction([], "no such words"),
        correction([], "ten mega", "25 mega"),
        correction([], "", "- Uploads grew.", kind="append"),
    ]
    model = script(machine, corrects(*(edit | {"group": "limit"} for edit in edits)))
    report = dream(machine)
    assert statuses(report) == ["refused"] * 3 + ["held"]
    assert len(reviews(model)) == 1
    machine.hippo("review", "--approve", report["results"][-1]["proposals"][0])
    assert all("25 megabytes" in machine.read(path) for path in ("CLAUDE.md", "README.md"))


def test_a_dream_lists_what_waits_by_answer_and_leaves_the_diffs_to_review(machine):
    begin(machine, {"docs/limits.md": GUIDE}, documents=["CLAUDE.md", "docs"])
    land(machine)
    again = correction(in_code(), note="docs/limits.md", group="a", reason="It is higher now.")
    script(machine, corrects(correction(in_code(), group="a"), again))
    said = machine.hippo("dream").stdout
    [waiting] = machine.json("review")
    assert said.endswith(
        f"as 1 change; run `hippo review`.\n  {waiting['id']} 2 files: The limit rose.\n"
    )
    assert "25 megabytes" not in said
    assert "reason: The limit rose.\n" in machine.hippo("review").stdout


def test_text_that_also_stands_in_an_unseen_section_is_changed_only_where_it_was_seen(machine):
    guide = f"{GUIDE}\nA screenshot of ten megabytes is rude.\n"
    begin(machine, {"CLAUDE.md": guide})
    land(machine)
    script(machine, corrects(correction(in_code())))
    [held] = dream(machine)["results"]
    machine.hippo("review", "--approve", held["proposals"][0])
    assert machine.read("CLAUDE.md") == guide.replace("ten", "25", 1)


def test_the_reviewer_is_told_of_a_lost_name_that_a_lesson_would_bring_back(project):
    commit(project, {"notes/Payments.md": "# Payments\n", "CLAUDE.md": "# Shop\n"})
    land(project, "MAX_UPLOAD_MB = 10\n", message="Keep carts for good")
    work(project, said="Always run purge_carts first.")
    lesson = append("Run `purge_carts` first.", evidence=cite(quote="Always run"))
    model = script(project, proposes("consolidate", lesson))
    dream(project)
    gone = block(reviews(model)[0]["prompt"], "gone")
    assert '"name": "purge_carts", "removed_by": "Keep carts for good"' in gone


def test_forgetting_a_text_takes_it_out_of_a_stored_quote(machine):
    begin(machine, {"CLAUDE.md": "# Shop\n", "notes/Limits.md": GUIDE})
    land(machine, RAISED.replace("25", "25  # agreed with bluefinch"))
    edit = correction(in_code("25  # agreed with bluefinch"), note="notes/Limits.md")
    script(machine, corrects(edit))
    dream(machine)
    assert "bluefinch" in str(machine.records("proposals"))
    machine.hippo("forget", "--text", stdin="bluefinch\n")
    assert "bluefinch" not in str(machine.records("proposals"))


def test_a_fact_that_fills_two_calls_is_one_answer_and_one_revert(machine):
    filler = "Nothing else is to be said of it. " * 20
    guide = "".join(
        f"## {title}\n\n`MAX_UPLOAD_MB` gives {title} ten megabytes.\n\n{filler}\n\n"
        for title in ("photos", "films")
    )
    begin(machine, {"CLAUDE.md": guide})
    land(machine)
    photos, films = (correction(in_code(), f"{t} ten", f"{t} 25") for t in ("photos", "films"))
    later = {"when": ['"group": "F1"'], "reply": [films | {"group": "F1"}]}
    model = script(machine, later, corrects(photos))
    configure(machine, context_window=5500)
    assert statuses(dream(machine)) == ["held", "held"] and len(checks(model)) == 2
    [answer] = machine.json("review")
    machine.hippo("review", "--approve", answer["id"])
    assert machine.read("CLAUDE.md") == guide.replace("ten", "25")
    machine.hippo("revert", machine.json("why", "CLAUDE.md")[0]["receipt"])
    assert machine.read("CLAUDE.md") == guide


def test_a_slip_in_one_quote_leaves_the_others_to_be_judged(project):
    id = land(project)
    evidence = in_commit(id, "MAX_UPLOAD_MB = 99") + in_code()
    model = script(project, corrects(correction(evidence)))
    assert statuses(dream(project)) == ["held"]
    assert [row["kind"] for row in rows(reviews(model)[0]["prompt"], "evidence")] == ["code"]


def test_what_a_removal_added_is_not_shown_once_it_has_gone_too(project):
    land(project, "def sweep_baskets():\n    pass\n")
    land(project, "QUEUE_NAME = 'sales'\n")
    model = script(project)
    dream(project)
    shown = block(checks(model)[0], "commits")
    assert shown.count("-def purge_carts") == 1 and "+def sweep_baskets" not in shown


def test_a_link_is_shown_once_and_corrected_under_either_name(machine):
    (machine.project / "AGENTS.md").symlink_to("CLAUDE.md")
    begin(machine, documents=["AGENTS.md", "CLAUDE.md"])
    land(machine)
    edits = [correction(in_code(), note=note) for note in ("a\0b", "AGENTS.md")]
    model = script(machine, corrects(*edits))
    refused, held = dream(machine)["results"]
    assert (refused["status"], held["status"], held["note"]) == ("refused", "held", "CLAUDE.md")
    assert checks(model)[0].count("ten megabytes") == 1


def test_a_dead_link_is_corrected_by_the_commit_that_deleted_its_target(machine):
    guide = "# Shop\n\nBe brief in your reviews, always.\n\nSee [the tour](docs/tour.md).\n"
    begin(machine, {"CLAUDE.md": guide, "docs/tour.md": "# Tour\n\nStart at the till.\n"})
    id = land(machine, None, "docs/tour.md")
    evidence = in_commit(id, "deleted file docs/tour.md", "docs/tour.md")
    model = script(machine, corrects(correction(evidence, "See [the tour](docs/tour.md).", "")))
    assert statuses(dream(machine)) == ["held"]
    assert "deleted file docs/tour.md" in checks(model)[0] and "the till" not in str(model.calls)
