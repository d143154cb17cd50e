"""Records that share a line, and which skipped records a person hears of."""

import json

import pytest

from hippo_claude.source import ClaudeSource
from hippo_core.jsonl import records_on, transcript_at

INNER = {"type": "user", "message": {"content": "never said"}}
TORN = json.dumps({"parent": None, "n": [1.5, True, INNER], "t": 'é {"a": "\\"}', "data": INNER})
WHOLE = [json.dumps({"parent": n, "text": 'a "}" {', "data": INNER}).encode() for n in (1, 2)]


def test_whole_records_are_found_wherever_their_neighbours_were_torn():
    first, second = WHOLE
    for size in range(1, len(TORN)):
        torn = TORN[:size].encode()
        assert records_on(torn + b"\n") == ([], 1)
        assert records_on(torn + first + second + b"\r\n") == (WHOLE, 1), torn
        assert records_on(first + torn + second + torn)[0] == WHOLE, torn


def test_a_line_of_many_records_or_tears_is_read_in_one_pass():
    assert len(records_on(b"\0\0" + WHOLE[0] * 50_000)[0]) == 50_000
    assert records_on(b'{"a":"b' * 500_000)[0] == []


def test_joined_lines_give_the_same_entries_whenever_they_are_read(machine):
    log, source = machine.transcript("s1"), ClaudeSource()
    a, b, c, d, e = (log.line("user", text, uuid=None, timestamp=None) for text in "abcde")
    data = a.rstrip() + b.rstrip() + c[:70] + c + d + e.rstrip()
    cursor, pieces = None, []
    for size in range(len(data) + 1):
        log.path.write_bytes(data[:size])
        chunk = source.read(transcript_at(log.path), cursor)
        cursor, pieces = chunk.cursor, [*pieces, *chunk.entries]
    whole = source.read(transcript_at(log.path), None)
    assert (pieces, whole.skipped) == (whole.entries, {"not JSON": 1})
    assert [entry.text for entry in pieces] == list("abcde")
    assert len({entry.key for entry in pieces}) == 5
    assert [pieces[n].key.split(":")[1] for n in (0, 3, 4)] == ["1", "2", "3"]


def test_unknown_records_are_counted_by_doctor_and_are_no_warning(machine):
    machine.transcript("s1").human("Go").record("weather").record("draft", text="Go")
    machine.transcript("s2").record("weather")
    assert machine.hippo("ingest").stderr == ""
    [row] = [row for row in machine.json("doctor") if row["check"] == "transcripts"]
    assert row["status"] == "ok"
    assert "(unknown bookkeeping weather: 2, unknown record draft: 1)" in row["detail"]


def test_a_transcript_in_an_unknown_format_is_a_warning(machine):
    machine.transcript("s1").record("utterance", text="Go")
    assert "s1.jsonl: its format is unknown" in machine.hippo("ingest").stderr
    [row] = [row for row in machine.json("doctor") if row["check"] == "transcripts"]
    assert (row["status"], "its format is unknown" in row["detail"]) == ("warn", True)


@pytest.mark.parametrize(
    "fields", [{"kind": "user", "body": "Go"}, {"kind": "turn", "uuid": "u", "message": "Go"}]
)
def test_a_turn_in_an_unknown_format_is_a_warning_among_good_ones(machine, fields):
    machine.transcript("s1").human("Start").record(**fields)
    assert "turn in an unknown format" in machine.hippo("ingest").stderr
