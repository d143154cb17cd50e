"""Secrets that only the turn before names."""

import pytest

from support.stored_bytes import everything_in

VALUE = "Wd81pRk5Hs2qN"
HIDDEN = "[redacted:password]"


def texts(machine, session="s1"):
    return [turn["text"] for turn in machine.json("show", "session", session)]


def test_the_output_of_a_command_that_prints_a_secret_goes(machine):
    cases = [
        ("echo $DB_PASSWORD", "§\n", "swordfish"),
        ('cd app && echo "${DB_PASSWORD}"', "§", "correct horse battery 9"),
        ("docker exec db printenv DB_PASSWORD", "§\r\n", "93817264"),
        ("cat secrets/db_password.txt", "\ufeff§", "plum-otter-barren"),
        ("echo $DB_USER; echo $DB_PASSWORD", "app_user\n§", "hunter00x"),
        ('echo "$DB_USER $DB_PASSWORD"', "app §", "Sommer2024!"),
        ("kubectl get secret db -o jsonpath='{.data.password}' | base64 -d", "§", "Pa(ss)w0rd9"),
        ("grep DB_PASSWORD .env | cut -d= -f2", "§", VALUE),
    ]
    log = machine.transcript("s1")
    for command, output, value in cases:
        log.tool("Bash", {"command": command}, output.replace("§", value))
    log.read("secrets/db_password.txt", "     1\tTr0ub4dor&3\n")
    machine.hippo("ingest")
    expected = [output.replace("§", HIDDEN).strip() for _, output, _ in cases] + [f"1\t{HIDDEN}"]
    assert [text.strip() for text in texts(machine)[1::2]] == expected


def test_other_output_stays(machine):
    cases = [
        ("echo $PWD", "marigold"),
        ("pwd", "/srv/shop+2024/app"),
        ("grep API_KEY .env | sed s/=.*//; grep MODEL .env", "API_KEY\nMODEL=large-5.3-fast"),
        ("echo $DB_PASSWORD | wc -c", "13"),
        ("printenv DB_PASSWORD || echo unset", "unset"),
        ("cat secrets/db_password.txt", "cat: secrets/db_password.txt: No such file or directory"),
        ("echo $DB_PASSWORD | docker login --password-stdin", "Login Succeeded"),
        ("cat src/password.py", "marigold"),
        ("git log -1 --format=%h -- password.txt", "9f86d08"),
    ]
    log = machine.transcript("s1")
    for command, output in cases:
        log.tool("Bash", {"command": command}, output)
    machine.hippo("ingest")
    assert texts(machine)[1::2] == [output for _, output in cases]


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("What is the password for the staging database?", "§"),
        ("I can't log in. Please paste the admin password.", "sure, it's `§`"),
        ("Wie lautet das Passwort?", "§"),
    ],
)
def test_a_reply_goes_with_its_repeats_though_an_ingest_came_between(machine, question, reply):
    log = machine.transcript("s1").human("Deploy").agent(question)
    machine.hippo("ingest")
    log.human(reply.replace("§", VALUE))
    machine.hippo("ingest")
    log.agent(f"{VALUE} works.")
    machine.hippo("ingest")
    assert texts(machine)[2:] == [reply.replace("§", HIDDEN), f"{HIDDEN} works."]
    assert VALUE.lower().encode() not in everything_in(machine.hippo_home).lower()


def test_other_replies_stay(machine):
    cases = [
        ("What is the password?", "continue"),
        ("What is the password?", "It is in the vault, see docs/setup2.md"),
        ("Which branch?", "hotfix2024"),
        ("Which password library should I use?", "passlib"),
    ]
    log = machine.transcript("s1")
    for question, reply in cases:
        log.agent("I need the password.").agent(question).human(reply)
    machine.hippo("ingest")
    assert texts(machine)[2::3] == [reply for _, reply in cases]


def test_what_a_browser_types_into_a_password_field_goes(machine):
    typed = {"element": "Password textbox", "ref": "e5", "text": VALUE}
    machine.transcript("s1").tool("mcp__playwright__browser_type", typed, f"Typed {VALUE}")
    machine.hippo("ingest")
    assert texts(machine)[1] == f"Typed {HIDDEN}"
