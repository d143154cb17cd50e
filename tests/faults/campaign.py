"""Interrupts operations at their write steps, and prints one JSON line for each fault.

It is a program of its own because forking is safe only in a process without threads.
"""

import argparse
import json
import os
import random
import shutil
from functools import partial
from pathlib import Path

from faults import injection, invariants
from faults.forking import ForkingMachine, warm_up
from faults.scenarios import NEW_SECRET, OLD_SECRET, SCENARIOS, prepare

FAULTS = ("kill", "full", "moment")
_PAGE, _SMALL_DISK = 4096, 64 << 20


class Trial:
    """A prepared machine, and what one undisturbed run makes of it."""

    def __init__(self, folder, name):
        self.machine = ForkingMachine(folder / name)
        self.machine.env["TMPDIR"] = str(self.machine.root)
        self._operation = prepare(self.machine, name)
        self._copy = folder / f"{name}-prepared"
        for part in ("home", "shop"):
            shutil.copytree(self.machine.root / part, self._copy / part)
        self._before = invariants.notes(self.machine)
        told = self._run(code=0, watch=self._record).told
        self.steps = [kind for kind, _ in told]
        self._end = self._end_state()
        assert not self._end["plain text"] and not self._end["index trouble"], self._end
        # An operation may change one note several times.
        self._versions = [self._before, *(notes for _, notes in told if notes), self._end["notes"]]

    def _record(self, tell):
        def step(kind, _):
            tell((kind, kind == "os.rename" and invariants.notes(self.machine)))

        injection.at_each_step(step)

    def strike(self, fault, number):
        self._restore()
        result = self._run(watch=partial(injection.strike, fault, number))
        return {"at": "".join(result.told), "problems": list(self._problems(result))}

    def squeeze(self, pages):
        """Run with so many pages left on a small file system that holds nothing else."""
        self._restore()
        disk, filler = os.statvfs(self._copy), self._copy / "filler"
        assert disk.f_blocks * disk.f_frsize <= _SMALL_DISK
        filler.write_bytes(bytes(disk.f_bavail * disk.f_frsize - pages * _PAGE))
        result = self._run()
        filler.unlink()
        at = f"{pages} pages left" if result.returncode else ""
        return {"at": at, "problems": list(self._problems(result))}

    def _problems(self, result):
        machine = self.machine
        if result.returncode != -9:
            yield from _unclear(result)
        found = invariants.notes(machine)
        for path in {*found, *self._before} - {*invariants.RENDERED}:
            if all(found.get(path) != version.get(path) for version in self._versions):
                yield f"{path} is neither old nor new: {found.get(path)}"
        for path in invariants.without_receipt(machine, self._before):
            yield f"{path} changed without a receipt"
        if self._operation.secrets:
            kept = machine.call(invariants.kept_secrets)
            yield from (f"lost {value}" for value in self._operation.secrets if value not in kept)
        again, done = self._run(), self._operation.done
        if again.returncode and not (done and done in again.stderr):
            yield f"the next run failed: {again.stdout}{again.stderr}"
        for part, state in self._end_state().items():
            if state != self._end[part]:
                yield f"{part}: {_difference(state, self._end[part])}"

    def _run(self, code=None, watch=None):
        operation = self._operation
        return self.machine.hippo(
            *operation.arguments, stdin=operation.stdin, code=code, watch=watch
        )

    def _end_state(self):
        secrets, copied = (OLD_SECRET, NEW_SECRET), self._operation.copied
        return self.machine.call(partial(invariants.end_state, secrets=secrets, copied=copied))

    def _restore(self):
        for part in ("home", "shop"):
            shutil.rmtree(self.machine.root / part)
            shutil.copytree(self._copy / part, self.machine.root / part)


def _unclear(result):
    errors = [line for line in result.stderr.splitlines() if not line.startswith("hippo: warning")]
    # Exit code 2 is for a run that went on, and whose report names the items that failed.
    reported = result.returncode == 2 and "failed" in result.stdout
    if result.returncode and not reported and (len(errors) != 1 or "unexpected" in errors[0]):
        yield f"exit code {result.returncode} without a one-line error: {result.stderr}"


def _difference(found, wanted):
    if isinstance(found, dict):
        paths = [path for path in {*found, *wanted} if found.get(path) != wanted.get(path)]
        found, wanted = ({path: side.get(path) for path in paths} for side in (found, wanted))
    return f"{found}, not {wanted}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("operations", nargs="*", default=list(SCENARIOS))
    parser.add_argument("--sample", type=int, help="faults for each operation; default: all")
    parser.add_argument("--tmpfs", action="store_true", help="really fill the folder's disk")
    options = parser.parse_args()
    warm_up()
    for name in options.operations:
        trial = Trial(options.folder, name)
        if options.tmpfs:
            cases = [("tmpfs", pages) for pages in range(24)]
        else:
            cases = [
                (fault, number)
                for number, kind in enumerate(trial.steps)
                for fault in FAULTS
                if fault == "kill" or kind not in injection.NEED_NO_ROOM
            ]
        random.Random(name).shuffle(cases)
        for fault, number in cases[: options.sample]:
            outcome = trial.squeeze(number) if options.tmpfs else trial.strike(fault, number)
            row = {"operation": name, "fault": fault, "step": number}
            print(json.dumps(row | outcome), flush=True)


if __name__ == "__main__":
    main()
