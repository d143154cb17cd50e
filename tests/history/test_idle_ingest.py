"""What an ingest skips for speed must not change what it finds."""

from hippo_core.app import Hippo
from hippo_core.history import discover
from hippo_core.storage import Bookmark


def test_a_bookmark_comes_back_as_it_was_stored_and_can_be_stored_again(machine):
    states = [{}, {"reading": 2}, {"reading": 12, "a": {"b": 3}}, {"reading": None, "b": "1,"}]
    states += [{"reading": 2.5, "b": 1}, {"b": {"reading": 1}, "reading": -1}]
    marks = {str(n): Bookmark(str(n), "stamp", state) for n, state in enumerate(states)}
    index = Hippo().index
    for stored in (marks, None):
        with index.writer(wait=0) as writer:
            for mark in (stored or index.bookmarks()).values():
                writer.append(mark, None, [])
        found = index.bookmarks()
        assert [found[key].state.get("reading") for key in marks] == [None, 2, 12, None, 2.5, -1]
        assert found == marks


def test_one_process_sees_what_others_add(machine):
    app = Hippo()
    assert not app.index.sessions()
    for number, id in enumerate(("one", "two"), 1):
        machine.transcript(id).human("Go")
        assert len(discover(app)) == number
        machine.hippo("ingest")
        assert len(app.index.sessions()) == number


def test_fleet_shows_an_old_parent_of_todays_sub_agent(machine):
    parent = machine.transcript("parent", start="2026-03-12T09:00:00Z").human("Lead")
    path = parent.path.with_suffix("") / "subagents" / "agent-a1.jsonl"
    helper = type(parent)(path, parent.session, parent.cwd, "2026-03-14T11:59:00Z")
    helper.count = 1000
    helper.human("Look into it", isSidechain=True)
    [member] = machine.json("fleet")
    assert (member["session"], member["task"], member["sub_agents"]) == ("parent", "Lead", 1)
