"""Builds distributions and installs them into fresh environments."""

import os
import shutil
import subprocess
import sys

from support.machine import BIN, REPOSITORY, Machine

# Installing needs the real package index's settings; what is installed never sees them.
INSTALLER_ENVIRONMENT = dict(os.environ)


def uv(*arguments):
    done = subprocess.run(
        [BIN / "uv", *arguments], env=INSTALLER_ENVIRONMENT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def installed(folder, *requirements, name="First Last"):
    """A scratch machine with a new environment that holds only the requirements."""
    venv = folder / name
    uv("venv", "--python", sys.executable, venv)
    uv("pip", "install", "--python", venv, "-c", REPOSITORY / "constraints.txt", *requirements)
    return Machine(folder, venv / "bin")


def copy_checkout(machine):
    """A copy of the checkout as git would share it."""
    copy = machine.root / "source"
    listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = machine.git("-c", "safe.directory=*", *listing, cwd=REPOSITORY).stdout.split("\0")
    for name in names:
        if name and os.path.lexists(REPOSITORY / name):
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPOSITORY / name, copy / name, follow_symlinks=False)
    return copy
