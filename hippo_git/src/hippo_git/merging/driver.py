"""The driver's entry in a clone's settings."""

import os
import re
import shlex
import sys

NAME = "hippo"

_ENTRY = re.compile(rb'^\[merge "hippo"\]\s+driver *=.*\n?', re.MULTILINE)


def with_driver(config: bytes) -> bytes:
    """Git's settings, with this installation as the driver and every other byte as it was."""
    value = _command().replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    entry = os.fsencode(f'[merge "{NAME}"]\n\tdriver = "{value}"\n')
    if has_driver(config):
        return _ENTRY.sub(lambda _: entry, config)
    return config + (b"\n" if config and not config.endswith(b"\n") else b"") + entry


def has_driver(config: bytes) -> bool:
    return bool(_ENTRY.search(config))


def _command() -> str:
    """Ends in git's own merge, so it also works when this Python is gone."""
    python = shlex.quote(sys.executable).replace("%", "%%")
    steps = (
        # Without -P, Python would import from the repository that is being merged.
        "git merge-file -p -q %A %O %B >/dev/null 2>&1 ||"
        f" {python} -P -m hippo_git.merging %O %A %B %P </dev/null",
        # Git fills in the names of the sides since 2.44.
        "set -- %X %S %Y",
        "case $1 in %%X) set -- ours base theirs;; esac",
        # To git, a code above 128 is a crash and no conflict.
        'git merge-file --marker-size=%L -L "$1" -L "$2" -L "$3" %A %O %B || exit 1',
    )
    return "; ".join(steps)
