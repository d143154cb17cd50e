"""A pack to add, edit and break."""

import shutil

from support.machine import REPOSITORY

PACK_REVIEW = "<<<UNTRUSTED pack>>>"
APPROVES = {"when": PACK_REVIEW, "reply": {"verdict": "confirm", "notes": "stub"}}
INSTALLED = ".hippo/packs/decision-log"
PROMPT = "prompts/decision-log.md"
PASS = "passes/decision-log.toml"


def copy_source(machine, name="decision-log"):
    return shutil.copytree(REPOSITORY / "packs" / name, machine.project / "packs" / name)


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


def extend(file, line):
    file.write_text(f"{file.read_text()}{line}\n")


def lines(result):
    return result.stdout.splitlines()
