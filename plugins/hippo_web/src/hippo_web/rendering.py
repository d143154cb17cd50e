"""Markdown as HTML that holds none of the text's own markup and loads nothing."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from hippo_core.notes import LinkResolver, Note
from hippo_web.backlinks import page_for
from hippo_web.highlighting import Finder, mark_tokens, marked
from hippo_web.templating import note_url, segment

_Link = Callable[[str], dict[str, str]]
"""Gives the attributes of a link that does not lead outside."""

_WIKI_LINK = re.compile(r"!?\[\[([^\[\]\n]{1,300})\]\]")
_OUTSIDE = re.compile(r"https?://|mailto:", re.IGNORECASE)
_FENCE = re.compile(r"(?<!\S)```+(\w*)(?!\S)")
_REGION_MARK = re.compile(r"^%% hippo:.*%%$", re.MULTILINE)


def _wiki_link(state: StateInline, silent: bool) -> bool:
    found = _WIKI_LINK.match(state.src, state.pos, state.posMax)
    if found and not silent:
        target, _, alias = found[1].partition("|")
        state.push("link_open", "a", 1).attrs = {"href": segment(target.strip())}
        state.push("text", "", 0).content = alias or target
        state.push("link_close", "a", -1)
    if found:
        state.pos = found.end()
    return bool(found)


_PRESET = "js-default"  # Tables and strikethrough, and no raw HTML.
_MARKDOWN = MarkdownIt(_PRESET)
_MARKDOWN.inline.ruler.before("link", "wiki_link", _wiki_link)
# People paste paths, patterns and logs, of which these rules would swallow characters.
_SWALLOWING = ["escape", "entity", "lheading", "reference"]
_MESSAGE = MarkdownIt(_PRESET, {"breaks": True}).disable(_SWALLOWING)
_MESSAGE_WITHOUT_TABLES = MarkdownIt(_PRESET, {"breaks": True}).disable([*_SWALLOWING, "table"])
_EXCERPT = MarkdownIt("zero").enable(["backticks", "emphasis"])


def render_note(note: Note, names: LinkResolver, sources: Mapping[int, int]) -> Markup:
    """`note` is redacted. `sources` has, for each dreamed line, the number of its footnote."""
    skipped = note.text.count("\n", 0, note.body_start)
    tokens = _MARKDOWN.parse(_REGION_MARK.sub("", note.body))
    if tokens and tokens[0].tag == "h1" and tokens[1].content == note.title:
        del tokens[:3]  # The page's heading says it.
    shown: list[Token] = []
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            token.attrs["id"] = _anchor(tokens[at + 1].content)
        shown.append(token)
        if token.map and token.type in ("inline", "fence", "code_block"):
            lines = range(token.map[0] + skipped + 1, token.map[1] + skipped + 1)
            shown += map(_footnote_mark, sorted({sources[n] for n in lines if n in sources}))
    return _html(_MARKDOWN, shown, lambda href: _link_in_note(href, note.path, names))


def render_message(text: str, find: Finder | None = None) -> Markup:
    """What a person or an agent wrote in a session, with its line breaks."""
    tokens = _MESSAGE.parse(text)
    if _loses_cells(tokens, text):
        tokens = _MESSAGE_WITHOUT_TABLES.parse(text)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + 2, 6)}"
        elif token.type == "list_item_open" and token.info:
            token.attrs["value"] = token.info  # People answer a numbered list with gaps.
    return _html(_MESSAGE, _with_names_intact(tokens), _link_in_message, find)


def _loses_cells(tokens: Sequence[Token], text: str) -> bool:
    """A table drops what a row has beyond its header, as after the bars of `a || b`."""
    lines, header = re.split(r"\r\n?|\n", text), 0
    for before, token in pairwise(tokens):
        if token.type == "tr_open" and token.map:
            bars = lines[token.map[0]].replace("\\|", "").strip("> \t").strip("|").count("|")
            if before.type == "thead_open":
                header = bars
            elif bars > header:
                return True
    return False


def render_excerpt(text: str, find: Finder) -> Markup:
    """A line from the middle of some Markdown. Links stay as written: the match may be in one."""
    text = _FENCE.sub(lambda fence: fence[1] if find(fence[1]) else "", text)
    if text.startswith("…"):
        return marked(text, find(text))  # It may begin inside code, and would pair the wrong marks.
    return _html(_EXCERPT, _with_names_intact(_EXCERPT.parseInline(text)), _link_in_message, find)


def _html(
    parser: MarkdownIt, tokens: list[Token], link: _Link, find: Finder | None = None
) -> Markup:
    for token in tokens:
        token.attrs.pop("style", None)
        if token.children:
            token.children = _with_safe_links(token.children, link)
    if find:
        mark_tokens(tokens, find)
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def _with_names_intact(tokens: list[Token]) -> list[Token]:
    """Outside a note, `__init__.py` and `refs/*` are likelier than emphasis that is written so."""
    for children in (token.children or [] for token in tokens):
        written = [child for child in children if child.content or child.type != "text"]
        opened: list[bool] = []
        for at, child in enumerate(written):
            if child.tag not in ("em", "strong"):
                continue
            if child.nesting > 0:
                before = written[at - 1].content if at else ""
                after = written[at + 1].content if written[at + 1].type == "text" else ""
                in_name = re.match(r"[A-Za-z0-9/.]", before[-1:]) or after.startswith(("/", "."))
                opened.append(bool(in_name) or "_" in child.markup)
            if opened[-1] if child.nesting > 0 else opened.pop():
                child.type, child.content = "text", child.markup
    return tokens


def _footnote_mark(number: int) -> Token:
    link = f' <a class="source" href="#source-{number}" aria-label="Source {number}">{number}</a>'
    return Token("html_inline", "", 0, content=link)


def _with_safe_links(children: Sequence[Token], link: _Link) -> list[Token]:
    safe = []
    for child in children:
        if child.type == "image":
            opening = Token("link_open", "a", 1, attrs={"href": child.attrs["src"]})
            label = Token("text", "", 0, content=f"Image: {child.content or 'untitled'}")
            safe += [opening, label, Token("link_close", "a", -1)]
        else:
            safe.append(child)
    for token in safe:
        if token.type == "link_open":
            href = str(token.attrs["href"])
            token.attrs = {"href": href} if _OUTSIDE.match(href) else {**link(unquote(href))}
    return safe


def _link_in_message(href: str) -> dict[str, str]:
    """An agent links files of its machine, for which there is no page."""
    return {"class": "place", "title": href}


def _link_in_note(href: str, path: str, names: LinkResolver) -> dict[str, str]:
    target, _, heading = href.partition("#")
    found = page_for(target.strip(), path, names) if target else path
    if not found:
        return {"class": "missing", "title": "No such note"}
    return {"href": note_url(found) + (f"#{segment(_anchor(heading))}" if heading else "")}


def _anchor(heading: str) -> str:
    return "-".join(["at", *re.findall(r"\w+", heading.casefold())])
