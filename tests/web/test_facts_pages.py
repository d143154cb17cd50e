"""Facts, the inbox and the making of a key, on the dashboard."""

import base64
import os
import re
import shutil

import pytest
from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_facts.pages import inbox, setup
from hippo_web.handling import OWNER, Visit

AGE = shutil.which("age")
REQUIRED = os.environ.get("HIPPO_REQUIRE_AGENTS") == "1"
CONFIG = "notes/_hippo/config.yaml"
NUMBER = "X4471902"
OTHER_KEY = "age1ql3z7hjy54pw3hyww5ayyfg7zqgvc7w3j2elw8zmrj2kg5sfn9aqmcac8p"


@pytest.fixture
def vault(machine):
    machine.hippo("init")
    machine.hippo("secrets", "keygen")
    return machine


def test_facts_show_their_provenance_and_lock_each_secret(vault, dashboard):
    board = dashboard()
    assert "No entities yet" in board.get("/facts")
    vault.hippo("secrets", "set", "passport", "number", stdin=NUMBER)
    vault.write(
        "notes/items/a permit #1.md",
        "---\ntitle: <b>Permit</b>\nfacts:\n  iban: typed-by-hand\n"
        "  office: {value: <i>North</i>, status: rumor, "
        "by: codex, at: 2026-03-01T09:00Z, src: [ep-7], was: [{value: South}]}\n---\n",
    )
    vault.write("notes/items/broken.md", "---\nfacts: [\n---\n")
    for number in range(60):
        vault.write(f"notes/lore/tale-{number:02}.md", "A tale.\n")

    listed = board.get("/facts")
    for shown in ("&lt;b&gt;Permit", "1 secret", "1 rumor", "Page 1 of 2", "items/broken.md"):
        assert shown in listed
    assert "tale-59" in board.get("/facts", page=2)
    assert "tale-" not in board.get("/facts", type="item")
    assert "Permit" not in board.get("/facts", q="PASS")
    permit = board.get(re.search(r'href="(/facts/[^"]*permit[^"]*)"', listed)[1])
    for shown in ("&lt;i&gt;North", "rumor", "by codex on 2026-03-01", "ep-7", "South"):
        assert shown in permit
    assert "typed-by-hand" not in permit
    passport = board.get("/facts/passport")
    assert 'class="lock"' in passport
    assert NUMBER not in passport
    assert "nearest are passport" in board.get("/facts/pasport", 404)


def test_a_secret_episode_is_kept_but_never_shown(vault, dashboard):
    board = dashboard()
    assert "Nothing is waiting" in board.get("/inbox")
    assert "nothing to remember" in board.post("/inbox", text=" ")
    assert "&lt;b&gt;Ready" in board.post("/inbox", text="<b>Ready</b>", about="Permit, Ana")
    answer = board.client.post(
        "/inbox", data={"text": f"It is {NUMBER}", "about": "Zanzibar", "secret": "on"}
    )
    assert "as a secret" in answer.text
    assert "human · " in answer.text
    (file,) = (f for f in vault.project.glob("notes/inbox/human/*") if NUMBER in f.read_text())
    assert "secret: true" in file.read_text()
    around = board.get(f"/facts/notes/items/%2E%2E/inbox/human/{file.name}", 404)
    seen = [f"{each.url} {each.headers} {each.text}" for each in (*answer.history, answer)]
    seen += [around, vault.hippo("recall", "Zanzibar it is").stdout]
    seen.append((vault.root / "dashboard-errors").read_text())
    assert not re.search(f"{NUMBER}|about Zanzibar", "".join(seen))


def test_enter_sends_no_episode_before_it_can_be_marked_secret(vault, dashboard, page):
    page.goto(dashboard().link.replace("/?", "/inbox?"))
    page.get_by_label("What should hippo know?").fill(f"It is {NUMBER}")
    page.get_by_label("About").press("Enter")
    page.get_by_label("Contains an ID").check()
    page.get_by_role("button", name="Add the episode").click()
    assert "as a secret" in page.get_by_role("status").inner_text()
    assert vault.json("memories") == []


def test_a_key_reports_as_itself_and_cannot_change_the_recipient(vault, monkeypatch):
    for name, value in vault.env.items():
        monkeypatch.setenv(name, value)

    def post(handler, key, **form):
        return handler.function(Visit(Hippo(vault.project), evolve(OWNER, name=key), "/", form, {}))

    post(inbox.add, "codex", text="The permit is ready")
    post(inbox.add, "human", text="The permit is late")
    assert {f.parent.name for f in vault.project.glob("notes/inbox/*/*.md")} == {"codex", "cli"}
    with pytest.raises(HippoError, match="its owner can replace it"):
        post(setup.use_new_key, "codex", recipient=OTHER_KEY, saved="on")
    with pytest.raises(HippoError, match="not offered"):
        post(setup.reuse_own_key, "codex")


def test_a_recipient_is_replaced_only_on_purpose(vault, dashboard):
    board, before = dashboard(), vault.read(CONFIG)
    own = re.search(r"age1\w+", before)[0]
    private = (vault.home / ".config/hippocampus/age-identity.txt").read_text().strip()
    assert "tick that you saved" in board.post("/setup/key", recipient=OTHER_KEY)
    question = board.post("/setup/key", recipient=OTHER_KEY, saved="on")
    assert own in question
    assert private not in board.post("/setup/key", recipient=private, saved="on")
    assert vault.read(CONFIG) == before
    board.confirm(question)
    question = board.post("/setup/reuse")
    assert OTHER_KEY in question and OTHER_KEY in vault.read(CONFIG)
    board.confirm(question)
    assert vault.read(CONFIG) == before


def private_spellings(identity):
    words = ("qpzry9x8gf2tvdw0s3jn54khce6mua7l".index(c) for c in identity[16:-6].lower())
    raw = int("".join(f"{word:05b}" for word in words)[:256], 2).to_bytes(32)
    encoded = (base64.b64encode(raw)[:40], base64.urlsafe_b64encode(raw)[:40])
    return [text.lower() for text in (identity[16:], raw.hex(), *map(bytes.decode, encoded))]


def test_a_key_made_in_the_browser_opens_a_secret(machine, dashboard, page):
    machine.hippo("init")
    board, requests = dashboard(), []
    assert "hippo facts init" in board.get("/facts")
    assert "hippo facts init" in board.get("/inbox")
    page.on("request", lambda request: requests.append(request))
    page.goto(board.link.replace("/?", "/setup?"))
    page.get_by_role("button", name="Make a key").click()
    assert page.get_by_label("I saved the key file").is_disabled()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the key file").click()
    file = machine.home / download.value.suggested_filename
    download.value.save_as(file)
    assert page.get_by_role("button", name="Use this key").is_disabled()
    page.get_by_label("I saved the key file").check()
    page.get_by_role("button", name="Use this key").click()
    page.get_by_role("heading", name="Current key").wait_for()

    public, identity = (line.split()[-1] for line in file.read_text().splitlines()[1:])
    assert [r.post_data for r in requests if r.post_data] == [f"recipient={public}&saved=on"]
    sent = " ".join(f"{r.url} {r.all_headers()} {r.post_data}" for r in requests).lower()
    assert not [spelling for spelling in private_spellings(identity) if spelling in sent]

    machine.hippo("secrets", "set", "passport", "number", stdin=NUMBER)
    with_key = {"HIPPO_AGE_IDENTITY_FILE": str(file)}
    assert (
        machine.hippo("secrets", "show", "passport", "number", env=with_key).stdout == f"{NUMBER}\n"
    )
    if not AGE:
        (pytest.fail if REQUIRED else pytest.skip)("age is not installed")
    assert NUMBER in machine.run(AGE, "-d", "-i", file, "notes/secrets/passport/number.age").stdout
