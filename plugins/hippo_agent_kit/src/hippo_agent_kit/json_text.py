"""Changes one entry of a JSON text that may have comments. All other text stays as it is."""

import json
import re
from typing import Any, NamedTuple

from attrs import frozen

_STRING = r'"(?:[^"\\]|\\.)*+"?'
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*[\s\S]*?\*/)|/\*[\s\S]*")
_STRING_OR_LAST_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[}}\]])")
_PUNCTUATION = re.compile(r"[\s,:]*")


class _Member(NamedTuple):
    start: int
    value: int
    end: int


@frozen
class Json:
    comments: bool = False
    trailing_commas: bool = False
    name = "JSON"

    def parse(self, text: str) -> Any:
        bare = self._bare(text)
        if self.trailing_commas:
            bare = _blank(_STRING_OR_LAST_COMMA, bare)
        return json.loads(bare) if text.strip() else {}

    def comments_in(self, text: str) -> list[str]:
        return list(filter(None, _STRING_OR_COMMENT.findall(text))) if self.comments else []

    def put(self, text: str, section: str, key: str, entry: object) -> str:
        text = text if text.strip() else "{}\n"
        root = self._bare(text).index("{")
        if found := self._members(text, root).get(section):
            return self._put(text, found.value, key, entry, depth=2)
        return self._put(text, root, section, {key: entry}, depth=1)

    def remove(self, text: str, section: str, key: str) -> str:
        root = self._bare(text).index("{")
        text = self._remove(text, self._members(text, root)[section].value, key)
        left = self._members(text, root)[section]
        emptied = not text[left.value + 1 : left.end - 1].strip()
        return self._remove(text, root, section) if emptied else text

    def _put(self, text: str, brace: int, key: str, value: object, depth: int) -> str:
        indented = re.search(r'\n([ \t]+)"', text)
        indent, newline = indented[1] if indented else "  ", "\r\n" if "\r\n" in text else "\n"
        margin = newline + indent * depth
        written = json.dumps(value, indent=indent, ensure_ascii=False).replace("\n", margin)
        members = self._members(text, brace)
        if old := members.get(key):
            return text[: old.value] + written + text[old.end :]
        # At the front, no comment is parted from the line that it is about.
        closing = newline + indent * (depth - 1) if text[brace + 1] == "}" else ""
        member = f"{margin}{json.dumps(key)}: {written}{',' if members else closing}"
        return text[: brace + 1] + member + text[brace + 1 :]

    def _remove(self, text: str, brace: int, key: str) -> str:
        bare, (start, _, end) = self._bare(text), self._members(text, brace)[key]
        before, after = text[:start], text[end:]
        previous, following = len(bare[:start].rstrip()), len(bare) - len(bare[end:].lstrip())
        if not text[previous:start].strip():
            before = text[:previous]
        if bare[following] == ",":
            after = text[end:following] + text[following + 1 :]
        elif bare[previous - 1] == ",":
            before = before[: previous - 1] + before[previous:]
        return before + after

    def _members(self, text: str, brace: int) -> dict[str, _Member]:
        """Where each key and value stands in the valid object that opens at `brace`."""
        bare, decode = self._bare(text), json.JSONDecoder().raw_decode
        if self.trailing_commas:
            bare = _blank(_STRING_OR_LAST_COMMA, bare)
        members, end = {}, brace + 1
        while bare[start := _skip(bare, end)] != "}":
            key, end = decode(bare, start)
            _, end = decode(bare, value := _skip(bare, end))
            members[key] = _Member(start, value, end)
        return members

    def _bare(self, text: str) -> str:
        return _blank(_STRING_OR_COMMENT, text) if self.comments else text


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """Spaces in place of the pattern's group, so that every position and line number holds."""
    return pattern.sub(lambda found: re.sub(".", " ", found[1]) if found[1] else found[0], text)


def _skip(text: str, position: int) -> int:
    gap = _PUNCTUATION.match(text, position)
    return gap.end() if gap else position
