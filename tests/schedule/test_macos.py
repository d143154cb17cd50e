"""launchd's late `bootout`, and the folders that macOS keeps from a job."""

import os
import sys

import pytest

from hippo_core import clock
from hippo_core.errors import HippoError
from hippo_schedule.records import Job
from hippo_schedule.schedulers.launchd import Launchd
from support.schedulers import schedule, stand_in

INSTALL = ("schedule", "install", "--scheduler", "launchd", "--no-dream")
# Counts the tries, and refuses the first three.
STILL_IN_USE = """\
if [ $1 = bootstrap ]; then
  read -r tries < "$0.tries"; echo "x$tries" > "$0.tries"
  [ "$tries" = xxx ] || exit 5
fi"""


@pytest.mark.parametrize("bootout", [0, 3, 36])
def test_a_job_is_replaced_though_the_old_one_is_slow_to_go(machine, bootout):
    stand_in(machine, "launchctl")
    machine.hippo(*INSTALL)
    leaving = f'[ $1 = bootout ] && : > "$0.on" && exit {bootout}'
    stand_in(machine, "launchctl", f"{leaving}\n{STILL_IN_USE}").with_suffix(".tries").touch()
    machine.hippo("config", "set", "ingest_interval_minutes", "20")
    machine.hippo(*INSTALL)
    assert "launchd, every 20 min" in machine.hippo("schedule", "status").stdout


@pytest.mark.parametrize(("code", "waited"), [(5, 30), (125, 0)])
def test_a_refusal_that_lasts_is_reported(machine, monkeypatch, code, waited):
    waits = []
    monkeypatch.setattr("hippo_schedule.schedulers.launchd.sleep", waits.append)
    stand_in(machine, "launchctl", f'[ $1 = bootstrap ] && echo "No domain" >&2 && exit {code}')
    with pytest.raises(HippoError, match=r"bootstrap.*No domain"):
        Launchd(machine.hippo_home).install(Job("launchd", ["hippo"], 10, False, {}, clock.now()))
    assert sum(waits) == waited


def test_a_guarded_workspace_is_warned_of_until_a_step_has_worked_there(machine):
    stand_in(machine, "launchctl")
    folder, beside = machine.home / "Documents/shop", machine.home / "Documents-old"
    for root in (beside, folder):
        assert "macOS" not in machine.hippo(*INSTALL).stderr
        root.mkdir(parents=True)
        machine.hippo("init", cwd=root)
    warning = machine.hippo(*INSTALL).stderr
    assert f"out of {folder}, or" in warning
    assert f"add {os.path.realpath(sys.executable)} to Full Disk Access" in warning
    [status] = machine.json("schedule", "status")
    assert (status["status"], status["detail"] in warning) == ("warn", True)
    machine.hippo("schedule", "run")
    assert machine.json("schedule", "status")[0]["status"] == "ok"


def test_hippos_own_folder_counts_too_wherever_a_link_leads(machine):
    (machine.home / "Desktop/data").mkdir(parents=True, mode=0o700)
    machine.hippo_home.symlink_to("Desktop/data")
    stand_in(machine, "launchctl")
    assert "Desktop/data" in machine.hippo(*INSTALL).stderr
    schedule(machine)
    assert ("/usr/sbin/cron" in machine.hippo("schedule", "status").stdout) == (
        sys.platform == "darwin"
    )
