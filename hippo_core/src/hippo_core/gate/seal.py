"""Tells what this person's hippo wrote from what a clone brought along."""

import hmac
import os
from pathlib import Path

from hippo_core.files import locked, write_atomic
from hippo_core.home import home_folder


def seal(data: bytes) -> str:
    home = Path(home_folder())
    key = home / "journal.key"
    if not key.exists():
        busy = "another hippo process is making the journal's key; try again"
        with locked(home / "locks" / "journal-key.lock", wait=30, busy=busy):
            if not key.exists():
                write_atomic(key, os.urandom(32), mode=0o600)
    return hmac.new(key.read_bytes(), data, "sha256").hexdigest()
