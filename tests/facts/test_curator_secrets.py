import itertools
import re
import shutil
import sqlite3
import zlib
from contextlib import closing, suppress

import pytest
import zstandard

from hippo_core.app import Hippo
from hippo_core.hookspecs import hippo_tools
from hippo_core.tools import ToolCall
from hippo_facts.curator import curate
from hippo_facts.vault import require_vault
from support.curating import CONFIRM, chronicle, claims, inbox, mentions, sent, slept, summary

PASSPORT, IBAN, PHRASE = "XK4471903", "DE89 3704 0044 0532 0130 00", "Plum-Otter-Quartz"


@pytest.fixture
def home(shop):
    shop.hippo("secrets", "keygen")
    return shop


def leaks(data):
    """Whatever the case, spacing or punctuation."""
    data = data if isinstance(data, bytes) else data.encode()
    letters = re.sub(rb"[^a-z0-9]", b"", data.lower())
    wanted = (re.sub(r"\W", "", secret).lower() for secret in (PASSPORT, IBAN, PHRASE))
    return [secret for secret in wanted if secret.encode() in letters]


def contents(file):
    """The raw bytes, which include free pages, and each cell of a database decompressed."""
    data = file.read_bytes()
    yield data
    if data.startswith(b"SQLite format 3"):
        with closing(sqlite3.connect(file)) as db:
            for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
                for cell in itertools.chain(*db.execute(f'SELECT * FROM "{table}"')):
                    if isinstance(cell, bytes):
                        yield from decompressed(cell)


def decompressed(cell):
    for unpack in (zlib.decompress, zstandard.ZstdDecompressor().decompressobj().decompress):
        with suppress(zlib.error, zstandard.ZstdError):
            yield unpack(cell)


def leaking_files(machine):
    files = [*machine.project.rglob("*"), *machine.hippo_home.rglob("*")]
    return [f for f in files if leaks(f.name) or (f.is_file() and any(map(leaks, contents(f))))]


def tool(machine, name, **arguments):
    app = Hippo()
    offered = {each.name: each for each in app.plugins.call(hippo_tools)}
    return offered[name].run(ToolCall(app, arguments, machine.project, "codex", "s"))


def test_planted_secrets_are_nowhere_after_a_sleep(home):
    home.git("init", "-q")
    results = [
        tool(home, "remember", text=f"My passport is {PASSPORT}", secret=True, confidence=0.9),
        home.hippo("remember", "--about", "Savings", "--fact", f"iban={IBAN}").stdout,
    ]
    assert {file.name for file in leaking_files(home)} == {file.name for file in inbox(home)}
    assert {file.stat().st_mode & 0o777 for file in inbox(home)} == {0o600}
    home.git("add", "-A")
    home.git("commit", "-qm", "Before the sleep")
    # Nobody marks this one, so it is a memory until the model flags it.
    home.hippo("remember", f"The locker opens with {PHRASE}", "--tag", PHRASE)
    home.hippo("remember", "--global", "Passport xk 447 1903 is in the drawer")
    home.transcript("s1").human(f"Note my passport {PASSPORT} and account {IBAN}, and {PHRASE}")
    home.hippo("ingest")
    assert "s1" in home.hippo("recall", "passport account").stdout
    model = home.script_model(
        CONFIRM,
        mentions("My passport", {"name": "Passport xk 4471 903", "aliases": [PASSPORT, "papers"]}),
        claims(
            "My passport",
            ("passport-xk-4471-903", "number", "xk-4471-903", False),
            ("passport-xk-4471-903", f"cover {PASSPORT}", "red, reads X K 4471903", False),
        ),
        mentions("locker", {"name": "Locker", "aliases": [PHRASE.upper()], "domains": [PHRASE]}),
        claims("locker", ("locker", "phrase", PHRASE, True)),
        summary(f"Holds xK44 71903, plum otter quartz and {IBAN.replace(' ', '').lower()}."),
    )
    identity = home.home / ".config/hippocampus/age-identity.txt"
    away = identity.rename(home.root / "identity")
    night = home.hippo("sleep")
    away.rename(identity)
    assert "3 filed" in night.stdout
    home.hippo("ingest", "--full")
    home.git("add", "-A")
    home.git("commit", "-qm", "After the sleep")

    results += [night.stdout, night.stderr, home.hippo("recall", "passport locker").stdout]
    results += [tool(home, "get", entity=name) for name in ("papers", "savings", "locker")]
    results += [tool(home, "ask_canon", question="passport number")]
    assert not leaks("\n".join(results))
    assert not leaking_files(home)
    objects = home.run("sh", "-c", "git cat-file --batch-all-objects --batch > ../objects")
    assert objects.returncode == 0 and not leaks((home.root / "objects").read_bytes())
    summaries, reviews = sent(model, "Task: summary"), sent(model, CONFIRM["when"])
    assert len(summaries) == 2 and all("(secret-bearing episode)" in each for each in summaries)
    assert len(reviews) == 4 and not leaks("\n".join(summaries + reviews))
    assert "My passport is [redacted]" in chronicle(home)
    for entity, value in (("passport", PASSPORT), ("savings", IBAN), ("locker", PHRASE)):
        assert value in home.hippo("secrets", "show", entity).stdout


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ([mentions("")], "withheld"),
        ([mentions("", {"name": "Db"}), claims("", ("db", "pin", "other77", True))], "lacks"),
        ([{"exit": 1, "stderr": "cannot read Tr0ub4dor&3xyz"}], "no answer"),
        ([{"reply": "Sure! Tr0ub4dor&3xyz"}], "unusable"),
    ],
)
def test_a_secret_that_cannot_be_sealed_stays_in_its_file(home, rules, cause):
    home.script_model(CONFIRM, *rules)
    assert "as a secret" in home.hippo("remember", "The db password is Tr0ub4dor&3xyz").stdout
    result = home.hippo("sleep", code=2)
    assert cause in result.stdout and "Tr0ub4dor" not in result.stdout + result.stderr
    files = [*home.project.rglob("*"), *home.hippo_home.rglob("*")]
    [waiting] = inbox(home)
    assert {f.name for f in files if f.is_file() and b"Tr0ub4dor" in f.read_bytes()} == {
        waiting.name
    }


def test_a_password_is_sealed_as_soon_as_a_person_approves(home):
    home.script_model(
        mentions("", {"name": "Db"}), claims("", ("db", "password", "Tr0ub4dor&3xyz", True))
    )
    home.hippo("config", "set", "reviewers", '["human"]')
    home.hippo("remember", "--secret", "The db password is Tr0ub4dor&3xyz, backup code AB12CD34")
    assert slept(home)["held"] == 1
    assert not (home.project / "notes/items").exists()
    (held,) = (home.project / ".hippo/local/held").iterdir()
    home.hippo("review", "--approve", held.stem)
    assert "Tr0ub4dor&3xyz" in home.hippo("secrets", "show", "db").stdout
    assert slept(home)["filed"] == 1
    assert "backup code [redacted]" in chronicle(home)
    [id] = re.findall(r"\^(ep-\w+)", chronicle(home))
    assert "backup code AB12CD34" in home.hippo("secrets", "show", id).stdout


def test_a_sealed_value_leaves_waiting_episodes_other_vaults_and_the_cache_of_names(home):
    (other := home.root / "other").mkdir()
    home.hippo("init", cwd=other), home.hippo("facts", "init", cwd=other)
    home.hippo("remember", f"Bring {PASSPORT} along", cwd=other)
    home.write("notes/items/passport.md", f"---\naliases: [{PASSPORT}]\n---\n")
    slept(home)
    assert leaks(home.read(".hippo/local/roster.json"))
    home.hippo("secrets", "set", "passport", "number", stdin=PASSPORT)
    assert not [file for file in leaking_files(home) if "local" in file.parts]
    [waiting] = (other / "notes/inbox").rglob("*.md")
    assert "Bring [redacted] along" in waiting.read_text()

    home.hippo("remember", f"Savings is still {IBAN[5:]}")
    home.hippo("remember", "--about", "Savings", "--fact", f"iban={IBAN[5:]}")
    assert slept(home, "--offline")["waiting"] == 1
    assert "still [redacted]" in inbox(home)[0].read_text()
    stated = claims("", ("savings", "iban", "[redacted]", True))
    home.script_model(CONFIRM, mentions("", {"name": "Savings"}), stated, summary("An account."))
    assert slept(home)["filed"] == 1
    assert home.hippo("secrets", "show", "savings", "iban").stdout == f"{IBAN[5:]}\n"


def test_erasing_spoils_no_episode_that_waits_for_review(home):
    home.script_model(
        mentions("", {"name": "Locker"}),
        claims("opens", ("locker", "phrase", PHRASE, True)),
        claims("", ("locker", "colour", "green", False)),
        summary("A locker."),
    )
    home.hippo("config", "set", "reviewers", '["human"]')
    for text in (f"The locker opens with {PHRASE}", f"The green locker has {PHRASE} on it"):
        home.hippo("remember", text)
        assert slept(home)["held"] == 1
        [held] = (home.project / ".hippo/local/held").iterdir()
        home.hippo("secrets", "set", "shed", "phrase", stdin=PHRASE)
        home.hippo("review", "--approve", held.stem)
        assert slept(home)["filed"] == 1
    assert home.hippo("secrets", "show", "locker", "phrase").stdout == f"{PHRASE}\n"


class Crash(BaseException):
    pass


def test_a_crash_at_any_write_loses_and_doubles_nothing(home, monkeypatch):
    home.hippo("remember", "--about", "Passport", "--fact", f"number={PASSPORT}", "--fact", "a=b")
    start = shutil.copytree(home.project, home.root / "start")

    def sleep():
        app = Hippo()
        return curate(app, require_vault(app.require_workspace()), None)

    store = type(Hippo().require_workspace().store)
    for step in itertools.count():
        for part in ("notes", ".hippo"):
            shutil.rmtree(home.project / part)
            shutil.copytree(start / part, home.project / part)
        steps = itertools.count()

        def dying(real, steps=steps, step=step):
            def method(*args):
                if next(steps) == step:
                    raise Crash
                real(*args)

            return method

        with monkeypatch.context() as patch, suppress(Crash):
            patch.setattr(store, "write", dying(store.write))
            patch.setattr(store, "delete", dying(store.delete))
            sleep()
            break
        assert [each.status for each in sleep()] in (["filed"], []), step
        assert chronicle(home).count("[!episode]") == 1 and not leaking_files(home)
        assert [file.name for file in (home.project / "notes/items").iterdir()] == ["passport.md"]
        assert (home.project / "notes/secrets/passport/number.age").exists()
    assert step > 10
