"""Identity files with the other kinds of key that `age` takes."""

import os
import shutil
import zipfile

import pytest
from pyrage import x25519

from hippo_core.errors import HippoError
from hippo_facts.keys import parse_recipient, read_identities

# Read now: the `machine` fixture clears the environment.
AGE = shutil.which("age")
REQUIRED = os.environ.get("HIPPO_REQUIRE_AGENTS") == "1"
IDENTITY = ".config/hippocampus/age-identity.txt"
PLAIN = x25519.Identity.generate()
PLUGIN = "AGE-PLUGIN-YUBIKEY-1QQQQQQQQQQQQQQQQZW43EM"
POST_QUANTUM = f"# public key: age1pq1{'q' * 1950}\nAGE-SECRET-KEY-PQ-1{'Q' * 58}"


def test_hippo_and_age_both_open_a_secret_with_the_key_beside_a_plugins(shop):
    if not AGE:
        (pytest.fail if REQUIRED else pytest.skip)("the `age` program is not installed")
    file = shop.write(shop.home / IDENTITY, f"{PLAIN}\n\n# A device\n{PLUGIN}\n")
    shop.hippo("secrets", "keygen", "--reuse")
    shop.hippo("secrets", "set", "passport", "number", stdin="007")
    assert shop.run(AGE, "-d", "-i", file, "notes/secrets/passport/number.age").stdout == "007"
    file.write_text(f"{PLUGIN}\n{POST_QUANTUM}\n{PLAIN}\n")
    assert shop.hippo("secrets", "show", "passport", "number").stdout == "007\n"


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (PLUGIN, "cannot use a plugin"),
        (POST_QUANTUM, "post-quantum"),
        ("-----BEGIN AGE ENCRYPTED FILE-----\nYWdl", "passphrase"),
        ("age-encryption.org/v1\n-> scrypt", "passphrase"),
        (f"{PLAIN}\n{PLUGIN}\n{str(PLAIN)[:-1]}", "line 3 of .* backup"),
        ("", "backup"),
    ],
    ids=["plugin", "post-quantum", "armored", "passphrase", "torn", "empty"],
)
def test_an_unusable_file_has_its_cause_named_and_no_key_quoted(machine, text, says):
    machine.write(machine.home / IDENTITY, text)
    with pytest.raises(HippoError, match=says) as caught:
        read_identities()
    assert str(PLAIN)[16:40] not in str(caught.value)


@pytest.mark.parametrize("start", ["age1pq1", "age1yubikey1", "ssh-ed25519 "])
def test_a_recipient_of_another_kind_is_named_as_such(start):
    with pytest.raises(HippoError, match="cannot seal for"):
        parse_recipient(start + "q" * 60)


def test_a_backup_holds_no_identity_of_any_kind(shop):
    identities = [
        POST_QUANTUM,
        f"# A device\r\n{PLUGIN}\r\n",
        f"\ufeff{PLAIN}",
        f"  {str(PLAIN).lower()}",
        f"# {'q' * 5000}\n{PLAIN}",
    ]
    for number, text in enumerate(identities):
        shop.write(shop.hippo_home / f"mine/key-{number}", text)
    shop.write(shop.hippo_home / "mine/howto.md", f"The device is\n{PLUGIN}\n")
    shop.hippo("backup", shop.root / "b.zip")
    with zipfile.ZipFile(shop.root / "b.zip") as bundle:
        assert [name.split("/")[-1] for name in bundle.namelist() if "/mine/" in name] == [
            "howto.md"
        ]


@pytest.mark.parametrize(("start", "code"), [("AGE-PLUGIN-PQ-1", 1), ("AGE-PLUGIN-YUBIKEY-1", 0)])
def test_check_finds_a_plugins_identity_only_if_it_is_the_key_itself(shop, start, code):
    shop.git("init", "-q")
    shop.write("key.txt", f"{start}{'Q' * 58}\n")
    shop.git("add", "key.txt")
    assert ("holds an age identity" in shop.hippo("check", code=code).stdout) == bool(code)
