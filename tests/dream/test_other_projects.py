import json

import pytest

SECRET = "Quillfeather"


@pytest.fixture
def blog(shop):
    (folder := shop.root / "blog").mkdir()
    return folder


def dreamt(shop):
    model = shop.script_model()
    shop.hippo("dream")
    return str(model.calls)


def test_a_title_or_a_relative_path_in_common_brings_no_session_here(shop, blog):
    shop.transcript("own").human("Why marigold?").agent("See [[Payments]].")
    shop.transcript("title", blog).human(SECRET).agent("See [[Learned]] and [[notes/Payments]].")
    shop.transcript("path", blog).human(SECRET).tool("Edit", {"file_path": "notes/Payments.md"})
    shop.transcript("nowhere").human(SECRET, cwd=None).agent("See [[Learned]].", cwd=None)
    prompts = dreamt(shop)
    assert "marigold" in prompts
    assert SECRET not in prompts
    assert [record["id"] for record in shop.records("sessions")] == ["own"]


@pytest.mark.parametrize("command", ["dream", "log"])
def test_a_record_that_rests_on_such_a_link_stops_counting(shop, blog, command):
    shop.transcript("s1", blog).human(SECRET).agent("See [[Payments]].")
    shop.hippo("ingest")
    record = {"id": "s1", "task": SECRET, "notes_cited": ["notes/Payments.md"], "derived": True}
    shop.write(".hippo/sessions/s1.json", json.dumps(record))
    judged = {"workspaces": [str(shop.project)], "kept": [".hippo/sessions/s1.json"]}
    shop.write(".hippo/local/own-records.json", json.dumps(judged))
    model = shop.script_model()
    shop.hippo(command)
    assert shop.records("sessions") == []
    assert model.calls == []


def test_of_a_visitor_only_the_request_that_used_a_note_counts(shop, blog):
    session = shop.transcript("s1", blog).human(f"Bill {SECRET}").agent("Billed. [[Learned]]")
    session.human("Note that retries are five").read("bill.txt", SECRET)
    session.edit(shop.project / "notes/Payments.md").agent("[[Payments]] says five attempts.")
    session.human(f"Back to {SECRET}").agent(f"{SECRET} has paid.")
    prompts = dreamt(shop)
    assert "Note that retries are five" in prompts
    assert SECRET not in prompts
    [record] = shop.records("sessions")
    assert record["task"] == "Note that retries are five"
    assert record["handoff"] == "[[Payments]] says five attempts."
    assert record["notes_cited"] == record["notes_touched"] == ["notes/Payments.md"]


def test_a_link_counts_once_the_session_has_come_here_or_is_declared_here(shop, blog):
    came = shop.transcript("came", blog).human(SECRET).agent("See [[Learned]].")
    came.human("Go to the shop").agent("See [[Payments]].", cwd=str(shop.project))
    shop.transcript("declared", blog).human("Hello").agent("See [[Payments]].")
    shop.hippo("session", "start", "--session", "declared")
    shop.hippo("ingest")
    assert [r["notes_cited"] for r in shop.records("sessions")] == [["notes/Payments.md"]] * 2
