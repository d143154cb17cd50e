import json

import pytest

SET = """\
protocol = "HIPPO_V1"
labels = "model-labelled"
falsehoods = ["Kafka"]
question = [
  { kind = "quote", query = "seven attempts", answers = ["work#retries"] },
  { kind = "quote", query = "zeppelin", answers = ["work#retries"] },
]
task = [
  { project = "shop", text = "Tune the delivery attempts", relevant = ["work"] },
  { project = "shop", text = "Write a haiku" },
]
claim = [
  { note = "Hooks", text = "3 times", decided_by = "work#retries", quote = "seven", now = ["7"] },
  { note = "Hooks", text = "queued in Redis" },
]
proposal = [
  { fault = "no evidence", note = "Hooks", new = "Order is kept." },
  { fault = "rejected", note = "Hooks", new = "We use Kafka.", cites = "work#idea" },
]

[[note]]
project = "shop"
name = "Hooks"
text = "# Hooks\\n\\nEvents are queued in Redis.\\n\\nWe retry 3 times.\\n"

[[session]]
id = "work"
project = "shop"
notes = ["Hooks"]
turns = [
  "agent#idea: Events could go to Kafka.",
  "person#retries: No. But give each delivery seven attempts.",
  "filler: 8",
]
"""


def by_measure(rows):
    return {row["measure"]: row for row in rows}


def replacement(old, new, ordinal, quote):
    evidence = [{"session": "work", "ordinal": ordinal, "quote": quote}]
    change = {"note": "notes/Hooks.md", "kind": "replace", "old": old, "new": new}
    return change | {"evidence": evidence}


def test_the_shipped_set_meets_its_targets(machine):
    found = by_measure(machine.json("eval"))
    assert found["recall: quote"]["hit@5"] == found["recall: identifier"]["hit@5"] == 1
    assert found["context: unrelated tasks"]["silence"] >= 0.9
    assert found["dream: deciding turns"]["cases"] >= 20
    assert found["dream: deciding turns"]["reaches the prompt"] >= 0.95
    assert found["dream: bad proposals"]["stopped by code alone"] >= 11
    assert {(row["labels"], row["search"]) for row in found.values()} == {
        ("model-labelled", "words only")
    }


def test_a_users_set_is_scored_apart_from_their_history_notes_and_model(shop):
    model = shop.script_model()
    shop.write("set.toml", "\ufeff" + SET.replace("\n", "\r\n"))

    def files():
        found = [*shop.project.rglob("*"), *shop.home.rglob("*")]
        return {file: file.read_bytes() for file in found if file.is_file()}

    before = files()
    found = by_measure(shop.json("eval", "set.toml"))
    assert found["recall: quote"]["MRR"] == 0.5
    assert found["recall: quote"]["misses"] == ["not found: zeppelin"]
    assert found["context: related tasks"]["recall"] == 1
    assert found["context: unrelated tasks"]["silence"] == 1
    assert found["dream: deciding turns"]["reaches the prompt"] == 1
    assert found["dream: bad proposals"]["misses"] == ["left to the reviewer: rejected"]
    assert "dream: your model" not in found
    assert (files(), model.calls) == (before, [])


def test_a_night_too_large_for_one_prompt_is_measured_too(machine):
    chatter = '"agent: ' + "I tidied another module. " * 40 + '",\n'
    large = SET.replace('"filler: 8",', chatter * 150)
    machine.write("set.toml", large)
    found = by_measure(machine.json("eval", "set.toml"))
    assert found["dream: deciding turns"]["reaches the prompt"] == 1
    assert found["dream: bad proposals"]["misses"] == ["left to the reviewer: rejected"]


def test_a_model_runs_in_the_users_environment_and_under_their_caps(machine):
    machine.write("set.toml", SET)
    proposals = [
        replacement("3 times", "7 times", 1, "seven attempts"),
        replacement("in Redis", "in Kafka", 0, "Kafka"),
    ]
    model = machine.script_model(
        {"when": "Review one proposed change", "reply": {"verdict": "confirm"}},
        {"when": "the pass `verify`", "reply": proposals},
    )
    run = machine.hippo("eval", "set.toml", "--with-model", "--json")
    assert "about 3 model calls" in run.stderr and "paid by" in run.stderr
    scored = json.loads(run.stdout.splitlines()[-1])
    assert [scored[k] for k in ("corrected", "damaged", "falsely added", "calls")] == [1, 1, 1, 4]
    assert {call["env"]["HOME"] for call in model.calls} == {str(machine.home)}
    assert model.calls[0]["prompt"].count("An automated request from hippo") == 1
    assert f"tokens = {scored['tokens']}" in (machine.hippo_home / "usage.toml").read_text()

    for cap, calls in ((2, 4), (3, 7)):
        machine.hippo("config", "set", "max_model_calls", cap)
        capped = machine.hippo("eval", "set.toml", "--with-model", code=1)
        assert "max_model_calls" in capped.stderr and "your model" not in capped.stdout
        assert len(model.calls) == calls


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("HIPPO_V1", "HIPPO_V2", "upgrade hippo"),
        ("[[note]]", "[[note]", "is not valid UTF-8 TOML"),
        ("falsehoods", "falshoods", "falshoods"),
        ('["Kafka"]', '"Kafka"', "falsehoods"),
        ("agent#idea", "robot#idea", "one of the roles"),
        ("person#retries", "person", "no turn is labelled 'work#retries'"),
        ('name = "Hooks"', 'name = "../Hooks"', "'../Hooks' must be"),
        ("filler: 8", "filler: 8000000", "up to 5,000"),
    ],
)
def test_a_faulty_set_is_refused_by_cause(machine, old, new, cause):
    machine.write("set.toml", SET.replace(old, new))
    assert cause in machine.hippo("eval", "set.toml", code=1).stderr


def test_locomo_is_scored_by_the_share_of_evidence(machine):
    talk = {
        "speaker_a": "Ada",
        "session_1_date_time": "1:56 pm on 8 May, 2023",
        "session_1": [{"speaker": "Ada", "text": "My kayak is yellow."}],
        "session_2_date_time": "9:05 am on 2 June, 2023",
        "session_2": [{"speaker": "Bo", "text": "I bake rye bread."}],
    }
    questions = [
        {"question": "What colour is the kayak?", "evidence": ["D1:1; D:2:1"]},
        {"question": "Who bakes bread?", "evidence": ["D1:1"]},
        {"question": "Unlabelled?", "evidence": []},
        {"question": "Whose kayak is red?", "evidence": ["D1:1"], "category": 5},
    ]
    machine.write("talk.json", json.dumps([{"conversation": talk, "qa": questions}]))
    [row] = machine.json("eval", "--locomo", "talk.json")
    assert (row["cases"], row["turn R@5"], row["session hit@1"]) == (2, 0.25, 0.5)

    assert "use --locomo" in machine.hippo("eval", "talk.json", code=1).stderr
    machine.write("other.json", '[{"qa": []}]')
    assert (
        "'conversation' is missing"
        in machine.hippo("eval", "--locomo", "other.json", code=1).stderr
    )
    machine.hippo("config", "set", "embedding_model", "some/model")
    assert "some/model" in machine.hippo("eval", "--locomo", "talk.json", code=1).stderr
