"""JSON as a `settings_file.Format`: changes one value, and leaves all other text as it is."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from attrs import frozen

from hippo_agent_kit.settings_file import Keys
from hippo_core.lazy import regex

_STRING = r'"(?:[^"\\]|\\.)*+"?'
_STRING_OR_COMMENT = regex(rf"{_STRING}|(//[^\r\n]*|/\*[\s\S]*?\*/)|/\*[\s\S]*")
_STRING_OR_LAST_COMMA = regex(rf"{_STRING}|(,)(?=\s*[}}\]])")
_PUNCTUATION = regex(r"[\s,:]*")
_FIRST_INDENT = regex(r'\s*\{\s*\n([ \t]+)"')
_EMPTY_OBJECT = regex(r"\{\s*\}")


class _Part(NamedTuple):
    """A key or a value, and where it stands."""

    value: Any
    start: int
    end: int


_Members = dict[str, tuple[_Part, _Part]]


@frozen
class Json:
    """The dialect that an agent reads. New text takes the file's indentation and line ends."""

    comments: bool = False
    trailing_commas: bool = False
    append: bool = False
    """In a file without comments, a new key goes last in its object. Otherwise it goes first."""
    name = "JSON"

    def parse(self, text: str) -> Any:
        return json.loads(self._strict(text)) if text.strip() else {}

    def change(self, text: str, keys: Keys, value: Any) -> str:
        """Comments inside the old value go with it. Items that stay in a list keep their text."""
        if value is None:
            return self._remove(text, keys)
        return self._put(text if text.strip() else "{}\n", keys, value)

    def comments_in(self, text: str) -> list[str]:
        return list(filter(None, _STRING_OR_COMMENT.findall(text))) if self.comments else []

    def _put(self, text: str, keys: Keys, value: Any) -> str:
        strict = self._strict(text)
        brace, members, depth = _innermost_object(strict, keys)
        key = keys[depth]
        for missing in reversed(keys[depth + 1 :]):
            value = {missing: value}
        indented = _FIRST_INDENT.match(strict)
        indent = indented[1] if indented else "  "
        outer = ("\r\n" if "\r\n" in text else "\n") + indent * depth
        margin = outer + indent
        if key in members:
            _, old = members[key]
            written = _render(value, margin, indent, strict[old.start : old.end])
            return text[: old.start] + written + text[old.end :]
        member = f"{margin}{json.dumps(key)}: {_render(value, margin, indent)}"
        if members and self.append and not self.comments_in(text):
            end = max(last.end for _, last in members.values())
            return f"{text[:end]},{member}{text[end:]}"
        # At the front, no comment is parted from the line that it is about.
        if members:
            member += ","
        elif text[brace + 1] == "}":
            member += outer
        return text[: brace + 1] + member + text[brace + 1 :]

    def _remove(self, text: str, keys: Keys) -> str:
        brace, members, _ = _innermost_object(self._strict(text), keys)
        key, value = members[keys[-1]]
        bare, start, end = self._without_comments(text), key.start, value.end
        before, after = text[:start], text[end:]
        previous, following = len(bare[:start].rstrip()), len(bare) - len(bare[end:].lstrip())
        if not text[previous:start].strip():
            before = text[:previous]
        if bare[following] == ",":
            after = text[end:following] + text[following + 1 :]
        elif bare[previous - 1] == ",":
            before = before[: previous - 1] + before[previous:]
        text = before + after
        if not (empty := _EMPTY_OBJECT.match(text, brace)):
            return text
        text = text[:brace] + "{}" + text[empty.end() :]
        return self._remove(text, keys[:-1]) if keys[:-1] else text

    def _without_comments(self, text: str) -> str:
        return _blank(_STRING_OR_COMMENT, text) if self.comments else text

    def _strict(self, text: str) -> str:
        bare = self._without_comments(text)
        return _blank(_STRING_OR_LAST_COMMA, bare) if self.trailing_commas else bare


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """Spaces in place of the pattern's group, so that every position and line number holds."""
    return pattern.sub(lambda found: re.sub(".", " ", found[1]) if found[1] else found[0], text)


def _innermost_object(text: str, keys: Keys) -> tuple[int, _Members, int]:
    """The last object that exists on the way to `keys`: its brace, its members and its depth."""
    brace, depth = text.index("{"), 0
    while True:
        parts = list(_parts(text, brace))
        pairs = zip(parts[::2], parts[1::2], strict=True)
        members = {key.value: (key, value) for key, value in pairs}
        if depth == len(keys) - 1 or keys[depth] not in members:
            return brace, members, depth
        brace, depth = members[keys[depth]][1].start, depth + 1


def _parts(text: str, bracket: int) -> Iterator[_Part]:
    """Each item of the valid array that opens at `bracket`, or each key and value of an object."""
    decode, end = json.JSONDecoder().raw_decode, bracket + 1
    while (gap := _PUNCTUATION.match(text, end)) and text[gap.end()] not in "]}":
        value, end = decode(text, gap.end())
        yield _Part(value, gap.end(), end)


def _render(value: Any, margin: str, indent: str, old: str = "") -> str:
    """`value` as JSON. A list reuses the text of every item that the list `old` has."""
    if not (value and isinstance(value, list) and old.startswith("[")):
        return json.dumps(value, indent=indent, ensure_ascii=False).replace("\n", margin)
    inner, parts, items = margin + indent, list(_parts(old, 0)), []
    for item in value:
        kept = next((old[part.start : part.end] for part in parts if part.value == item), "")
        items.append(inner + (kept or _render(item, inner, indent)))
    return f"[{','.join(items)}{margin}]"
