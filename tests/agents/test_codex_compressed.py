"""Rollouts that Codex has packed with zstd."""

import random
import tracemalloc
from codecs import BOM_UTF8

import pytest
import zstandard

from hippo_agents.codex.source import CodexSource
from hippo_core.errors import HippoError
from hippo_core.jsonl import transcript_at
from support.rollouts import THREAD, encoded, header, line, prompt, write_rollout

SESSION = f"codex-{THREAD}"


def pack(plain):
    packed = plain.with_suffix(".jsonl.zst")
    packed.write_bytes(zstandard.compress(plain.read_bytes()))
    plain.unlink()
    return packed


def chunks(path, cursor=None):
    more = True
    while more:
        chunk = CodexSource().read(transcript_at(path), cursor)
        yield chunk
        cursor, more = chunk.cursor, chunk.more


def entries(path, cursor=None):
    return [entry for chunk in chunks(path, cursor) for entry in chunk.entries]


def long_rollout(home, mebibytes):
    padding = line("world_state", state="x" * (1 << 20))
    return write_rollout(
        home, header(), *([*prompt(f"Step {n}"), padding] for n in range(mebibytes))
    )


def test_packing_and_resuming_keep_each_turn_and_its_ordinal(machine):
    def stored():
        assert "warning" not in machine.hippo("ingest").stderr
        return [
            (turn["ordinal"], turn["text"]) for turn in machine.json("show", "session", SESSION)
        ]

    first = [header(), prompt("One")]
    pack(write_rollout(machine.home, *first))
    assert stored() == [(0, "One")]
    resumed = write_rollout(machine.home, *first, prompt("Two"))
    assert stored() == [(0, "One"), (1, "Two")]
    pack(write_rollout(machine.home, *first, prompt("Two"), prompt("Three")))
    assert not resumed.exists()
    assert stored() == [(0, "One"), (1, "Two"), (2, "Three")]


def test_lines_have_the_numbers_of_the_plain_file_across_frames(tmp_path):
    plain = write_rollout(tmp_path)
    data = BOM_UTF8 + encoded(header(), prompt("One")).replace(b"\n", b"\r\n\n")
    data += b"x" * (33 << 20) + b"\n" + encoded(prompt("Café")[0]).rstrip()
    plain.write_bytes(data)
    packed = plain.with_suffix(".jsonl.zst")
    packed.write_bytes(zstandard.compress(data[:50]) + zstandard.compress(data[50:]))
    assert [entry.text for entry in entries(packed)] == ["One", "Café"]
    assert entries(packed) == entries(plain)
    assert [chunk.skipped for chunk in chunks(packed)] == [{"line over 32 MiB": 1}]


def test_a_long_one_is_unpacked_once_and_in_little_memory(tmp_path, monkeypatch):
    packed = pack(long_rollout(tmp_path, 100))
    passes, decompressor = [], zstandard.ZstdDecompressor
    monkeypatch.setattr(zstandard, "ZstdDecompressor", lambda: passes.append(1) or decompressor())
    tracemalloc.start()
    try:
        found = entries(packed)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (len(found), len(passes)) == (100, 1)
    assert peak < 50 << 20


def test_any_cursor_leads_on_from_its_place(tmp_path):
    packed = pack(long_rollout(tmp_path, 14))
    first, second, *rest = chunks(packed)
    expected = [entry for chunk in rest for entry in chunk.entries]
    assert expected
    CodexSource().read(transcript_at(packed), None)
    assert entries(packed, second.cursor) == expected
    CodexSource().read(transcript_at(packed), second.cursor)
    assert entries(packed, first.cursor) == [*second.entries, *expected]


@pytest.mark.parametrize("damage", [lambda data: data[:-1000], lambda data: data + b"not zstd"])
def test_what_precedes_damage_is_kept_and_the_rest_is_named(machine, damage):
    noise = line("world_state", state=random.Random(1).randbytes(200_000).hex())
    packed = pack(write_rollout(machine.home, header(), prompt("Early"), noise))
    packed.write_bytes(damage(packed.read_bytes()))
    warning = machine.hippo("ingest", code=None).stderr
    assert packed.name in warning
    assert "damaged or cut short" in warning
    assert [turn["text"] for turn in machine.json("show", "session", SESSION)] == ["Early"]


@pytest.mark.parametrize("data", [b"", b"{}\n"])
def test_a_file_that_is_not_zstd_is_refused(tmp_path, data):
    packed = pack(write_rollout(tmp_path))
    packed.write_bytes(data)
    with pytest.raises(HippoError, match="damaged or cut short after 0 lines"):
        entries(packed)
