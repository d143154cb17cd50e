"""The syntax that git's ignore and attribute files share."""

import codecs
import re
from collections.abc import Iterable

from hippo_core.errors import HippoError


def literal(path: str) -> str:
    """A pattern that matches only this path. Git drops a last space unless it is escaped."""
    if re.search(r"[\r\n]", path):
        raise HippoError(f"git has no rule for a path with a line break; rename {path!r}")
    return re.sub(r"[\\*?\[]| $", r"\\\g<0>", path)


def rule_lines(data: bytes) -> list[str]:
    return [_text(line).rstrip(" ") for line in data.removeprefix(codecs.BOM_UTF8).splitlines()]


def missing(data: bytes, lines: Iterable[str]) -> list[str]:
    present = set(rule_lines(data))
    return [line for line in lines if line.rstrip(" ") not in present]


def appended(data: bytes, lines: Iterable[str]) -> bytes:
    added = _written(data, lines)
    body = data.removeprefix(codecs.BOM_UTF8)
    gap = _written(data, [""]) if added and body and not body.endswith(b"\n") else b""
    return data + gap + added


def prepended(data: bytes, lines: Iterable[str]) -> bytes:
    body = data.removeprefix(codecs.BOM_UTF8)
    return data[: len(data) - len(body)] + _written(data, lines) + body


def without(data: bytes, lines: Iterable[str]) -> bytes:
    body, unwanted = data.removeprefix(codecs.BOM_UTF8), set(lines)
    kept = (line for line in body.splitlines(True) if _text(line).strip() not in unwanted)
    return data[: len(data) - len(body)] + b"".join(kept)


def refuse_utf16(path: str, data: bytes) -> bytes:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise HippoError(f"{path} is UTF-16, which git cannot read; save it as UTF-8 and repeat")
    return data


def _written(data: bytes, lines: Iterable[str]) -> bytes:
    newline = "\r\n" if b"\r\n" in data else "\n"
    return "".join(line + newline for line in lines).encode(errors="surrogateescape")


def _text(line: bytes) -> str:
    return line.decode(errors="surrogateescape")
