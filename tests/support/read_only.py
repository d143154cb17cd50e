"""Runs hippo where it may not write, whoever runs the tests."""

import os
import sys
from contextlib import contextmanager

# File modes bind root only without CAP_DAC_OVERRIDE (1). prctl 24 drops it from the next program.
_UNPRIVILEGED = """
import ctypes, os, sys
assert ctypes.CDLL(None).prctl(24, 1, 0, 0, 0) == 0, "cannot give up root's privileges"
os.execv(sys.argv[1], sys.argv[1:])
"""
BOUND_BY_MODES = [sys.executable, "-ISc", _UNPRIVILEGED] if os.geteuid() == 0 else []


@contextmanager
def read_only(machine, *folders):
    """Gives a function like `machine.hippo` that cannot write in these, or in home and project."""
    tops = folders or (machine.home, machine.project)
    paths = [path for top in tops for path in (top, *top.rglob("*"))]
    modes = {path: path.stat().st_mode for path in paths}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        yield lambda *args, **how: machine.run(*BOUND_BY_MODES, machine.program, *args, **how)
    finally:
        for path, mode in modes.items():
            path.chmod(mode)
