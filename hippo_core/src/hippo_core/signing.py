"""Tells what this person's hippo wrote from what a clone or another program brought along."""

import hmac
import os
from pathlib import Path

from hippo_core.files import locked, write_atomic


def signature(home: Path, purpose: str, data: bytes) -> str:
    """Sign with the key `PURPOSE.key` in hippo's home, which the first use makes."""
    key = home / f"{purpose}.key"
    if not key.exists():
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        busy = f"another hippo process is making the {purpose}'s key; try again"
        with locked(home / "locks" / f"{purpose}-key.lock", wait=30, busy=busy):
            if not key.exists():
                write_atomic(key, os.urandom(32), mode=0o600)
    return hmac.new(key.read_bytes(), data, "sha256").hexdigest()
