"""Installs each member with only what it declares, uses it, and runs its tests there.

`make isolation` runs this. Name members to check only those; `--no-tests` leaves their tests out.
"""

import argparse
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

from support.installing import installed, uv
from support.machine import REPOSITORY

MEMBERS = {
    file.parent.name.removeprefix("hippo_"): file.parent
    for pattern in ("hippo_*/pyproject.toml", "plugins/*/pyproject.toml")
    for file in sorted(REPOSITORY.glob(pattern))
}
BASE = ("cli", "local")
# Tests write Claude Code's transcripts, keep notes in git, script the model and review its changes.
DREAMING = ("claude", "dream", "git", "models", "review")
# A member's paths under tests/, and the members beside `recall` that those use as fixtures.
TESTS = {
    "activity": (["activity"], (*DREAMING, "agents")),
    "agent_kit": ([], ()),
    "agents": (["agents"], ("claude", "memory")),
    "catalog": (["catalog"], ("claude", "git")),
    "claude": (["claude"], ("git",)),
    # `setup`, completion and a backup are about what all the others add.
    "cli": (["cli", "compatibility/test_backup.py"], tuple(MEMBERS)),
    "core": (["core", "notes"], DREAMING),
    "dream": (["dream", "team"], (*DREAMING, "catalog", "facts", "packs")),
    "drift": (["drift"], (*DREAMING, "catalog", "mcp", "web")),
    "eval": (["eval"], (*DREAMING, "meaning")),
    "facts": (["facts"], (*DREAMING, "mcp", "meaning")),
    "git": (["git"], ("catalog", "claude", "dream")),
    "local": (["history/test_ingest.py", "history/test_recovery.py"], ("claude", "git")),
    "mcp": (["mcp"], ("claude", "git", "memory")),
    "meaning": (["meaning"], ("claude", "git", "mcp", "memory")),
    "memory": (["memory"], (*DREAMING, "agents", "mcp")),
    "models": (["models"], DREAMING),
    "packs": (["packs"], (*DREAMING, "schedule")),
    "postgres": (["postgres"], DREAMING),
    "recall": (["history/test_recall.py"], ("claude", "git")),
    "review": (["gate"], DREAMING),
    "schedule": (["schedule"], (*DREAMING, "memory")),
    "web": (["web"], (*DREAMING, "activity", "facts", "mcp", "packs")),
}
TEST_LIBRARIES = ("hypothesis", "playwright", "pytest", "pytest-timeout", "trustme")
# Modules that load only beside one of their member's extras.
NEED_AN_EXTRA = [
    "hippo_core.testing.contracts",
    "hippo_memory.proven",
    *(
        f"{folder.name}.pages.{page.stem}"
        for member, folder in MEMBERS.items()
        if member != "web"
        for page in folder.glob("src/*/pages/*.py")
    ),
]

IMPORT_ALL = """
import importlib, pkgutil, sys

def load(name):
    try:
        module = importlib.import_module(name)
    except ModuleNotFoundError:
        if name not in sys.argv[2:]:
            raise
        return
    for child in pkgutil.iter_modules(getattr(module, "__path__", [])):
        if child.name != "__main__":
            load(f"{name}.{child.name}")

load(sys.argv[1])
"""


def project(member):
    return tomllib.loads((MEMBERS[member] / "pyproject.toml").read_text())["project"]


def with_siblings(*members):
    """The folders of these members, and of the members that they depend on."""
    folders = {MEMBERS[member] for member in members}
    for member in members:
        for need in map(Requirement, project(member)["dependencies"]):
            if need.name.startswith("hippo-"):
                folders |= with_siblings(need.name.removeprefix("hippo-").replace("-", "_"))
    return folders


def use(member, machine):
    python = machine.program.with_name("python")
    machine.run(python, "-c", IMPORT_ALL, MEMBERS[member].name, *NEED_AN_EXTRA)
    declared = project(member)
    for command in declared.get("entry-points", {}).get("hippo.commands", ()):
        machine.hippo(command, "--help")
    for script in declared.get("scripts", ()):
        machine.run(machine.program.with_name(script), "--help")
    failed = [plugin for plugin in machine.json("plugins") if plugin["error"]]
    assert not failed, failed
    machine.hippo("doctor")


def run_tests(member, machine):
    own, fixtures = TESTS[member]
    python = machine.program.with_name("python")
    needs = ["--no-sources", *with_siblings(member, *BASE, "recall", *fixtures), *TEST_LIBRARIES]
    uv("pip", "install", "--python", python, "-c", REPOSITORY / "constraints.txt", *needs)
    paths = [REPOSITORY / "tests" / path for path in own]
    options = ["-q", "-p", "no:cacheprovider", "--basetemp", machine.root / "tests"]
    done = subprocess.run([python, "-m", "pytest", *options, *paths], cwd=REPOSITORY)
    assert done.returncode == 0, "its tests failed"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("members", nargs="*", metavar="MEMBER", help=", ".join(MEMBERS))
    parser.add_argument("--no-tests", action="store_true")
    options = parser.parse_args()
    if unknown := set(options.members) - set(MEMBERS):
        parser.error(f"there is no member {min(unknown)}; choose from {', '.join(MEMBERS)}")
    failures = 0
    for member in options.members or MEMBERS:
        with tempfile.TemporaryDirectory(prefix="hippo-isolation-") as folder:
            try:
                members = with_siblings(member, *BASE)
                # Tests' scripts name this interpreter after `#!`, where a space cannot stand.
                machine = installed(Path(folder), "--no-sources", *members, name="venv")
                use(member, machine)
                if TESTS[member][0] and not options.no_tests:
                    run_tests(member, machine)
            except AssertionError as error:
                failures += 1
                print(f"{member}: FAILED\n{error}", flush=True)
            else:
                print(f"{member}: ok", flush=True)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
