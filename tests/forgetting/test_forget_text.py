"""`hippo forget --text` erases one string everywhere, and for good."""

import json
import os
import pty
import subprocess
import zipfile

import pytest

from support import dreaming
from support.dreaming import PAYMENTS, append, cite, proposes, script, work
from support.remembering import remember
from support.traces import WORD, traces

PASTED = f"{WORD}-77!"


def forget(machine, text=f"{PASTED}\n", **options):
    return machine.hippo("forget", "--text", stdin=text, **options)


def test_it_goes_from_everything_but_the_notes_which_are_named(shop):
    shop.hippo("secrets", "keygen")
    work(shop, said=f"Retries are 5 attempts. Try {PASTED} there.").agent(f"{PASTED} worked.")
    remember(shop, f"The door likes {PASTED.lower()} best", "--tag", PASTED)
    remember(shop, f"Doors take {PASTED}", "--global")
    shop.hippo(
        "remember", "--secret", "--about", "Door", "--fact", f"a={PASTED}", "--fact", "b=Xk447"
    )
    lines = (append(f"Doors take {PASTED} as a rule."), append(evidence=cite(quote=PASTED)))
    script(shop, proposes("verify", *lines))
    dreaming.configure(shop, share_evidence=True, share_handoffs=True)
    assert dreaming.statuses(dreaming.dream(shop)) == ["applied", "applied"]
    shop.hippo("log")

    done = forget(shop)
    assert traces(shop) == [f"shop/{PAYMENTS}"]
    assert f"{PAYMENTS}:7 still has the text" in done.stderr
    assert "1 session" in done.stdout and WORD not in done.stdout + done.stderr
    shop.hippo("check")
    shop.hippo("revert", shop.records("receipts")[1]["id"])
    assert "Refunds" not in shop.read(PAYMENTS)
    shop.hippo("sleep", "--offline")
    assert "Xk447" in shop.hippo("secrets", "show", "door", "b").stdout


def test_a_held_change_that_has_it_is_withdrawn(shop):
    work(shop, said=f"Retries are 5 attempts. Try {PASTED} there.")
    script(shop, proposes("verify", append(evidence=cite(quote=PASTED))))
    dreaming.configure(shop, reviewers=["human"])
    dreaming.dream(shop)
    forget(shop)
    assert traces(shop) == shop.records("proposals") == []


@pytest.mark.parametrize(
    ("text", "spelled"),
    [
        ("Zo\u00eb\u2019s-K\u00f6ln-77", "zoe\u0308\u2019s-ko\u0308ln-77"),
        ('p@ss"w\\rd-Zk', "p%40ss%22w%5Crd-Zk"),
        ("first-Zk-line\r\nsecond-Zk-line", "first-Zk-line\\nsecond-Zk-line"),
        ("Tr0ub@dor!Zk's&co", "Tr0ub%40dor!Zk&#39;s\\u0026co"),
        ("Zk lives at\n12 Walnut Road", "Zk lives at\n     2\t12 Walnut Road"),
        ("Zk at ana@example.com owes 4000", "Zk at ana@example.com owes 4000"),
        ("4417 1234 5678", "4417-1234-5678"),
        ("10.0.3.17", "10.0.3.17"),
        ("!#%&*+?", "!#%&*+?"),
    ],
)
def test_neither_a_later_session_nor_a_restore_brings_it_back(shop, text, spelled):
    said = f"Open with {spelled} please"
    shop.transcript("s1").human(said)
    remember(shop, said)
    shop.hippo("ingest")
    shop.hippo("backup", shop.root / "backup.zip")
    forget(shop, f"\ufeff{text}\r\n")
    shop.hippo("restore", shop.root / "backup.zip", "--replace")
    shop.transcript("s2", start="2026-03-14T10:00:00Z").human(said)
    event = {"session_id": "s2", "cwd": str(shop.project), "tool_name": "Bash"}
    event |= {"tool_input": {"command": "make"}, "error": f"ValueError: {said}"}
    shop.hippo("hook", "tool-failure", "--agent", "claude-code", stdin=json.dumps(event))
    shop.hippo("ingest", "--full")
    assert [row["task"] for row in shop.json("sessions")] == ["Open with [redacted] please"] * 2
    assert traces(shop, spelled) == []


def test_the_prompt_shows_nothing(shop):
    remember(shop, f"The door likes {PASTED}")
    outer, inner = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), inner)
    command = [shop.program, "forget", "--text"]
    with subprocess.Popen(command, env=shop.env, start_new_session=True, **streams) as running:
        shown = b""
        while b"Text to erase:" not in shown:
            shown += os.read(outer, 1000)
        os.write(outer, f"{PASTED}\n".encode())
    shown += os.read(outer, 10_000)
    os.close(outer), os.close(inner)
    assert running.returncode == 0 and WORD.encode() not in shown
    assert traces(shop) == []


@pytest.mark.parametrize("text", ["", " a \n", "x" * 4001, "x" * 100_000], ids=len)
def test_a_text_too_short_or_too_long_erases_nothing(shop, text):
    forget(shop, text, code=1)
    assert not (shop.hippo_home / "erased").exists()


def test_a_text_given_as_an_argument_is_refused_and_not_repeated(shop):
    for words in ([PASTED], ["my", PASTED]):
        assert WORD not in shop.hippo("forget", "--text", *words, code=None).stderr
    assert not (shop.hippo_home / "erased").exists()


def test_a_sealed_value_stays_out_of_later_sessions_and_of_a_restore(shop):
    shop.hippo("secrets", "keygen")
    shop.transcript("s1").human(f"Open with {PASTED} please")
    shop.hippo("ingest")
    shop.hippo("backup", shop.root / "before.zip")
    shop.hippo("secrets", "set", "door", "code", stdin=PASTED)
    shop.hippo("restore", shop.root / "before.zip", "--replace")
    shop.transcript("s2", start="2026-03-14T10:00:00Z").human(f"Try {PASTED} again")
    shop.hippo("ingest")
    assert traces(shop) == []
    shop.hippo("backup", shop.root / "after.zip")
    with zipfile.ZipFile(shop.root / "after.zip") as backup:
        assert not [name for name in backup.namelist() if name.startswith("home/sealed")]


def test_a_number_leaves_others_with_the_same_digits_alone(shop):
    others = "Ports 12, 34, 56 of version 1.23.456, since 1712345678"
    remember(shop, f"{others}; the code is 123456")
    forget(shop, "123456")
    assert shop.json("memories")[0]["text"] == f"{others}; the code is [redacted]"


def test_nothing_that_is_stated_later_stores_it(shop):
    shop.hippo("facts", "init")
    forget(shop)
    said = f"The door of the depot opens with {PASTED}"
    end = ("session", "end", "--session", "s1", "--note", PAYMENTS, "--handoff", "-")
    shop.hippo(*end, stdin=said)
    remember(shop, said)
    shop.hippo("import", shop.write("CLAUDE.md", f"- {said} on Mondays.\n"))
    assert len(shop.json("memories")) == 2
    assert traces(shop) == ["shop/CLAUDE.md"]
