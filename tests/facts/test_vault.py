import random
from datetime import UTC, datetime

import pytest
import yaml

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_facts.drafts import Draft
from hippo_facts.rulings import apply_rulings
from hippo_facts.vault import require_vault
from hippo_mcp.toolbox import Toolbox

AT = datetime(2026, 3, 14, 9, tzinfo=UTC)
FLAT, DISPUTE = "notes/locations/flat.md", "notes/disputes/dispute-flat-monthly-rent.md"
TRAPS = ["007", "no", "1e3", "12:30", "2031-03-14", "null", "~", "0x1F", "True", "1_000", "1.10"]


@pytest.fixture
def home(machine):
    machine.git("init", "-q")
    machine.hippo("init")
    machine.hippo("facts", "init")
    return machine


def draft(machine):
    return Draft(require_vault(Hippo(machine.project).require_workspace()))


def tell(machine, name, field, value, by):
    edits = draft(machine)
    edits.report(edits.entity(name) or edits.create("location", name), field, value, by, AT, [by])
    outcome = edits.submit(Hippo(machine.project))
    assert outcome.status == "applied", outcome.detail
    return outcome


def call(machine, tool, **arguments):
    return Toolbox(Hippo(machine.project)).call(tool, arguments, cwd=machine.project, agent="human")


def test_no_value_changes_in_either_direction(home):
    bare = "".join(f"  bare{number}: {value}\n" for number, value in enumerate(TRAPS))
    home.write(FLAT, f"---\nfacts:\n{bare}---\n")
    edits, chance = draft(home), random.Random(1)
    pieces = [*"a'\"\\:#{}[],|*&!%@`\n\t é😀\x85\u2028", "---", "%% hippo:end facts %%"]
    values = [*TRAPS, *(f"x{''.join(chance.choices(pieces, k=8))}x" for _ in range(15))]
    for number, value in enumerate(values):
        edits.report(edits.entity("flat"), f"told{number}", value, "bot", AT)
    flat = edits.entity("flat")
    assert [fact.value for fact in flat.facts.values()] == TRAPS + values
    typed = yaml.safe_load(flat.note.front_matter)["facts"]
    assert [typed[f"told{number}"]["value"] for number in range(len(values))] == values
    rows = [line for line in flat.note.body.split("\n") if line.startswith("|")]
    assert len(rows) == 2 + len(flat.facts)
    assert {row.replace("\\\\", "").replace("\\|", "").count("|") for row in rows} == {6}
    assert not flat.prose


@pytest.mark.parametrize(
    "facts",
    [
        "",
        "facts:  # mine\n",
        "facts: {}  # mine\n",
        "facts: {floor: 3, rent: '900'}\n",
        "Facts:\n    floor: 3   # é😀 mine\n\n    # mine\n    rent: 900 # mine\n",
        "facts:\n  rent:\n    value: 900  # mine\n    note: mine\n  floor: |\n    3\n\n",
        "facts:\n  rent: >\n    900\n  floor:\n  - 3\n",
        "description: mine: loose\nfacts:\n  rent:\n",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_what_people_wrote_keeps_its_bytes(home, facts, newline):
    head = "\ufeff---\n# é😀 top\naliases:\n- Home  # mine\n".replace("\n", newline)
    tail, prose = "zeta:   'kept'  # mine\n", "---\nMy  prose.  \n\nNo last line end"
    home.write(FLAT, head + (facts + tail + prose).replace("\n", newline))
    edits = draft(home)
    flat = edits.entity("home")
    for field, value in [("Rent", "950"), ("Rent", "975"), ("lift", "no")]:
        edits.report(flat, field, value, "human", AT)
    edits.add_aliases(flat, ["The flat"])
    edits.relate(flat, "near", edits.create("location", "Park"))
    changed = edits.set_summary(flat, "A flat.")
    assert edits.submit(Hippo(home.project)).status == "applied"
    text = home.read(FLAT)
    assert text.startswith(head)
    assert all(part.replace("\n", newline) in text for part in (tail, prose))
    assert text.count("mine") == flat.note.text.count("mine")
    assert not {"\r", "\n"} & set(text.replace(newline, ""))
    assert changed.facts.get("floor") == flat.facts.get("floor")
    assert (changed.fact("rent").value, changed.summary) == ("975", "A flat.")
    assert (changed.aliases, changed.relations) == (("Home", "The flat"), (("near", "park"),))


def test_names_stay_in_the_vault_and_a_bad_note_stops_nothing(home):
    edits = draft(home)
    odd = edits.create("item", "../../Étc/passwd")
    edits.report_secret(odd, "../../key", "bot", AT)
    assert list(edits.texts) == ["notes/items/etc-passwd.md"]
    assert edits.current(odd).facts["key"].value == "secret://etc-passwd/key"
    assert edits.entity("../Learned") is None
    for name in ("..", "x" * 300):
        with pytest.raises(HippoError, match="the name of an entity"):
            edits.create("item", name)
    home.write("notes/items/bad.md", "---\naliases: [shared, den\n---\n")
    home.write("notes/items/one.md", "---\naliases: [shared]\nfacts:\n  a: 1\n  A: 2\n---\n")
    home.write(FLAT, "---\nid: e-1\naliases: [Shared, Dén]\n---\n")
    found = home.hippo("get", "den")
    assert FLAT in found.stdout
    assert "bad.md: front matter is not valid YAML" in found.stderr
    assert edits.vault.at(FLAT) == draft(home).entity("e-1")
    assert "could be any of" in home.hippo("get", "shared", code=1).stderr
    assert "the nearest are flat" in home.hippo("get", "flta", code=1).stderr
    [row] = [row for row in home.json("doctor", code=None) if row["check"] == "facts"]
    assert "one.md gives a twice" in row["detail"]
    assert "bad.md" in row["detail"]
    for config, cause in [("version: 2", "newer"), ("folders: {inbox: ../x}", "inside the vault")]:
        home.write("notes/_hippo/config.yaml", config)
        assert cause in home.hippo("get", "flat", code=1).stderr


def test_a_dispute_is_ruled_on_and_reopens(home):
    tell(home, "Flat", "monthly rent", "900", "ann")
    tell(home, "Flat", "monthly rent", "950", "bob")
    assert "2  950 (by bob" in home.hippo("conflicts").stdout
    assert "dispute-flat-monthly-rent" in call(home, "conflicts")
    assert "stays open" in call(home, "resolve", conflict_id="dispute-flat-monthly-rent", keep="1")
    assert len(home.json("conflicts")[0]["claims"]) == 3
    home.hippo("resolve", "dispute-flat-monthly-rent", "--keep", "9", code=1)
    home.hippo("resolve", "dispute-flat-monthly-rent", "--keep", "2")
    [fact] = home.json("get", "flat")[0]["facts"]
    assert (fact["value"], fact["status"], fact["by"]) == ("950", "canon", "human")
    assert fact["src"] == ["ann", "bob"]

    tell(home, "Flat", "monthly rent", "1000", "ann")
    [dispute] = draft(home).vault.disputes()
    assert ([claim.value for claim in dispute.claims], dispute.ruling) == (["950", "1000"], None)
    home.write(DISPUTE, home.read(DISPUTE).replace('ruling: ""', "ruling: 0975"))
    assert apply_rulings(Hippo(home.project), draft(home).vault)
    assert draft(home).entity("flat").fact("monthly_rent").value == "0975"
    assert home.json("conflicts") == []


def test_authority_comes_from_the_party_note_and_a_change_reverts_alone(home):
    home.write("notes/party/ann.md", "---\nauthority: [Housing]\n---\n")
    home.write(FLAT, "---\ntags: [housing]\n---\n")
    tell(home, "flat", "floor", "3", "ann")
    middle = tell(home, "flat", "rent", "900", "bob")
    tell(home, "flat", "lift", "yes", "bob")
    home.hippo("revert", middle.receipts[0])
    facts = draft(home).entity("flat").facts
    assert {field: fact.status for field, fact in facts.items()} == {
        "floor": "canon",
        "lift": "rumor",
    }
    assert "rent" not in home.read(FLAT)


def test_every_reader_shows_a_lock_and_provenance(home):
    edits = draft(home)
    passport = edits.create("item", "Passport")
    edits.report_secret(passport, "password", "clerk", AT, ["ep-1"])
    edits.report(passport, "expiry date", "2031-03-14", "human", AT)
    with pytest.raises(HippoError, match="takes no typed value"):
        edits.report(passport, "number", "X1234567", "human", AT)
    assert edits.submit(Hippo(home.project)).status == "applied"
    assert "| password | 🔒 secret | rumor | clerk |" in home.read(passport.path)
    question = "when is the passport's expiry?"
    for text in (
        home.hippo("get", "Passport").stdout,
        home.hippo("ask-canon", question).stdout,
        home.hippo("recall", question).stdout,
        call(home, "get", entity="passport"),
        call(home, "ask_canon", question=question),
        call(home, "recall", query=question),
    ):
        assert "password 🔒 secret (rumor, by clerk, 2026-03-14, from ep-1)" in text
        assert "expiry_date: 2031-03-14 (canon, by human" in text
        assert "%%" not in text
    assert home.json("ask-canon", question)[0]["facts"][0]["field"] == "expiry_date"


def test_only_unflagged_pending_episodes_are_shown(home):
    home.write("notes/inbox/ann/a.md", "The boiler was replaced in May.")
    home.write("notes/inbox/ann/b.md", "---\nsecret: true\n---\nThe boiler code is 991177.")
    for command in ("ask-canon", "recall"):
        shown = home.hippo(command, "boiler").stdout
        assert "replaced in May" in shown
        assert "991177" not in shown


def test_entity_notes_do_not_merge_by_union(home):
    assert "already" in home.hippo("facts", "init").stdout
    (home.project / ".gitattributes").unlink()
    home.hippo("init")
    paths = [FLAT, DISPUTE, "notes/HANDBOOK.md", "notes/Learned.md"]
    lines = home.git("check-attr", "merge", *paths).stdout.splitlines()
    assert [line.split()[-1] for line in lines] == ["unspecified"] * 3 + ["union"]
