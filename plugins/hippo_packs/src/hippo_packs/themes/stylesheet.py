"""Reads `theme.css`, taking only what the format allows."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

import tinycss2

from hippo_core.text import one_line
from hippo_packs.themes.contrast import faint_text
from hippo_packs.themes.properties import COLOURS, CONTRACT_READERS, READERS
from hippo_packs.themes.values import SCHEMES, Reader, Tokens

_MAX_PROBLEMS = 50


class Theme(NamedTuple):
    values: dict[str, dict[str, str]]
    """What is served, by scheme and property."""
    properties: Sequence[str] = ()
    """Those in its file that take effect."""
    ignored: Sequence[str] = ()
    """Those in its file that style nothing on the dashboard."""

    def colours(self, scheme: str) -> dict[str, str]:
        """All of them, with the dashboard's own where the theme sets none."""
        own = self.values.get(scheme, {})
        return {name: own.get(name, getattr(usual, scheme)) for name, usual in COLOURS.items()}

    def css(self) -> str:
        blocks = []
        for scheme, values in self.values.items():
            lines = "".join(f"    {name}: {value};\n" for name, value in values.items())
            blocks.append(
                f"@media (prefers-color-scheme: {scheme}) {{\n  :root {{\n{lines}  }}\n}}\n"
            )
        return "".join(blocks)


def read_theme(text: str) -> tuple[Theme, list[str]]:
    """What could be read, and what is wrong."""
    theme, problems = read_values(text, READERS)
    if not problems and not theme.properties:
        problems.append("it sets no property")
    for scheme in SCHEMES:
        problems += [f"in {scheme}, {line}" for line in faint_text(theme.colours(scheme))]
    return theme, problems


def read_values(text: str, readers: Mapping[str, Reader]) -> tuple[Theme, list[str]]:
    """The properties as they are written, whatever their contrast, and what is wrong."""
    values: dict[str, dict[str, str]] = {scheme: {} for scheme in SCHEMES}
    try:
        rules = tinycss2.parse_stylesheet(text, skip_comments=True, skip_whitespace=True)
    except ValueError:
        return Theme(values), ["a number has too many digits"]
    problems = []
    for node, problem in _read_rules(rules, readers, values):
        problems.append(f"line {node.source_line}, column {node.source_column}: {problem}")
        if len(problems) == _MAX_PROBLEMS:
            break
    properties = [name for name in readers if any(name in each for each in values.values())]
    return Theme(values, properties), problems


def _read_rules(
    rules: Tokens, readers: Mapping[str, Reader], into: Mapping[str, dict[str, str]]
) -> Iterator[tuple[Any, str]]:
    """`into` has the values of each scheme in which the rules hold."""
    for rule in rules:
        if rule.type == "error":
            yield rule, "this is not valid CSS"
        elif rule.type == "qualified-rule":
            # With white space after its colon, it is no selector.
            if _spelling(rule.prelude) == [":", "root"] and rule.prelude[1].type == "ident":
                yield from _read_block(rule.content, readers, into)
            else:
                yield rule, "the only selector allowed is :root"
        elif rule.lower_at_keyword != "media":
            yield rule, f"{_shown('@' + rule.lower_at_keyword)} is not allowed"
        elif len(into) > 1 and (scheme := _scheme(rule)):
            inner = tinycss2.parse_rule_list(rule.content, skip_comments=True, skip_whitespace=True)
            yield from _read_rules(inner, readers, {scheme: into[scheme]})
        else:
            yield rule, "the only query allowed is one (prefers-color-scheme: light) or dark"


def _read_block(
    content: Tokens, readers: Mapping[str, Reader], into: Mapping[str, dict[str, str]]
) -> Iterator[tuple[Any, str]]:
    for node in tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True):
        if node.type != "declaration":
            yield node, "a :root block holds only `--hp-name: value;` lines"
        elif node.name not in readers:
            hint = _hint(node.name, readers)
            yield node, f"{_shown(node.name)} is not one of the dashboard's properties{hint}"
        elif node.important:
            yield node, "!important is not allowed"
        else:
            try:
                value = readers[node.name](_significant(node.value))
            except ValueError as wanted:
                yield node, f"{node.name} must be {wanted}"
                continue
            for values in into.values():
                values[node.name] = value


def _hint(name: str, readers: Mapping[str, Reader]) -> str:
    if name in CONTRACT_READERS:
        return "; it needs theme_contract = 1 in pack.toml"
    near = get_close_matches(name[:40].lower(), readers, 1, 0.8)
    return f"; did you mean {near[0]}?" if near else ""


def _scheme(rule: Any) -> str | None:
    match _significant(rule.prelude):
        case [query] if query.type == "() block" and rule.content is not None:
            *feature, scheme = _spelling(query.content) or [""]
            if feature == ["prefers-color-scheme", ":"] and scheme in SCHEMES:
                return scheme
    return None


def _significant(tokens: Tokens) -> Tokens:
    return [token for token in tokens if token.type not in ("whitespace", "comment")]


def _spelling(tokens: Tokens) -> list[str]:
    """Names and punctuation, with escapes undone. Any other token is empty."""
    return [
        token.lower_value if token.type == "ident" else token.value if token == ":" else ""
        for token in _significant(tokens)
    ]


def _shown(name: str) -> str:
    """An escape can spell any character."""
    return ascii(one_line(name, 60))[1:-1]
