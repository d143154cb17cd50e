"""Kills and full disks at write steps: a few of them, or in `make soak` thousands."""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from faults.scenarios import SCENARIOS
from support.machine import REPOSITORY

# Read on import, because each test clears the environment.
_SOAK_FAULTS = os.environ.get("HIPPO_SOAK_FAULTS", "150")
UNSHARE, MOUNT = shutil.which("unshare"), shutil.which("mount")


def campaign(machine, *arguments, within=()):
    """The faults that struck, once none has left a problem."""
    result = subprocess.run(
        [*within, sys.executable, "-P", "-m", "faults.campaign", machine.project, *arguments],
        env=machine.env | {"PYTHONPATH": str(REPOSITORY / "tests")},
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode == 0, result.stderr
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert not (bad := [row for row in rows if row["problems"]]), "\n".join(map(str, bad))
    struck = Counter((row["operation"], row["fault"]) for row in rows if row["at"])
    for (operation, fault), count in sorted(struck.items()):
        print(f"{count:5} {operation} {fault}")
    return struck


def every_operation(machine, *arguments, within=()):
    """One to a core."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        each = pool.map(lambda name: campaign(machine, name, *arguments, within=within), SCENARIOS)
        return sum(each, Counter())


def test_no_kill_or_full_disk_loses_anything(machine, soak):
    if soak:
        struck = every_operation(machine, "--sample", _SOAK_FAULTS)
    else:
        struck = campaign(machine, "--sample", "3")
    print(f"{struck.total():5} faults in all")
    assert struck.total() >= (1000 if soak else 25)
    assert {operation for operation, _ in struck} == set(SCENARIOS)
    assert {fault for _, fault in struck} == {"kill", "full", "moment"}


def test_a_disk_that_is_really_full_loses_nothing(machine, soak):
    mounting = f'{MOUNT} -t tmpfs -o size=16m tmpfs "$0" && exec "$@"'
    within = (UNSHARE, "-rm", "sh", "-c", mounting, machine.project)
    if not UNSHARE or machine.run(*within, "env", code=None).returncode:
        pytest.skip("this system allows no private tmpfs")
    if soak:
        assert every_operation(machine, "--tmpfs", "--sample", "12", within=within)
    else:
        assert campaign(machine, "ingest", "revert", "--tmpfs", "--sample", "2", within=within)
