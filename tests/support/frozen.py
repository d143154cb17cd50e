"""The homes and workspaces that released versions wrote; `compatibility/freeze.py` makes them."""

import os
import tarfile
from pathlib import Path

from support.machine import REPOSITORY

FROZEN = REPOSITORY / "tests/compatibility/frozen"
ORIGIN = Path("/tmp/hippo-frozen")
IN_GIT = "in-git"
"""The folder of a second machine, whose workspace is a repository with code and documents."""
LESSON = "The staging database resets on Mondays."
SHARED_LESSON = "Pin the compiler before bisecting."
SECRET = "X4471902"
FORGOTTEN = "Plum-Otter-Quartz"


def thaw(machine, file=FROZEN / "1.tar.xz"):
    """Unpack into the machine. Only the settings that name the project's folder are adapted."""
    with tarfile.open(file) as bundle:
        for member in bundle:
            target = machine.root / member.name
            target.parent.mkdir(parents=True, exist_ok=True)
            data = bundle.extractfile(member).read()
            if target.name in ("config.toml", "keys.json", "recipients.json", "workspace.json"):
                data = data.replace(bytes(ORIGIN), bytes(machine.root))
            target.write_bytes(data)
            target.chmod(member.mode)
            os.utime(target, ns=(int(member.pax_headers["mtime"].replace(".", "")),) * 2)
    return machine
