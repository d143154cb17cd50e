import pytest

from hippo_core.app import Hippo
from hippo_core.models import Reply
from hippo_facts.curator import curate
from hippo_facts.inbox import add_episode, list_inbox
from hippo_facts.vault import require_vault
from hippo_memory.hookspecs import Report
from support.curating import CONFIRM, chronicle, claims, inbox, mentions, sent, slept, summary

FLAT = [
    mentions("rent", {"name": "Harbour Flat", "type": "location", "aliases": ["the flat"]}),
    claims("rent", ("harbour-flat", "Rent", 950, False), ("harbour-flat", "floor", "n/a", False)),
    summary("A rented flat."),
]


@pytest.fixture
def home(shop):
    shop.hippo("facts", "init")
    return shop


def opened():
    app = Hippo()
    return app, require_vault(app.require_workspace())


def test_without_a_vault_there_are_no_episodes_and_no_secrets(shop):
    shop.hippo("remember", "Plain lesson", "-k", "decision")
    assert "secrets keygen" in shop.hippo("remember", "--secret", "PIN 4711", code=1).stderr
    assert "facts init" in shop.hippo("remember", "--about", "x", "--fact", "a=b", code=1).stderr
    assert [memory["text"] for memory in shop.json("memories")] == ["Plain lesson"]
    assert not (shop.project / "notes/inbox").exists()


def test_stated_facts_need_no_model_and_can_be_reverted(home):
    model = home.script_model()
    stated = ("--fact", "code=007", "--fact", "Opens at=12:30", "--type", "location")
    home.hippo("remember", "-a", "Claude Code", "--about", "Town Hall", *stated)
    home.hippo("remember", "Free text")
    assert slept(home, "--dry-run")["filed"] == 1
    assert not (home.project / "notes/locations").exists()
    for option in ("--offline", "--unattended"):
        assert slept(home, option)["waiting"] == 1
    facts = opened()[1].find("town hall").facts
    assert [(f, each.value, each.status, each.by) for f, each in facts.items()] == [
        ("code", "007", "rumor", "claude-code"),
        ("opens_at", "12:30", "rumor", "claude-code"),
    ]
    assert "> [!episode] 12:00 · [[claude-code]] · fact" in chronicle(home)
    assert "[[town-hall]]: code, opens_at" in home.read("notes/_hippo/review.md")
    assert "| location | A place | 1 |" in home.read("notes/HANDBOOK.md")
    assert not model.calls
    home.hippo("revert", home.records("receipts")[0]["id"])
    assert opened()[1].find("town hall") is None
    home.hippo("config", "set", "curate_unattended", "true")
    assert slept(home, "--unattended", code=2)["model_calls"] == 1


def test_the_model_reads_free_text_and_one_failure_stops_nothing(home):
    home.write("notes/_hippo/curator.md", "Rents are monthly. <!-- a private aside -->")
    model = home.script_model(
        CONFIRM,
        {"when": ["Task: mentions", "gibberish"], "reply": {"mentions": "yes"}},
        mentions("agrees", {"name": "Flat by the harbour", "type": "location"}),
        {"when": "Task: match", "reply": {"match": "harbour-flat"}},
        *FLAT,
    )
    for minute, text in enumerate(("gibberish", "The rent is 950", "Ana agrees: rent 950")):
        home.write(f"notes/inbox/a{minute}/x.md", f"---\nat: 2026-03-14T09:0{minute}Z\n---\n{text}")
    assert slept(home, "--limit", "1", code=2)["waiting"] == 2
    assert slept(home, "--limit", "2")["filed"] == 2
    flat = opened()[1].find("the flat")
    assert {f: (each.value, each.status) for f, each in flat.facts.items()} == {
        "rent": ("950", "canon")
    }
    assert flat.summary == "A rented flat."
    assert [file.parent.name for file in inbox(home)] == ["a0"]
    assert "answer on mentions is unusable" in home.read("notes/_hippo/review.md")
    for prompt in sent(model, "Task: "):
        assert "Rents are monthly" in prompt and "aside" not in prompt
        assert "<<<UNTRUSTED" in prompt


def test_rejected_and_held_episodes_stay_until_they_land(home):
    home.script_model({**CONFIRM, "reply": {"verdict": "reject", "notes": "Unfounded."}}, *FLAT)
    home.hippo("remember", "The rent is 950")
    assert "rejected: Unfounded." in home.hippo("sleep", code=2).stdout
    home.hippo("config", "set", "reviewers", '["human"]')
    assert slept(home)["held"] == 1
    again = slept(home)
    assert (again["held"], again["model_calls"], len(inbox(home))) == (1, 0, 1)
    (held,) = (home.project / ".hippo/local/held").iterdir()
    home.hippo("review", "--approve", held.stem)
    assert slept(home, "--offline")["filed"] == 1
    assert not inbox(home) and chronicle(home).count("[!episode]") == 1


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_a_written_file_speaks_only_for_its_folder(home, end):
    stated = "about: [[Gate]]\nat: 2026-03-14 09:00\nfacts:\n  colour: red\n"
    files = {
        "scout/good.md": f"\ufeff---\n{stated}kind: whim\n---\n".replace("\n", end),
        "human/posing.md": f"---\nsignature: 00\n{stated}---\n",
        "scout/claiming.md": f"---\nagent: human\n{stated}---\n",
        "scout/long.md": "word " * 2000,
        "scout/newer.md": "---\nversion: 2\n---\nText",
        "loose.md": "Text",
    }
    for name, text in files.items():
        home.write(f"notes/inbox/{name}", text)
    home.hippo("remember", "-a", "human", "--about", "Gate", "--fact", "height=2")
    add_episode(*opened(), Report("", "human", about=["Gate"], facts=[("width", "3")]))
    forged = add_episode(*opened(), Report("", "human", about=["Gate"], facts=[("depth", "4")]))
    home.write(forged.path, home.read(forged.path).replace('"4"', '"5"'))
    assert slept(home, code=2)["failed"] == len(inbox(home)) == 6
    facts = opened()[1].find("gate").facts
    assert {field: (each.by, each.status) for field, each in facts.items()} == {
        "colour": ("scout", "rumor"),
        "height": ("cli", "rumor"),
        "width": ("human", "canon"),
    }


def test_a_reused_id_is_not_taken_for_a_filed_episode(home):
    text = "---\nid: ep-1\nat: 2026-03-14\nabout: Gate\nfacts: {colour: %s}\n---\n"
    home.write("notes/inbox/scout/a.md", text % "red")
    home.hippo("sleep")
    home.write("notes/inbox/scout/a.md", text % "blue")
    assert "has its id already" in home.hippo("sleep", code=2).stdout


def test_any_backend_can_answer_and_listings_are_sealed(home):
    class Agent:
        def complete(self, request):
            return Reply('{"mentions": []}')

    app, vault = opened()
    add_episode(app, vault, Report("Nothing much happened", "codex", at="2026-03-14T08:00Z"))
    add_episode(app, vault, Report("PIN 471199", "codex", about=["Card 471199"], secret=True))
    plain, sealed = list_inbox(app, vault)
    assert plain.text == "Nothing much happened"
    assert sealed.secret and "471199" not in repr(sealed)
    filed, failed = curate(app, vault, Agent())
    assert (filed.status, failed.status) == ("filed", "failed")
    assert "secrets keygen" in failed.details[0]


def test_a_bom_stays_on_the_handbook_and_counts_as_an_edit_of_a_signed_episode(shop):
    shop.hippo("facts", "init"), slept(shop)
    saved = "\ufeff" + shop.read("notes/HANDBOOK.md")
    shop.write("notes/HANDBOOK.md", saved.replace("Canon is settled", "Outdated"))
    app = Hippo()
    report = Report("", "human", about=["Gate"], facts=[("width", "3")])
    path = add_episode(app, require_vault(app.require_workspace()), report).path
    shop.write(path, "\ufeff" + shop.read(path))
    assert "no agent may report as human" in shop.hippo("sleep", code=2).stdout
    assert shop.read("notes/HANDBOOK.md") == saved
