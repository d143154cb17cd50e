"""Changes one value in front matter by the parser's marks, so that all else keeps its bytes."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

import yaml

from hippo_core.errors import HippoError
from hippo_core.notes import Note, front_matter_values

_WORD = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
_KEYWORDS = ("y", "n", "yes", "no", "on", "off", "true", "false", "null")
_LOOSE_DESCRIPTION = re.compile(r"(?im)^(description:[ \t]+)(\S.*(?:\n[ \t]+\S.*)*)")


def inline(value: object) -> str:
    """Text, lists and mappings as one line, which every YAML reader takes for the same text."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{inline(k)}: {inline(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline, value)) + "]"
    text = str(value)
    if _WORD.fullmatch(text) and text.lower() not in _KEYWORDS:
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(each if each.isprintable() else _escaped(ord(each)) for each in quoted)


def _escaped(code: int) -> str:
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def line_end(text: str) -> str:
    return "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"


def compose(front_matter: str) -> Any:
    """The parser's tree, whose marks count characters."""
    # Core's parser takes a tab for a space, and this one, which has the better marks, does not.
    front_matter = front_matter.replace("\t", " ")
    try:
        return yaml.compose(front_matter, yaml.BaseLoader)
    except yaml.YAMLError:
        # Core reads a description with unquoted colons. Blank it, keeping every position.
        masked = _LOOSE_DESCRIPTION.sub(
            lambda found: found[1] + re.sub(r"\S", "x", found[2]), front_matter, count=1
        )
        return yaml.compose(masked, yaml.BaseLoader)


def put(note: Note, keys: Sequence[str], value: object) -> Note:
    """Set the value at `keys`. What a list or mapping there already says is left as written."""
    wanted = front_matter_values(note)
    table = wanted
    for key in keys[:-1]:
        table[key] = dict(table[key]) if isinstance(table.get(key), dict) else {}
        table = table[key]
    old = table.get(keys[-1])
    if old == value:
        return note
    if old and isinstance(old, dict) and isinstance(value, dict):
        for key, part in value.items():
            note = put(note, [*keys, key], part)
        return note
    table[keys[-1]] = value
    text, newline, front = note.text, line_end(note.text), note.front_matter
    if not note.body_start:
        text = f"---{newline}---{newline}{text}"
    offset = text.index("\n", text.index("---")) + 1
    try:
        start, end, new = _edit(front, compose(front), keys, old, value, depth=0)
        new = new.replace("\n", newline)
        if comments := _comments(front, start, end, new):
            stop = start + len(front[start : front.index("\n", end)].rstrip("\r"))
            end, new = stop, newline.join([new + front[end:stop], *comments])
        changed = Note(note.path, text[: offset + start] + new + text[offset + end :])
        if front_matter_values(changed) == wanted:
            return changed
    except (ValueError, yaml.YAMLError):
        pass
    raise HippoError(
        f"{note.path}: {'.'.join(keys)} cannot be changed without touching other keys; "
        "write it as plain `key: value` lines, without anchors, and under 256 KiB"
    )


def with_texts(note: Note, keys: Collection[str], change: Callable[[str], str]) -> Note:
    """Pass every text below these keys through `change`, and of a claim only its value."""
    front = note.front_matter
    root = compose(front)
    chosen = [node for key, node in (root.value if root else ()) if key.value.lower() in keys]
    scalars = {each.start_mark.index: each for node in chosen for each in _scalars(node)}
    for start, node in sorted(scalars.items(), reverse=True):
        if (new := change(node.value)) != node.value:
            front = front[:start] + inline(new) + front[_end(front, node) :]
    return note._replace(text=note.text.replace(note.front_matter, front, 1))


def _scalars(node: Any) -> Iterator[Any]:
    if isinstance(node, yaml.ScalarNode):
        yield node
    elif isinstance(node, yaml.SequenceNode):
        yield from (each for item in node.value for each in _scalars(item))
    else:
        is_claim = any(key.value == "value" for key, _ in node.value)
        for key, part in node.value:
            if not is_claim or key.value in ("value", "was"):
                yield from _scalars(part)


def _edit(
    text: str, mapping: Any, keys: Sequence[str], old: object, value: object, depth: int
) -> tuple[int, int, str]:
    """The span to replace, and with what."""
    if mapping is None:
        return len(text), len(text), f"{inline(keys[0])}:{_after_colon(keys[1:], value, 0)}\n"
    named = [
        (key, node)
        for key, node in mapping.value
        if (key.value if depth else key.value.lower()) == keys[0]
    ]
    column = mapping.value[0][0].start_mark.column
    if not named:
        if mapping.flow_style:
            joint = ", " if depth > 1 else f",\n{' ' * column}"
            pair = inline(_nested(keys, value))[1:-1]
            return _end(text, mapping.value[-1][1]), _end(text, mapping.value[-1][1]), joint + pair
        after = text.index("\n", _end(text, mapping)) + 1
        rest = _after_colon(keys[1:], value, column, nested=depth > 0)
        return after, after, f"{' ' * column}{inline(keys[0])}:{rest}\n"
    key, node = named[-1]
    if keys[1:] and isinstance(node, yaml.MappingNode) and node.value:
        return _edit(text, node, keys[1:], old, value, depth + 1)
    if old and isinstance(old, list) and isinstance(value, list) and value[: len(old)] == old:
        return _appended(text, node, value[len(old) :])
    start, end = text.index(":", key.end_mark.index) + 1, _end(text, node)
    if mapping.flow_style:
        return start, end, f" {inline(_nested(keys[1:], value))}"
    rest = _after_colon(keys[1:], value, column, nested=depth > 0)
    if rest.startswith("\n"):
        # A comment beside the key stays beside it.
        stop = text.index("\n", end)
        if text[stop - 1] == "\r":
            stop -= 1
        return start, stop, text[end:stop] + rest
    return start, end, rest


def _comments(text: str, start: int, end: int, new: str) -> list[str]:
    """Those in a span that is replaced, each as a line that can follow it."""
    if "#" not in text[start:end]:
        return []
    between = list(text)
    for token in yaml.scan(text.replace("\t", " "), yaml.BaseLoader):
        if isinstance(token, yaml.ScalarToken):
            first, last = token.start_mark.index, token.end_mark.index
            between[first:last] = " " * (last - first)
    found = re.findall(r"#[^\r\n]*", "".join(between[start:end]))
    return [comment for comment in found if comment not in new]


def _appended(text: str, sequence: Any, items: Sequence[object]) -> tuple[int, int, str]:
    end = _end(text, sequence.value[-1])
    if sequence.flow_style:
        return end, end, "".join(f", {inline(item)}" for item in items)
    after, indent = text.index("\n", end) + 1, " " * sequence.start_mark.column
    return after, after, "".join(f"{indent}- {inline(item)}\n" for item in items)


def _after_colon(keys: Sequence[str], value: object, column: int, *, nested: bool = False) -> str:
    """A top-level key's entries each get a line of their own."""
    indent = "\n" + " " * (column + 2)
    if keys and not nested:
        return f"{indent}{inline(keys[0])}: {inline(_nested(keys[1:], value))}"
    if not nested and isinstance(value, list) and value and isinstance(value[0], Mapping):
        return "".join(f"{indent}- {inline(item)}" for item in value)
    return f" {inline(_nested(keys, value))}"


def _nested(keys: Sequence[str], value: object) -> object:
    return {keys[0]: _nested(keys[1:], value)} if keys else value


def _end(text: str, node: Any) -> int:
    """A block's own end mark lies past the comments and blank lines that follow it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        return _end(text, last[1] if isinstance(node, yaml.MappingNode) else last)
    return len(text[: node.end_mark.index].rstrip())
