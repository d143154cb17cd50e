"""A sealed value is in no plain file, stays the owner's, and is shown only once it is sealed."""

import asyncio
import re
import shutil

import pytest

from hippo_core.app import Hippo
from hippo_facts.inbox import add_episode
from hippo_facts.vault import require_vault
from hippo_memory.hookspecs import Report
from support.curating import CONFIRM, chronicle, claims, inbox, mentions, sent, slept, summary
from support.databases import stored_turns
from support.serving import connected, new_key, serving

WORD, OTHER, ROUTER = "Plum-Otter-Quartz", "Fig-Heron-Slate", "notes/items/router.md"
DISPUTE = "dispute-router-password"


@pytest.fixture
def home(shop):
    shop.hippo("secrets", "keygen")
    return shop


def at(hour):
    return {"HIPPO_NOW": f"2026-03-14T{hour}:00:00Z"}


def holders(machine, value=WORD):
    files = [*machine.project.rglob("*"), *machine.hippo_home.rglob("*")]
    return [f for f in files if f.is_file() and value.lower().encode() in f.read_bytes().lower()]


def report(machine, value, *options, **how):
    stated = ("--about", "Router", "--fact", f"password={value}")
    return machine.hippo("remember", "--secret", *stated, *options, **how)


def mention(machine, text=f"Guests get online with {WORD}", **how):
    machine.hippo("remember", text, "--about", "Office", "--fact", "floor=3", **how)


def put(machine, value, **how):
    return machine.hippo("secrets", "set", "router", "password", stdin=value, **how)


def opened(machine, *options, field="password"):
    return machine.hippo("secrets", "show", "router", field, *options).stdout.strip()


@pytest.mark.parametrize("limit", ["1", "9"])
@pytest.mark.parametrize("hour", [10, 12])
def test_no_other_episode_files_a_value_whatever_their_order(home, hour, limit):
    mention(home, env=at(hour)), report(home, WORD, env=at(11))
    slept(home, "--offline", "--limit", limit)
    assert not [
        file
        for file in holders(home)
        if "inbox" not in file.parts and file.suffix in (".json", ".md")
    ]
    slept(home, "--offline")
    assert (holders(home), opened(home)) == ([], WORD)
    assert "online with [redacted]" in chronicle(home)


def test_a_short_code_is_kept_out_of_the_other_episodes(home):
    mention(home, "The door takes 4711"), mention(home, "Try 4711 again")
    home.hippo("remember", "Somebody said 4711")
    home.hippo("remember", "--secret", "--about", "Router", "--fact", "pin=4711")
    slept(home, "--offline")
    assert "4711" not in chronicle(home) + inbox(home)[0].read_text()


def test_a_value_that_is_said_again_later_is_neither_kept_nor_shown_to_a_model(home):
    put(home, WORD)
    (home.home / ".config/hippocampus/age-identity.txt").rename(identity := home.root / "identity")
    mention(home, "Guests get online with plum otter quartz")
    home.hippo("remember", "--global", f"It was {WORD}", "--tag", WORD)
    assert holders(home, "otter") == []
    home.hippo("remember", "--about", "Shed", "--fact", f"lock={WORD}")
    home.write("notes/inbox/scout/a.md", f"The locker also opens with {WORD}")
    assert "Otter" not in home.hippo("recall", "locker shed").stdout
    model = home.script_model(
        CONFIRM,
        mentions("", {"name": "Locker"}),
        claims("", ("locker", "phrase", "[redacted-1]", True)),
        summary("A locker."),
    )
    assert slept(home)["filed"] == 3
    assert holders(home, "otter") == [] and not sent(model, "Otter")
    for entity in ("shed", "locker"):
        shown = home.hippo(
            "secrets", "show", entity, env={"HIPPO_AGE_IDENTITY_FILE": str(identity)}
        )
        assert shown.stdout.endswith(f": {WORD}\n")


def test_an_episode_waits_for_the_model_to_read_the_secret_that_it_may_repeat(home):
    mention(home), mention(home, "The lift works")
    home.hippo("remember", "--secret", f"The router opens with {WORD}")
    night = slept(home, "--offline")
    assert (night["filed"], night["waiting"]) == (1, 2)
    model = home.script_model(
        CONFIRM,
        mentions("", {"name": "Router"}),
        claims("", ("router", "password", WORD, True)),
        summary("A router."),
    )
    assert slept(home)["filed"] == 2
    assert holders(home) == [] and len(sent(model, WORD)) == 2


@pytest.mark.parametrize("seal", [put, lambda home, value: (report(home, value), slept(home))])
def test_sealing_takes_the_value_out_of_what_was_filed_before(home, seal):
    mention(home)
    for agent, value in (("ann", WORD), ("bob", "none set")):
        home.hippo("remember", "-a", agent, "--about", "Office", "--fact", f"guests={value}")
    home.hippo("remember", "--about", "Office", "--fact", "desks=12")
    slept(home)
    last = home.records("receipts")[-1]["id"]
    seal(home, WORD)
    assert holders(home, "otter") == holders(home, "quartz") == holders(home, "plum") == []
    facts = {each["field"]: each["value"] for each in home.json("get", "office")[0]["facts"]}
    assert facts == {"floor": "3", "guests": "[redacted]", "desks": "12"}
    assert "receipt" not in home.hippo("check", code=None).stdout
    home.hippo("revert", last)
    assert "desks" not in home.hippo("get", "office").stdout


def test_only_a_persons_command_changes_their_prose(home):
    note = f"\ufeff---\r\nfacts:\r\n  old: {WORD}  # mine\r\n---\r\nIt is {WORD}.\r\n"
    home.write(ROUTER, note)
    report(home, WORD)
    assert f"{ROUTER}; edit it out" in home.hippo("sleep").stderr
    assert home.read(ROUTER).count(WORD) == 1
    put(home, WORD)
    assert holders(home) == []
    assert '  old: "[redacted]"  # mine\r\n' in home.read(ROUTER)


@pytest.mark.parametrize("by_hand", [False, True])
def test_every_fact_of_a_marked_report_is_sealed(home, by_hand):
    facts = {
        "password": WORD,
        "wifi": "marmalade",
        "hint": "quince jam",
        "port": "7",
        "is": "router",
    }
    if by_hand:
        text = f"---\nsecret: yes\nabout: Router\nfacts: {facts}\n---\nOr damson"
        home.write("notes/inbox/scout/a.md", text)
    else:
        stated = (f"--fact={field}={value}" for field, value in facts.items())
        home.hippo("remember", "--secret", "--about", "Router", *stated, "Or damson")
    said = home.hippo("sleep").stdout
    for value in (WORD, "marmalade", "quince", "damson", "port = 7"):
        assert holders(home, value) == [] and value not in said
    assert {r["field"]: r["value"] for r in home.json("secrets", "show", "router")} == facts
    assert "Or damson" in home.hippo(*said.split("`")[1].split()[1:]).stdout


def test_marked_free_text_seals_what_the_model_does_not_flag(home):
    home.hippo("remember", "--secret", f"Router: password={WORD} guests=marmalade, in Leeds")
    stated = [("password", WORD), ("guests", "marmalade"), ("city", "Leeds")]
    found = claims("", *(("router", field, value, False) for field, value in stated))
    home.script_model(CONFIRM, mentions("", {"name": "Router"}), found, summary("A router."))
    slept(home)
    assert holders(home) == holders(home, "marmalade") == []
    assert opened(home, field="guests") == "marmalade" and "Leeds" in home.read(ROUTER)


def test_an_everyday_word_that_is_sealed_along_stays_in_other_notes(home):
    home.hippo("remember", "--about", "Ana", "--fact", "city=Lisbon"), slept(home)
    report(home, WORD, "--fact", "city=Lisbon"), slept(home)
    assert "city: Lisbon" in home.hippo("get", "ana").stdout
    home.hippo("remember", "Lisbon is hilly")
    assert "Lisbon is hilly" in home.hippo("memories").stdout


def test_nothing_shows_as_sealed_before_it_is(home):
    in_the_way = home.write("notes/secrets/router", "A file where the folder belongs.")
    report(home, WORD)
    assert "sealed)" not in home.hippo("sleep", code=2).stdout
    home.hippo("get", "router", code=1)
    put(home, OTHER, code=1)
    in_the_way.unlink()
    slept(home)
    assert opened(home) == WORD and "no sealed value" not in home.hippo("get", "router").stdout
    (home.project / "notes/secrets/router/password.age").unlink()
    assert "no sealed value is on file" in home.hippo("get", "router").stdout


@pytest.mark.parametrize("hour", [11, 12, 23])
def test_a_waiting_episode_does_not_replace_a_later_set_whatever_time_it_gives(home, hour):
    report(home, OTHER, env=at(hour))
    put(home, WORD)
    assert "outdated" in home.hippo("sleep", env=at(23)).stdout
    assert opened(home) == WORD and OTHER in opened(home, "--previous")
    assert (holders(home, OTHER), home.json("conflicts")) == ([], [])
    report(home, "Third-One-33", env=at(23)), slept(home)
    assert opened(home) == "Third-One-33"


def test_a_set_takes_an_older_value_out_of_review(home):
    home.script_model(
        mentions("", {"name": "Router"}), claims("", ("router", "password", OTHER, True))
    )
    home.hippo("config", "set", "reviewers", '["human"]')
    home.write(ROUTER, "---\nfacts:\n  floor: 3\n---\n")
    home.hippo("remember", "--secret", f"The router opens with {OTHER}")
    assert slept(home)["held"] == 1
    put(home, WORD)
    assert slept(home)["filed"] == 1
    assert opened(home) == WORD and opened(home, "--previous").count(OTHER) == 1


@pytest.mark.parametrize("removed", [ROUTER, "notes/secrets/router/password.age"])
def test_a_waiting_episode_does_not_bring_back_a_removed_secret(home, removed):
    put(home, WORD), report(home, OTHER)
    (home.project / removed).unlink()
    slept(home)
    assert OTHER not in home.hippo("secrets", "show", "router", code=None).stdout
    assert OTHER in home.hippo("secrets", "show", "router", "--previous", code=None).stdout


def test_a_waiting_episode_does_not_replace_an_edit_by_hand(home):
    home.write(flat := "notes/locations/flat.md", "---\nfacts:\n  rent: 900\n  floor: 3\n---\n")
    app = Hippo()
    for fact in (("rent", "950"), ("floor", "4"), ("floor", "5")):
        stated = Report("", "human", about=["Flat"], facts=[fact])
        add_episode(app, require_vault(app.require_workspace()), stated)
    home.write(flat, home.read(flat).replace("900", "975"))
    slept(home)
    assert [each["value"] for each in home.json("get", "flat")[0]["facts"]] == ["975", "5"]


@pytest.mark.parametrize(
    ("keep", "winner", "loser"), [("cli", WORD, OTHER), ("2", OTHER, WORD), (None, OTHER, WORD)]
)
def test_the_owner_rules_on_an_agents_other_value(home, keep, winner, loser):
    home.write("notes/party/bot.md", "---\nauthority: [item]\n---\n")
    put(home, WORD), report(home, OTHER, "-a", "bot", env=at(13))
    assert "hippo conflicts" in home.hippo("sleep", env=at(14)).stdout
    assert opened(home) == WORD and f"(offered, bot, 2026-03-14T13:00:00Z): {OTHER}" in opened(
        home, "--previous"
    )
    assert holders(home, OTHER) == []
    home.hippo("resolve", DISPUTE, "--value", "typed", code=1)
    if keep:
        home.hippo("resolve", DISPUTE, "--keep", keep, env=at(15))
    else:
        note = f"notes/disputes/{DISPUTE}.md"
        home.write(note, home.read(note).replace('ruling: ""', "ruling: 2"))
        slept(home)
    shown = home.hippo("secrets", "show", "router", "password")
    assert (shown.stdout, shown.stderr, home.json("conflicts")) == (f"{winner}\n", "", [])
    rows = home.json("secrets", "show", "router", "--previous")
    assert [(r["value"], r["previous"]) for r in rows] == [(winner, None), (loser, 1)]
    report(home, "Third-One-33", "-a", "bot", env=at(16)), home.hippo("sleep", env=at(17))
    assert opened(home) == winner


def test_an_agent_cannot_drop_the_owners_plain_value_by_marking_its_own(home):
    home.write(ROUTER, "---\nfacts:\n  room: attic\n---\n")
    home.hippo("remember", "-a", "bot", "--secret", "--about", "Router", "--fact", "room=cellar")
    slept(home)
    assert "room: attic (disputed" in home.hippo("get", "router").stdout
    home.hippo("resolve", "dispute-router-room", "--keep", "1")
    assert "room: attic (canon" in home.hippo("get", "router").stdout
    assert "cellar" in opened(home, "--previous", field="room")


def test_an_agent_without_a_usable_name_does_not_pass_for_the_command_line(home):
    put(home, WORD), report(home, OTHER, "-a", "unknown"), slept(home)
    assert opened(home) == WORD


def test_a_key_cannot_replace_the_owners_value_and_the_dashboard_rules(home, dashboard):
    async def remember(origin, key):
        async with connected(origin, key) as agent:
            await agent.call("remember", text=f"The router opens with {OTHER}", secret=True)

    put(home, WORD)
    key = new_key(home, "phone", "remember")
    with serving(home) as origin:
        asyncio.run(remember(origin, key))
    found = claims("", ("router", "password", OTHER, True))
    home.script_model(CONFIRM, mentions("", {"name": "Router"}), found, summary("A router."))
    slept(home)
    assert (opened(home), holders(home, OTHER)) == (WORD, [])
    board = dashboard()
    assert "Keep this" in board.get("/conflicts")
    board.confirm(board.post("/conflicts/disputes", id=DISPUTE, keep=2, seen="🔒 secret"))
    assert opened(home) == OTHER


@pytest.mark.parametrize("field", ["user", "password"])
def test_sealing_an_everyday_word_leaves_other_texts_alone(home, field):
    said = "The user guide has PostgreSQL on localhost. Start postgres in Lisbon at 127.0.0.1."
    home.transcript("a").human(said).human(f"The shop {field} is postgres, or {WORD}")
    mention(home, said)
    facts = (f"{field}=postgres", "host=localhost", "ip=127.0.0.1", "city=Lisbon", f"key={WORD}")
    home.hippo("remember", "--secret", "--about", "Shop", *(f"--fact={each}" for each in facts))
    slept(home, "--offline")
    home.transcript("b").human(f"Again: {said}"), home.hippo("ingest")
    first, second, third = (turn.text for id in "ab" for turn in stored_turns(home, id))
    assert (first, third) == (said, f"Again: {said}")
    assert "postgres" not in second and WORD not in second
    assert home.json("memories")[0]["text"].startswith(said)
    assert "PostgreSQL on localhost. Start postgres" in chronicle(home)
    assert home.hippo("secrets", "show", "shop", field).stdout == "postgres\n"


def test_a_made_up_word_goes_everywhere_but_from_inside_a_longer_word(home):
    said = "Try quillfeather, ?a=%2CQuillfeather or 用Quillfeather, not the Quillfeathers"
    home.transcript("a").human(said), put(home, "Quillfeather")
    home.transcript("b").human(f"{said}!"), home.hippo("ingest")
    left = "Try [redacted], ?a=%2C[redacted] or 用[redacted], not the Quillfeathers"
    assert [stored_turns(home, id)[0].text for id in "ab"] == [left, f"{left}!"]


def test_a_report_with_one_secret_field_is_sealed_whole_without_the_option(home):
    facts = {"password": WORD, "pin": "482913", "wifi": "marmalade", "hint": "quince jam"}
    stated = (f"--fact={field}={value}" for field, value in facts.items())
    assert "as a secret" in home.hippo("remember", "--about", "Router", *stated).stdout
    slept(home, "--offline")
    assert [file for value in facts.values() for file in holders(home, value)] == []
    assert {r["field"]: r["value"] for r in home.json("secrets", "show", "router")} == facts


def test_sleep_files_no_password_that_a_transcript_names(home):
    value = "Vq7xLm4Tz9rB"
    home.transcript("a").human(f"DB_PASSWORD={value}")
    mention(home, f"Staging opens with {value}"), slept(home, "--offline")
    assert holders(home, value) == [] and "Staging opens" in chronicle(home)


def test_the_identity_lets_sleep_recognise_what_was_sealed_elsewhere(home):
    report(home, WORD, "--fact", "city=Lisbon"), slept(home, "--offline")
    shutil.rmtree(home.hippo_home / "sealed")
    slept(home, "--offline"), mention(home, f"Lisbon takes {WORD}"), slept(home, "--offline")
    assert holders(home) == [] and "Lisbon takes" in chronicle(home)
    assert len(list((home.hippo_home / "sealed").iterdir())) == 1


def test_doctor_names_a_plain_field_that_was_reported_with_a_secret(home):
    report(home, WORD), slept(home, "--offline")
    [source] = re.findall(r"(?m)^\^(ep-.+)", chronicle(home))
    plain = "".join(f"  {f}: {{value: attic, src: [{source}]}}\n" for f in ("wifi", "room"))
    home.write(ROUTER, home.read(ROUTER).replace("facts:\n", f"facts:\n{plain}"))
    said = home.hippo("doctor", code=None).stdout
    assert "secrets set router wifi" in said and "router room" not in said and "attic" not in said
