"""A note as HTML that holds none of the note's own markup and loads nothing."""

import re
from collections.abc import Mapping, Sequence
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from hippo_core.notes import LinkResolver, Note
from hippo_web.templating import note_url, segment

_WIKI_LINK = re.compile(r"!?\[\[([^\[\]\n]{1,300})\]\]")
_OUTSIDE = re.compile(r"https?://|mailto:", re.IGNORECASE)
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


_MARKDOWN = MarkdownIt("js-default")  # Tables and strikethrough, and no raw HTML.
_MARKDOWN.inline.ruler.before("link", "wiki_link", _wiki_link)


def render_note(note: Note, names: LinkResolver, sources: Mapping[int, int]) -> Markup:
    """`note` is redacted. `sources` has, for each dreamed line, the number of its footnote."""
    skipped = note.text.count("\n", 0, note.body_start)
    tokens = _MARKDOWN.parse(_REGION_MARK.sub("", note.body))
    if tokens and tokens[0].tag == "h1" and tokens[1].content == note.title:
        del tokens[:3]  # The page's heading says it.
    shown: list[Token] = []
    for at, token in enumerate(tokens):
        token.attrs.pop("style", None)
        if token.type == "heading_open":
            token.attrs["id"] = _anchor(tokens[at + 1].content)
        if token.children:
            token.children = _with_safe_links(token.children, note.path, names)
        shown.append(token)
        if token.map and token.type in ("inline", "fence", "code_block"):
            lines = range(token.map[0] + skipped + 1, token.map[1] + skipped + 1)
            shown += map(_footnote_mark, sorted({sources[n] for n in lines if n in sources}))
    return Markup(_MARKDOWN.renderer.render(shown, _MARKDOWN.options, {}))


def _footnote_mark(number: int) -> Token:
    link = f' <a class="source" href="#source-{number}" aria-label="Source {number}">{number}</a>'
    return Token("html_inline", "", 0, content=link)


def _with_safe_links(children: Sequence[Token], path: str, names: LinkResolver) -> list[Token]:
    safe = []
    for child in children:
        if child.type == "image":
            opening = Token("link_open", "a", 1, attrs={"href": child.attrs["src"]})
            label = Token("text", "", 0, content=f"Image: {child.content or 'untitled'}")
            safe += [opening, label, Token("link_close", "a", -1)]
        else:
            safe.append(child)
    for link in (token for token in safe if token.type == "link_open"):
        address = _address(str(link.attrs["href"]), path, names)
        link.attrs = {"href": address} if address else {"class": "missing", "title": "No such note"}
    return safe


def _address(href: str, path: str, names: LinkResolver) -> str | None:
    if _OUTSIDE.match(href):
        return href
    target, _, heading = unquote(href).partition("#")
    found = names.resolve(target.strip(), path) if target else path
    fragment = f"#{segment(_anchor(heading))}" if heading else ""
    return found and note_url(found) + fragment


def _anchor(heading: str) -> str:
    return "-".join(["at", *re.findall(r"\w+", heading.casefold())])
