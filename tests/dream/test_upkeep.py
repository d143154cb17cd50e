"""Which sections a dream compares with the code, and what it shows the model."""

import pytest

from support.dreaming import (
    asked,
    block,
    configure,
    digest,
    dream,
    lesson,
    reads,
    rows,
    script,
    share,
    statuses,
    talk,
)
from support.upkeep import (
    CHECKING,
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
from support.working import commit, writes


@pytest.fixture
def project(machine):
    return begin(machine)


def test_documents_that_no_commit_touches_cost_no_call(project):
    land(project, "COLOUR = 'green'\n", "src/theme.py")
    model = script(project)
    assert dream(project)["calls"] == 0
    assert not model.calls


def test_only_the_section_that_a_commit_touches_is_shown_and_only_once(machine):
    filler = "".join(f"\n## Topic {n}\n\n{'Words about nothing. ' * 18}\n" for n in range(100))
    begin(machine, {"CLAUDE.md": GUIDE + filler})
    id = land(machine)
    model = script(machine)
    dream(machine)
    [prompt] = checks(model)
    assert "ten megabytes" in block(prompt, "notes")
    assert "Be brief" not in prompt and "Topic" not in prompt
    assert f"commit {id[:10]}" in prompt
    assert "-MAX_UPLOAD_MB = 10\n+MAX_UPLOAD_MB = 25" in block(prompt, "commits")
    assert dream(machine, hours_later=24)["calls"] == 0
    land(machine, RAISED.replace("25", "40"))
    dream(machine, hours_later=48)
    assert "-MAX_UPLOAD_MB = 25\n+MAX_UPLOAD_MB = 40" in block(checks(model)[1], "commits")


@pytest.mark.parametrize(
    "claim",
    [
        "`purge_carts` clears what is a month old.",
        "How long carts last is set in `src/settings.py`.",
        "We keep a cart for 30 days.",
    ],
)
def test_a_claim_is_touched_through_its_function_its_file_or_its_value(machine, claim):
    begin(machine, {"CLAUDE.md": f"# Shop\n\n{claim}\n"})
    land(machine, SETTINGS.replace("30", "7"))
    model = script(machine)
    dream(machine)
    [prompt] = checks(model)
    assert claim in prompt and "+    keep_days = 7" in prompt


def test_a_name_that_the_code_has_lost_is_shown_with_its_removal(project):
    land(project, SETTINGS.partition("\n\n")[0] + "\n", message="Keep carts for good")
    # Written afterwards, so that only drift can point at it.
    commit(project, {"CLAUDE.md": "# Shop\n\nRun `purge_carts` nightly.\n"})
    model = script(project)
    dream(project)
    [prompt] = checks(model)
    assert [row["name"] for row in rows(prompt, "gone")] == ["purge_carts"]
    assert "-def purge_carts():" in block(prompt, "commits")
    assert dream(project, hours_later=24)["calls"] == 0


def test_neither_a_branch_nor_the_working_copy_makes_a_claim_false(project):
    project.git("switch", "-c", "bigger")
    land(project)
    project.write("src/settings.py", "")
    model = script(project)
    dream(project)
    assert not model.calls
    project.git("restore", "src/settings.py")
    project.git("switch", "main")
    project.git("merge", "--no-ff", "bigger", "-m", "Take larger uploads")
    dream(project, hours_later=24)
    assert "+MAX_UPLOAD_MB = 25" in checks(model)[0]


def test_a_change_that_was_undone_or_that_the_text_followed_is_no_news(project):
    land(project)
    land(project, SETTINGS)
    model = script(project)
    dream(project)
    commit(project, {"src/settings.py": RAISED, "CLAUDE.md": GUIDE.replace("ten", "25")})
    dream(project, hours_later=24)
    assert not checks(model)


def test_tests_comments_and_changelogs_are_passed_over(machine):
    files = {"tests/test_up.py": SETTINGS, "src/a.py": "# MAX_UPLOAD_MB is ten\n"}
    begin(machine, files | {"CHANGELOG.md": GUIDE}, ["CLAUDE.md", "CHANGELOG.md"])
    commit(machine, {"tests/test_up.py": RAISED, "src/a.py": "# MAX_UPLOAD_MB is big\n"})
    model = script(machine)
    dream(machine)
    assert not model.calls
    land(machine)
    dream(machine, hours_later=24)
    assert "path: CHANGELOG.md" not in checks(model)[0]


@pytest.mark.parametrize("save", [lambda t: "\ufeff" + t, lambda t: t.replace("\n", "\r\n")])
def test_files_with_a_bom_or_crlf_are_compared_like_others(machine, save):
    begin(machine, {"CLAUDE.md": save(GUIDE), "src/settings.py": save(SETTINGS)})
    land(machine, save(RAISED))
    script(machine, corrects(correction(in_code())))
    [held] = dream(machine)["results"]
    machine.hippo("review", "--approve", held["proposals"][0])
    saved = (machine.project / "CLAUDE.md").read_bytes().decode()
    assert saved == save(GUIDE.replace("ten", "25"))


def test_a_secret_in_the_code_reaches_no_model(project):
    token = 'API_TOKEN = "ghp_' + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6" + '"\n'
    body = "".join(f"MIIEvQIBADANBgkqhki{n}G9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7\n" for n in range(20))
    key = f'SIGNING = """\n-----BEGIN PRIVATE KEY-----\n{body}-----END PRIVATE KEY-----\n"""\n'
    id = land(project, key + RAISED.replace("\n", f"\n{token}", 1))
    model = script(project, corrects(correction(in_commit(id) + in_code())))
    assert statuses(dream(project)) == ["held"]
    assert "aB3dE6" not in str(model.calls) and "MIIEvQ" not in str(model.calls)


def test_a_workspace_below_the_repositorys_root_is_compared_too(machine):
    machine.git("init", "-b", "main")
    folder = machine.project / "shop"
    commit(machine, {"shop/CLAUDE.md": GUIDE, "src/settings.py": SETTINGS})
    machine.hippo("init", cwd=folder)
    land(machine)
    script(machine, corrects(correction(in_code())))
    [report] = machine.json("dream", cwd=folder)
    assert statuses(report) == ["held"]


def test_a_cap_loses_nothing_and_pays_for_nothing_twice(project):
    land(project, RAISED.replace("30", "7"))
    week = correction(in_code("keep_days = 7"), "a month", "a week")
    model = script(project, corrects(correction(in_code()), week))
    configure(project, max_model_calls=2)
    first = dream(project)
    assert statuses(first) == ["held"] and first["pending"]
    assert statuses(dream(project, hours_later=1)) == ["held"]
    assert dream(project, hours_later=2)["pending"] == []
    assert len(checks(model)) == 1


def test_a_failed_call_is_made_again_and_a_dry_run_keeps_nothing(project):
    land(project)
    script(project, {"when": asked("verify", CHECKING), "reply": "Sorry."})
    assert dream(project, code=2)["failures"]
    script(project, corrects(correction(in_code())))
    assert statuses(dream(project, "--dry-run")) == ["held"]
    assert project.json("dream", "--estimate")[0]["pass_calls"] == 1
    assert statuses(dream(project)) == ["held"]


def test_turning_verify_off_turns_this_off(project):
    land(project)
    share(project, passes_off=["verify"])
    script(project)
    assert dream(project)["calls"] == 0


SAID = "From today, reviews must be thorough and no longer brief."
THOROUGH = lesson(SAID, quote="reviews must be thorough", kind="reversal")
CITED = [{"session": "s1", "ordinal": 0, "quote": "reviews must be thorough"}]


def test_a_lesson_that_overturns_a_claim_brings_up_its_section(project):
    talk(project.transcript("s1").human(SAID), 70)
    edit = correction(CITED, "Be brief", "Be thorough")
    model = script(project, reads(digest(THOROUGH)), corrects(edit))
    assert statuses(dream(project)) == ["held"]
    [prompt] = checks(model)
    assert "Be brief in reviews." in prompt and "megabytes" not in prompt
    assert rows(prompt, "turns")[0]["text"] == SAID
    assert dream(project, hours_later=24)["calls"] == 0


def test_the_lesson_of_unlanded_work_waits_for_it(project):
    session = project.transcript("s1").human(SAID)
    text = "def thorough_review(change):\n    return read_every_line_of(change) and run(change)\n"
    talk(writes(session, "src/reviews.py", text), 70)
    model = script(project, reads(digest(THOROUGH)))
    dream(project)
    assert not checks(model)
    land(project, text, "src/reviews.py")
    dream(project, hours_later=24)
    assert "Be brief in reviews." in checks(model)[0]


def test_prose_about_a_product_that_the_code_gave_up_is_touched(machine):
    guide = "# Shop\n\n## Data\n\nEverything lives in Mongo.\n\n## Jobs\n\nThey go through Redis.\n"
    files = {"src/db.py": "import mongo\nimport redis\n", "src/jobs.py": "queue = redis.open()\n"}
    begin(machine, files | {"CLAUDE.md": guide})
    land(machine, "import sqlite3\n", "src/db.py")
    model = script(machine)
    dream(machine)
    shown = block(checks(model)[0], "notes")
    assert "Mongo" in shown and "Redis" not in shown
