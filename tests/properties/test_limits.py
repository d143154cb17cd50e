"""Input past a limit is refused by name, with little memory, and input just below one is read."""

import os
import re
import shutil
import sys

import pytest

from hippo_cli.initialising import init_workspace
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.notes import Note, front_matter_values
from hippo_core.settings import parse_toml
from support.machine import REPOSITORY

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")

BOMB = "a0: &a0 [x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}, *a{n}]\n" for n in range(20)
)
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(99))
HOSTILE_YAML = {
    "bomb": (BOMB + "about: *a20\nrelations: [{rel: *a20, target: x}]\n", "aliases"),
    "chain": (CHAIN, "nested too deeply"),
    "short": (f"about: {'[' * 900}{']' * 900}\n", "nested too deeply"),
    "flow": (f"about: {'[' * 100_000}{']' * 100_000}\n", "nest"),
    "block": (f"about:\n{'- ' * 100_000}x\n", "nested too deeply"),
}


def capped(machine, *args):
    """All that hippo prints with 500 MB of memory. The cap on CPU ends a run that has no end."""
    limits = 'ulimit -d 500000; ulimit -t 30; exec "$@"'
    result = machine.run("sh", "-c", limits, "sh", machine.program, *args, code=None)
    output = " ".join((result.stdout + result.stderr).split())
    assert result.returncode >= 0
    assert "MemoryError" not in output and "unexpected" not in output, output
    return output


@pytest.fixture
def make_huge(machine):
    """Make files twice the size of the memory cap, and remove them: pytest keeps its folders."""
    made = []

    def make(path):
        made.append(machine.write(path, ""))
        os.truncate(made[-1], 1 << 30)

    yield make
    for file in made:
        file.unlink()


@pytest.fixture
def workspace(machine):
    init_workspace(Hippo(), machine.project)
    return machine


def test_hostile_yaml_in_a_note_an_entity_an_episode_a_dispute_and_a_vaults_settings(workspace):
    workspace.write("notes/_hippo/config.yaml", "version: 1\n")
    for name, (yaml, _) in HOSTILE_YAML.items():
        for folder in ("", "items/", "inbox/scout/", "disputes/"):
            workspace.write(f"notes/{folder}{name}.md", f"---\n{yaml}---\n# Till\n")
    checked = capped(workspace, "check")
    for name, (_, cause) in HOSTILE_YAML.items():
        assert re.search(rf"items/{name}\.md.{{,90}}{cause}", checked), checked
    assert "inbox/scout/bomb.md" in capped(workspace, "sleep")
    workspace.write("notes/_hippo/config.yaml", BOMB + "curator: {summaries: *a20}\n")
    assert "config.yaml: the file has aliases" in capped(workspace, "doctor")


def test_ordinary_aliases_and_nesting_are_read():
    shared = "".join(f"k{n}: *seen\n" for n in range(2000))
    text = f"---\nseen: &seen {{by: scout, at: 2026-03-14}}\n{shared}d: {'[' * 63}{']' * 63}\n---\n"
    assert front_matter_values(Note("a.md", text))["k1999"]["by"] == "scout"
    assert parse_toml(b"a." * 63 + b"a = '" + b"b." * 999 + b"'", "config.toml")
    with pytest.raises(HippoError, match="nested too deeply"):
        parse_toml(b"a = " + b"[" * 5000, "config.toml")


def test_a_huge_note_or_record_is_named_and_the_rest_is_read(workspace, make_huge):
    workspace.write("notes/Payments.md", "# Payments\n\nAmounts are cents.\n")
    huge = ["notes/Huge.md", f".hippo/receipts/{'0' * 26}.json", ".hippo/sessions/s.json"]
    for path in huge:
        make_huge(path)
    found = capped(workspace, "recall", "cents")
    assert "Payments" in found and "notes/Huge.md is over" in found
    assert f"{huge[1]} is over" in capped(workspace, "review")
    assert f"{huge[2]} is over" in capped(workspace, "log")


@pytest.mark.parametrize(
    ("path", "command"),
    [
        (".hippo/hippo.toml", "recall cents"),
        ("../home/.hippo/config.toml", "config set owner pat"),
        ("../home/.claude/settings.json", "hooks install"),
        ("export.jsonl", "import export.jsonl"),
    ],
)
def test_a_huge_file_of_settings_or_memories_is_refused(workspace, make_huge, path, command):
    make_huge(path)
    assert f"{os.path.basename(path)} is over" in capped(workspace, *command.split())


def test_a_transcript_of_600_mb_with_an_image_of_50_gives_its_next_turn(machine):
    log = machine.transcript("s1").human("first")
    log.human([{"type": "image", "source": {"data": "A" * 50_000_000}}])
    os.truncate(log.path, 600_000_000)
    log.raw(b"\n").human("The warehouse closes at six")
    assert "line over 32 MiB" in capped(machine, "ingest")
    assert [turn.text[:5] for turn in Hippo().index.turns("s1")] == ["first", "The w"]
    log.path.unlink()


def test_a_key_of_endless_parts_is_refused_in_settings_and_packs(workspace, make_huge):
    endless = "a." * 30_000 + "a = 1\n"
    pack = shutil.copytree(REPOSITORY / "packs/decision-log", workspace.project / "decision-log")
    (pack / "pack.toml").write_text(endless)
    make_huge(pack / "README.md")
    output = capped(workspace, "packs", "check", pack)
    assert "over 64 parts" in output and "README.md: it is over 64 KiB" in output
    workspace.write(".hippo/hippo.toml", endless)
    assert "over 64 parts" in capped(workspace, "recall", "cents")


# At these lengths, a parser that takes quadratic time needs minutes.
LONG_RUNS = r"""
from contextlib import suppress
from hippo_agents.opencode.entries import _REMINDER
from hippo_agent_kit.json_text import Json
from hippo_dream.merges.front_matter import front_matter_damage
from hippo_core.notes import link_targets
from hippo_core.notes import Note
from hippo_facts.names import unlinked
from hippo_memory.instructions import _POINTER, _blocks

for unit in (" ", "`", "[", '\\"', "/* ", "<!--\n"):
    run = unit * (300_000 // len(unit))
    note = Note("a.md", f"---\na: a{run}!\n---\n# a{run}!\n{run}{'x' * len(run)}`[[a]]")
    note.sections(), link_targets(note.body), unlinked(f"[[{run}")
    list(front_matter_damage(note, note.text.split("\n")))
    list(_blocks(note.body)), _POINTER.findall(run), _REMINDER.sub("", run)
    with suppress(ValueError, RecursionError):
        Json(comments=True, trailing_commas=True).parse(run)
"""


def test_long_runs_of_one_character_come_to_an_end(machine):
    machine.run("sh", "-c", 'ulimit -t 30; exec "$@"', "sh", sys.executable, "-c", LONG_RUNS)
