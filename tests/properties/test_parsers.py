"""Whatever a parser is given, it returns a result or raises the error that it documents."""

import json
from contextlib import suppress

import pytest
from attrs import evolve

from hippo_agent_kit.json_text import Json
from hippo_core import clock, settings
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.notes import LinkResolver, Note, front_matter
from hippo_dream.merges.front_matter import front_matter_damage
from hippo_facts.config import CONFIG_FILE, TEMPLATE, read_config
from hippo_facts.entity import parse_entity
from hippo_facts.episode import Episode, parse_episode
from hippo_facts.splicing import put
from hippo_memory.exporting import export_text, import_export
from hippo_memory.instructions import import_markdown
from hippo_memory.places import store_for
from hippo_packs.checking import check
from hippo_packs.contents import read_folder
from hippo_packs.themes.contract import read_contract_theme
from hippo_packs.themes.stylesheet import read_theme
from hippo_recall.search.query import parse_query
from support.fuzzing import damaged_json, damaged_text, rounds
from support.machine import REPOSITORY
from support.themes import MIDNIGHT

NOTE = """\
---
type: item
description: Pays: twice
aliases: [Till, "Café"]
updated: 2026-03-14
relations:
  - {rel: owned_by, target: "[[Pat]]"}
facts:
  colour: red
  size: {value: "4", status: rumor, by: scout, was: [{value: "3"}]}
---
# Payments

See [[Refunds#Limits|refunds]] and `[[code]]`.

%% hippo:begin summary %%
- Retries are five attempts.
%% hippo:end summary %%
"""
EPISODE = """\
---
version: 1
at: 2026-03-14T09:00Z
about: [[Till]]
facts: {colour: red}
confidence: 0.8
---
The till is red.
"""
CONFIG = """\
protocol = "HIPPO_V1"
workspaces = ["/shop"]
exclude = ["~/private"]
notes_dir = "notes"
required_notes = ["notes/Rules.md"]
context_tokens = 2000
[models.openai]
model = "small"
"""
QUERIES = ['"retry limit" a/b.py 3 days ago', "14 March 2026", "2026-02-28 连接", "past 999 years"]


def read_note(text):
    note = Note("notes/Till.md", text)
    front_matter(note)
    assert note.title and note.opening in note.body
    assert all(section.text in note.body for section in note.sections())
    LinkResolver("notes", lambda: ["notes/Refunds.md"]).linked_in(note.body)
    list(front_matter_damage(note, text.split("\n")))


def read_and_change_entity(text):
    entity = parse_entity(Note("notes/Till.md", text), "item")
    assert entity.summary in entity.note.body
    changed = put(entity.note, ["facts", "shape"], "round")
    assert parse_entity(changed, "item").facts["shape"].value == "round"


def read_episode(text):
    with suppress(ValueError):
        assert parse_episode(Note("e.md", text), Episode("ep-1", "e.md", "a", clock.now(), "")).id


def read_vault_config(text):
    read_config(type("Store", (), {"read": {CONFIG_FILE: text.encode()}.get}), ".")


def read_settings(text):
    values = settings.parse_toml(text.encode(), "config.toml")
    for kind in (settings.Config, settings.WorkspaceSettings):
        Hippo().unknown_keys(kind(values, "settings.toml"))


def read_agent_settings(text):
    with suppress(ValueError, RecursionError):
        Json(comments=True, trailing_commas=True).parse(text)


def read_query(text):
    if period := parse_query(text).period:
        assert 0 <= period.nearness(clock.now()) <= 1
    clock.parse_since(text)


THEME = min((REPOSITORY / "packs").rglob("theme.css")).read_text()
PARSERS = [
    (read_note, [NOTE], 150),
    (read_and_change_entity, [NOTE], 60),
    (read_episode, [EPISODE], 150),
    (read_vault_config, [TEMPLATE], 60),
    (read_settings, [CONFIG], 150),
    (read_agent_settings, ['{"a": [1, "\\"",], /* b */ "c": {} // d\n}'], 150),
    (read_query, [*QUERIES, "9999w", "0001-01-01"], 200),
    (read_theme, [THEME], 60),
    (read_contract_theme, [THEME, MIDNIGHT], 60),
]


@pytest.mark.parametrize(("parse", "samples", "count"), PARSERS)
def test_damaged_text(parse, samples, count):
    for chance in rounds(count):
        with suppress(HippoError):
            parse(damaged_text(chance.choice(samples), chance))


@pytest.mark.parametrize(
    "text",
    [
        'facts: {a: "\\U99999999"}',
        'status: "\\ud83d"',
        "? [a]\n: b",
        "a: &a [*a]",
    ],
    ids=["no such character", "half a character", "list as a key", "alias in itself"],
)
def test_yaml_that_no_text_can_hold_is_a_finding(text):
    [problem] = front_matter(Note("a.md", f"---\n{text}\n#{'x' * 3000}\n---\n")).problems
    assert "not valid YAML" in problem


def test_a_damaged_pack_gives_findings_that_can_be_printed():
    sound = read_folder(REPOSITORY / "packs/adr-status")
    paths = [path for path in sound.files if not path.startswith("tests/") or "supers" in path]
    for chance in rounds(40):
        files = {path: sound.files[path] for path in paths}
        path = chance.choice(paths)
        files[path] = damaged_text(files[path], chance)
        assert all(str(finding).encode() for finding in check(evolve(sound, files=files)).findings)


def test_a_damaged_import_adds_all_or_nothing():
    store = store_for(Hippo(), None)
    import_markdown(store, {"CLAUDE.md": "- Always run the linter before a commit.\n"}, print)
    header, memory = export_text(store).splitlines()
    for number, chance in enumerate(rounds(60)):
        fresh = json.dumps(json.loads(memory) | {"id": f"mem_{number:012x}"})
        before, added = len(list(store.memories())), 0
        with suppress(HippoError):
            added, _ = import_export(store, f"{header}\n{damaged_json(fresh, chance)}\n", "export")
        assert len(list(store.memories())) == before + added
    for chance in rounds(20):
        import_markdown(store, {"MEMORY.md": damaged_text(NOTE, chance)}, print)
    assert export_text(store).encode()
