"""Measuring, cutting and comparing text."""

import re

CHARACTERS_PER_TOKEN = 4


def estimate_tokens(text: str) -> int:
    return -(-len(text) // CHARACTERS_PER_TOKEN)


def with_lf(text: str) -> str:
    """The text with LF for every line end: CRLF, and CR alone."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def cr_as_lf(text: str) -> str:
    """The text with LF for each CR that ends a line alone. Every character keeps its position."""
    return re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text


def usual_line_end(text: str) -> str:
    crlf = text.count("\r\n")
    counts = {"\n": text.count("\n") - crlf, "\r\n": crlf, "\r": text.count("\r") - crlf}
    return max(counts, key=counts.__getitem__)


def one_line(text: str, limit: int) -> str:
    line = " ".join(text[: limit * 8].split())
    return line if len(line) <= limit else f"{line[: limit - 1]}…"


def clip(text: str, limit: int) -> str:
    """Keep both ends, since a command's cause is often first and its outcome last."""
    gap, tail = f"\n[… {len(text) - limit} characters left out …]\n", limit // 3
    return text if len(text) <= limit + len(gap) else f"{text[: limit - tail]}{gap}{text[-tail:]}"


def beginning(text: str, limit: int, rest: str) -> str:
    """The text, or as much of its start as fits in `limit` with a line that points at the `rest`.

    It ends with a paragraph, line, sentence or word, whichever wastes little of the room.
    """
    if len(text) <= limit:
        return text
    pointer = f"\n(Cut for space; {rest}.)"
    head = text[: max(0, limit - len(pointer) - len("\n```"))]
    ends = (head.rfind(mark) + 1 for mark in ("\n\n", "\n", ". ", "。", " "))
    head = head[: next((end for end in ends if 4 * end > 3 * len(head)), None)].rstrip()
    fences = re.findall(r"(?m)^[ \t]*(```|~~~)", head)
    return f"{head}\n{fences[-1]}{pointer}" if len(fences) % 2 else head + pointer


def around(text: str, position: int, limit: int) -> str:
    """About `limit` characters that include `position`."""
    start = max(0, min(position - limit // 3, len(text) - limit))
    opening = "[…] " if start else ""
    closing = " […]" if start + limit < len(text) else ""
    return f"{opening}{text[start : start + limit]}{closing}"


def squash(text: str) -> str:
    """The text without white space, for comparing words however they were wrapped."""
    return "".join(text.split())


def find_quote(text: str, quote: str) -> tuple[int, int] | None:
    """Where `quote` stands in `text`, white space aside."""
    wanted = squash(quote)
    start = squash(text).find(wanted) if wanted else -1
    if start < 0:
        return None
    visible = [position for position, character in enumerate(text) if not character.isspace()]
    return visible[start], visible[start + len(wanted) - 1] + 1


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
