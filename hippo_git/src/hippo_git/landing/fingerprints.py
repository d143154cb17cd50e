"""Numbers that stand for lines of text, and stay the same when a formatter has been at them."""

import re
from collections.abc import Iterator
from zlib import crc32

FILE = 0
"""Added with a file, and removed with it. It is also the number of an empty line."""


def of_subject(subject: str) -> int:
    """Without what a squash puts around it."""
    return crc32(re.sub(r"^[\s*-]+|(?: \([#!]\d+\))*\s*$", "", subject).encode(errors="replace"))


def of_pull(number: str) -> int:
    return crc32(f"#{number}".encode())


def of_message(message: str) -> Iterator[int]:
    """The subjects that a commit has or lists, and the pull request that it merges."""
    subject, *body = message.split("\n")
    yield from map(of_subject, [subject, *(line for line in body if line[:2] in ("* ", "- "))])
    merged = re.findall(r"\(#(\d+)\)$|^Merge pull request #(\d+)|\(pull request #(\d+)\)", subject)
    yield from (of_pull("".join(groups)) for groups in merged)
    yield from map(of_pull, re.findall(r"\nSee merge request \S*!(\d+)", message))
