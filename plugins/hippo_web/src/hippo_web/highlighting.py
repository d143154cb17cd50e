"""Marks what a search matched, in plain text and in parsed Markdown."""

from collections.abc import Callable, Iterable, Sequence

from markdown_it.token import Token
from markupsafe import Markup, escape

from hippo_recall.search.marking import Marker, Span
from hippo_recall.search.query import parse_query
from hippo_recall.search.scoring import Bag

Finder = Callable[[str], Sequence[Span]]
"""Says where a text matches, in order and without overlaps."""

_AROUND = {
    "text": Markup("{}"),
    "code_inline": Markup("<code>{}</code>"),
    "code_block": Markup("<pre><code>{}</code></pre>"),
    "fence": Markup("<pre><code>{}</code></pre>"),
}


def finder_for(sought: str, corrected: Iterable[str]) -> Finder:
    """Marks as the search for `sought` did, which took the `corrected` terms for its typos."""
    query = parse_query(sought)
    weights = dict.fromkeys([*query.terms, *corrected], 1.0)
    return lambda text: Marker(weights, Bag.of(text, query.forms).forms, query).spans(text)


def marked(text: str, spans: Iterable[Span]) -> Markup:
    pieces, position = [], 0
    for start, end in spans:
        pieces += [escape(text[position:start]), Markup("<mark>{}</mark>").format(text[start:end])]
        position = end
    return Markup().join([*pieces, text[position:]])


def mark_tokens(tokens: Iterable[Token], find: Finder) -> None:
    """The text is searched as it reads, since a phrase may run through emphasis or code."""
    leaves = [leaf for token in tokens for leaf in token.children or [token]]
    texts = [
        leaf.content if leaf.type in _AROUND else "\n" * (leaf.block or leaf.tag == "br")
        for leaf in leaves
    ]
    spans, start = find("".join(texts)), 0
    for leaf, text in zip(leaves, texts, strict=True):
        end = start + len(text)
        own = [
            (max(a, start) - start, min(b, end) - start) for a, b in spans if a < end and b > start
        ]
        if own and text and leaf.type in _AROUND:
            html = _AROUND[leaf.type].format(marked(text, own))
            # As Markup it would escape whatever the renderer joins to it.
            leaf.type, leaf.content = "html_inline", str(html)
        start = end
