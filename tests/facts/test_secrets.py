import os
import pty
import shutil
import subprocess

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from hippo_core.app import Hippo
from hippo_core.scrubber import Scrubber
from hippo_facts.secrecy import is_secret
from hippo_facts.vault import require_vault

# Read now: the `machine` fixture clears the environment.
AGE, AGE_KEYGEN = shutil.which("age"), shutil.which("age-keygen")
REQUIRED = os.environ.get("HIPPO_REQUIRE_AGENTS") == "1"
IDENTITY = ".config/hippocampus/age-identity.txt"
CONFIG, NUMBER = "notes/_hippo/config.yaml", "notes/secrets/passport/number.age"


@pytest.fixture
def keyed(shop):
    shop.hippo("secrets", "keygen")
    return shop


def put(machine, field, value, **options):
    return machine.hippo("secrets", "set", "passport", field, stdin=value, **options)


def show(machine, *args, **options):
    return machine.hippo("secrets", "show", "passport", *args, **options)


def findings(machine, **options):
    rows = machine.json("doctor", code=None, **options)
    return " ".join(r["detail"] for r in rows if r["check"] == "secrets" and r["status"] != "ok")


@given(
    st.text("ABCXYZ0123456789", min_size=6, max_size=30),
    st.sampled_from(["", " ", "-", " - ", "_", ".", "\n   ", "\\n", "%20", "\u2011"]),
    st.sampled_from([str.lower, str.upper]),
)
def test_a_value_is_found_however_it_is_spaced(value, gap, case):
    assume(gap != "." or not value.isdigit())  # That is a version or an address.
    assert Scrubber([value]).scrub(f"it is {gap.join(case(value))}, ok") == "it is [redacted], ok"


@pytest.mark.parametrize(
    ("values", "text", "left"),
    [
        (["Crème Brûlée 9!"], "creme-brulee-9.md", "[redacted].md"),
        (["#hunter2!"], "use #hunter2! now", "use [redacted] now"),
        (["123"], "123 of 91234", "[redacted] of 91234"),
        (["123456", "99123456"], "99123456", "[redacted]"),
        (["redacted", "", "a"], "a [redacted]", "a [redacted]"),
    ],
)
def test_scrubbing_takes_the_value_and_no_more(values, text, left):
    assert Scrubber(values).scrub(text) == left


def test_the_four_rules(keyed):
    put(keyed, "pin", "884422")
    vault = require_vault(Hippo().require_workspace())
    rule = lambda *args, **how: is_secret(vault, vault.find("passport"), *args, **how)  # noqa: E731
    assert rule("Card number", "x") and rule("pin", "x") and rule("city", "x", flagged=True)
    assert rule("case", "AB 12-3", marked=True)
    assert not (rule("case", "AB1234") or rule("city", "Lisbon", marked=True))
    assert not rule("case", "AB123", marked=True)


@pytest.mark.parametrize(
    "config",
    [
        "\ufeff# mine\r\nsecrets:\r\n  recipient: null  # later\r\nhuman: me",
        "# mine\n---\nhuman: me  # later\n",
        "# mine\n# later\n",
    ],
)
def test_keygen_keeps_comments_and_never_overwrites(shop, config):
    shop.write(CONFIG, config)
    assert "no identity" in shop.hippo("secrets", "keygen", "--reuse", code=1).stderr
    assert "secrets keygen" in put(shop, "number", "X1234567", code=1).stderr
    public = shop.hippo("secrets", "keygen").stdout.split("sealed for ")[1].split()[0]
    file = shop.home / IDENTITY
    key, written = file.read_text(), shop.read(CONFIG)
    assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    assert public in written and "# later" in written and written.startswith(config[:7])
    assert "--reuse" in shop.hippo("secrets", "keygen", code=1).stderr
    shop.write(CONFIG, config)
    shop.hippo("secrets", "keygen", "--reuse")
    assert (file.read_text(), shop.read(CONFIG)) == (key, written)


def test_replacing_keeps_the_old_value_and_a_revert_brings_it_back(keyed):
    put(keyed, "number", "007 first\r\n")
    assert "secret://passport/number" in keyed.read("notes/items/passport.md")
    before = {receipt["id"] for receipt in keyed.records("receipts")}
    later = {"HIPPO_NOW": "2026-03-15T12:00:00Z"}
    assert "replaced" in put(keyed, "number", "second ü", env=later).stdout
    assert (show(keyed, "number").stdout, findings(keyed)) == ("second ü\n", "")
    rows = keyed.json("secrets", "show", "passport", "--previous")
    assert [(r["value"], r["previous"]) for r in rows] == [("second ü", None), ("007 first", 1)]
    latest = next(r["id"] for r in keyed.records("receipts") if r["id"] not in before)
    keyed.hippo("revert", latest, env=later)
    assert (show(keyed, "number").stdout, findings(keyed)) == ("007 first\n", "")
    keyed.hippo("sleep", env=later)
    assert "2026-03-14" in keyed.read(NUMBER.replace(".age", ".json"))
    assert "second ü" in show(keyed, "--previous").stdout
    keyed.write(note := "notes/items/passport.md", keyed.read(note).replace("by: cli", "by: ana"))
    assert "does not record" in show(keyed).stderr and "does not record" in findings(keyed)


def test_a_refused_change_puts_the_files_back(keyed):
    put(keyed, "number", "X1234567")
    note = keyed.read(path := "notes/items/passport.md")
    keyed.write(path, note.replace("facts:", "facts: &all").replace("\n---", "\ncopy: *all\n---"))
    for field in ("number", "pin"):
        refused = put(keyed, field, "Y7654321", code=1, env={"HIPPO_NOW": "2026-03-15T12:00:00Z"})
        assert "nothing was sealed" in refused.stderr
    assert show(keyed, "--previous").stdout.count("\n") == 1
    assert (show(keyed).stdout, findings(keyed)) == ("number: X1234567\n", "")


def test_a_value_comes_from_a_hidden_prompt_and_never_an_argument(keyed):
    refused = keyed.hippo("secrets", "set", "passport", "number", "X1234567", code=2)
    assert "X1234567" not in refused.stderr
    assert "1 to 2,000" in put(keyed, "number", "\n", code=1).stderr
    ours, theirs = pty.openpty()
    argv = [keyed.program, "secrets", "set", "passport", "number"]
    ends = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen(argv, start_new_session=True, **ends) as process:
        assert b"Value" in os.read(ours, 1000)
        os.write(ours, b"X1234567\n")
        assert process.wait(60) == 0
    assert b"X1234567" not in os.read(ours, 1000)
    os.close(ours), os.close(theirs)
    [row] = keyed.json("secrets", "show", "passport")
    assert (row["value"], row["by"]) == ("X1234567", "human")


def test_each_failure_is_named_and_other_fields_still_show(keyed):
    for field in ("number", "pin", "code"):
        put(keyed, field, f"{field}-4455")
    keyed.write(NUMBER, keyed.read(NUMBER)[:-60])
    (keyed.project / "notes/secrets/passport/code.age").unlink()
    shown = show(keyed, code=1)
    assert shown.stdout == "pin: pin-4455\n"
    assert "number.age is damaged" in shown.stderr and "code.age is missing" in shown.stderr
    other = {"HIPPO_AGE_IDENTITY_FILE": str(keyed.home / "other.txt")}
    assert "no identity" in show(keyed, code=1, env=other).stderr
    assert not put(keyed, "visa", "V-998877", env=other).stderr, "sealing needs no identity"
    keyed.hippo("secrets", "keygen", env=other | {"HIPPO_HOME": str(keyed.home / "theirs")})
    assert "is not the identity" in show(keyed, "pin", code=1, env=other).stderr
    assert "changed from age1" in put(keyed, "permit", "P-998877", code=1).stderr
    keyed.hippo("remember", "--about", "Passport", "--secret", "--fact", "permit=P-998877")
    assert "secrets trust" in keyed.hippo("sleep", code=2).stdout
    assert not list(keyed.project.rglob("permit*"))
    keyed.hippo("secrets", "trust")
    assert "cannot open" in put(keyed, "permit", "P-998877").stderr


def test_doctor_finds_what_exposes_or_loses_a_secret(shop):
    shop.git("init", "-q")
    shop.hippo("facts", "init")
    assert "no recipient" in findings(shop)
    inside = {"HIPPO_AGE_IDENTITY_FILE": str(shop.project / "key.txt")}
    shop.hippo("secrets", "keygen", env=inside)
    put(shop, "number", "X1234567"), put(shop, "pin", "884422")
    assert findings(shop) == ""
    (shop.project / "key.txt").chmod(0o644)
    (shop.project / NUMBER).unlink()
    shop.write(".gitignore", "secrets/\n")
    shop.git("add", "-f", shop.write("notes/inbox/bot/a.md", "text"))
    found = findings(shop, env=inside)
    for words in ("inside the", "chmod 600", "is missing", "ignores cipher", "tracks the inbox"):
        assert words in found


def test_age_opens_our_files_and_we_open_its(shop):
    if not (AGE and AGE_KEYGEN):
        (pytest.fail if REQUIRED else pytest.skip)("the `age` program is not installed")
    identity = shop.home / IDENTITY
    identity.parent.mkdir(parents=True)
    shop.run(AGE_KEYGEN, "-o", identity)
    shop.hippo("secrets", "keygen", "--reuse")
    put(shop, "number", "Ü 007")
    assert shop.read(NUMBER).startswith("-----BEGIN AGE ENCRYPTED FILE-----")
    assert shop.run(AGE, "-d", "-i", identity, NUMBER).stdout == "Ü 007"
    for form in ([], ["-a"]):
        shop.run(AGE, "-e", *form, "-i", identity, "-o", NUMBER, stdin="theirs")
        assert show(shop, "number").stdout == "theirs\n"
    shop.write(NUMBER, "\ufeff" + shop.read(NUMBER).replace("\n", "\r\n"))
    shown = show(shop, "number")
    assert (shown.stdout, shown.stderr) == ("theirs\n", "")
