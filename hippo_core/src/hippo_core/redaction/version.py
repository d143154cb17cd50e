"""Tells whether stored text has passed the rules that are installed."""

import zlib
from functools import cache
from pathlib import Path


@cache
def rules_version() -> str:
    """A checksum of the redactor's source, so that no change of a rule can leave it the same."""
    files = sorted(Path(__file__).parent.glob("*.py"))
    return f"{zlib.crc32(b''.join(file.read_bytes() for file in files)):08x}"
