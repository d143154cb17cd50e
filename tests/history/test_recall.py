import pytest

from hippo_core.app import Hippo
from hippo_core.history import ingest
from hippo_recall.recall import recall


def texts(query):
    hits = recall(Hippo(), query).hits
    return [hit.text for hit in hits]


@pytest.fixture(params=["prose", "tool"])
def remember(request, machine):
    """Indexes texts as an agent's words, and again as a tool's output."""

    def add(*said):
        log = machine.transcript("s1")
        for text in said:
            log.agent(text) if request.param == "prose" else log.tool("Bash", {}, text)
        ingest(Hippo())

    return add


def test_each_query_finds_its_text_first(remember):
    cases = {
        "retry_backoff": "def retryBackoff(): pass",
        "maxConnections": "MAX_CONNECTIONS = 5",
        "wobble": "class WobbleFactory",
        "a/b.py": "see src/a/b.py",
        "C++": "written in C++",
        "x::y": "call x::y here",
        "pre-edit": "the pre-edit hook",
        "TS2345": "error TS2345: bad argument",
        "连接": "修复redis连接超时",
        "redis": "修复redis连接超时",
        "cafe": "Le Café est fermé",
        "Đà 日本": "Da Nang 日本語",
        "migrating": "the migrations ran",
        "NOT": "do NOT merge",
    }
    remember("b a py", "written in C", "y then x", "连 and 接", *dict.fromkeys(cases.values()))
    assert {query: texts(query)[:1] for query in cases} == {q: [text] for q, text in cases.items()}


def test_a_phrase_must_match_whole(remember):
    decoys = [f"reset {number} by the connection peer" for number in range(60)]
    wanted = "Then, among many other words, came: Connection\nreset by peer."
    remember(*decoys, wanted, "修复连接超时", "超时的连接")
    assert texts('"connection reset by peer"') == [wanted]
    assert texts('"连接超时"') == ["修复连接超时"]
    assert texts('"peer reset"') == []


def test_any_string_is_a_query(shop):
    shop.transcript("s1").human("I don't know")
    shop.hippo("ingest")
    for query in ("", '"', "*", "--force", "-werror", "a:b AND (c", "%_\\"):
        assert shop.hippo("recall", query).stdout == ""
    assert shop.json("recall", "don't")[0]["session"] == "s1"
    assert "shorten it" in shop.hippo("recall", "word " * 20_000, code=1).stderr


def test_turns_and_notes_are_ranked_together_and_say_where_they_came_from(shop):
    shop.transcript("s1").human("How many retries do payments get?")
    shop.hippo("ingest")
    hits = {hit["kind"]: hit for hit in shop.json("recall", "payment retries", "--why")}
    assert hits["note"]["path"] == "notes/Payments.md"
    assert "Retries: 3 attempts." in hits["note"]["snippet"]
    place = {key: hits["turn"][key] for key in ("session", "ordinal", "role", "agent", "ts")}
    assert list(place.values()) == ["s1", 0, "user", "claude-code", "2026-03-14T09:00:01Z"]
    assert hits["turn"]["score"] == pytest.approx(sum(hits["turn"]["why"]["terms"].values()), 0.01)
    for kind in ("turn", "note"):
        assert [hit["kind"] for hit in shop.json("recall", "retries", "--in", f"{kind}s")] == [kind]


def test_an_edited_note_is_found_at_once_and_a_bad_one_is_named(shop):
    shop.write("notes/Ops.md", "# Ops\n\n## Paging\n\nCall the zebra desk.\n\n## Other\n\nNo.\n")
    shop.write("notes/Latin.md", b"caf\xe9 zebra")
    found = shop.hippo("recall", "zebra")
    assert found.stdout == "note notes/Ops.md > Paging\n  Call the zebra desk.\n"
    assert "notes/Latin.md is not UTF-8" in found.stderr


def test_filters_and_limits(machine):
    other = machine.root / "other/shop"
    machine.transcript("here").human("otter here")
    machine.transcript("there", cwd=other, start="2026-01-01T00:00:00Z").human("otter there")
    machine.hippo("ingest")

    def sessions(*flags):
        return [hit["session"] for hit in machine.json("recall", "otter", *flags)]

    assert sessions() == ["here", "there"]
    assert (
        sessions("--project") == sessions("--since", "2w") == sessions("--limit", "1") == ["here"]
    )
    assert sessions("--budget", "25") == ["here"]
    assert sessions("--agent", "nobody") == []
    assert "is not a time" in machine.hippo("recall", "otter", "--since", "01/02/26", code=1).stderr


def test_people_outrank_dumps_and_repeats_collapse(machine):
    for number in range(3):
        machine.transcript(f"s{number}").tool("Bash", {}, "cache eviction: on")
    machine.transcript("talk").human("We turned cache eviction off because it thrashed")
    machine.hippo("ingest")
    hits = machine.json("recall", "cache eviction")
    assert [(hit["role"], hit["repeats"]) for hit in hits] == [("user", 0), ("tool_result", 2)]


def test_the_snippet_shows_the_match_in_a_long_output(machine):
    filler = "ordinary output line\n" * 3000
    machine.transcript("s1").tool("Bash", {}, f"{filler}fatal: quokka overflow\n{filler}")
    machine.hippo("ingest")
    [hit] = machine.json("recall", "quokka")
    assert "fatal: quokka overflow" in hit["snippet"]
    assert len(hit["snippet"]) < 250


def test_searching_needs_no_setup_and_creates_nothing(machine):
    assert "hippo ingest" in machine.hippo("recall", "anything").stderr
    assert not machine.hippo_home.exists()


def test_a_typo_finds_the_near_word_only_when_the_exact_one_is_absent(remember):
    remember("the kubernetes rollout", "a parser for dates", "a parses typo")
    assert texts("kuberentes") == texts("kubernets") == ["the kubernetes rollout"]
    assert texts("parser") == ["a parser for dates"]
    assert texts('"kuberentes"') == texts("kubexxxtes") == []


def test_a_corrected_word_is_announced_and_found_in_notes(shop):
    found = shop.hippo("recall", "amuonts")
    assert "Amounts are cents." in found.stdout
    assert "nothing holds 'amuonts'" in found.stderr


def test_an_answer_ranks_by_the_question_before_it(machine):
    talk = machine.transcript("talk").human("Which port does the staging database use?")
    talk.tool("Bash", {}, "ok").agent("That one is on port 6543.")
    machine.transcript("other", start="2026-03-14T10:00:00Z").agent("The port is on a boat.")
    machine.hippo("ingest")
    hits = machine.json("recall", "staging database port", "--why")
    assert [(hit["session"], hit["ordinal"]) for hit in hits] == [
        ("talk", 0),
        ("talk", 3),
        ("other", 0),
    ]
    assert hits[1]["why"]["factors"]["the turns around it"] > 1


def test_a_time_in_the_query_is_a_hint_and_not_a_filter(machine):
    days = ["2025-11-20", "2026-02-10", "2026-03-04", "2026-03-13"]  # Today is Saturday the 14th.
    for number, day in enumerate(days):
        machine.transcript(day, start=f"{day}T09:00:00Z").human(f"deploy failed, take {number}")
    ingest(Hippo())
    for hint, day in {
        "yesterday": days[3],
        "last week": days[2],
        "10 days ago": days[2],
        "last month": days[1],
        "on 2026-02-10": days[1],
        "on Feb 10th": days[1],
        "10 February 2026": days[1],
        "in November": days[0],
        "in 2025": days[0],
        "on 2026-02-31": days[3],
    }.items():
        hits = recall(Hippo(), f"why did the deploy fail {hint}").hits
        assert (hint, hits[0].turn.session, len(hits)) == (hint, day, 4)
    assert texts("what did we do last week") == ["deploy failed, take 2"]


def test_many_repeats_do_not_crowd_out_another_hit(remember):
    remember(*["walrus"] * 100, "the walrus was in the logs all along")
    assert texts("walrus") == ["walrus", "the walrus was in the logs all along"]
