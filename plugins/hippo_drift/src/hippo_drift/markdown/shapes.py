"""Picks the code-shaped names out of a piece of text."""

import re
from collections.abc import Iterator

from hippo_core.lazy import regex
from hippo_drift.markdown.mention import Kind, Mention
from hippo_git.code_files import EXTENSIONS, extension

ADDRESS = regex(
    r"\b[a-z][a-z+]*://[^\s<>\"'`)\]]*|\bwww\.\S+|(?<![\w./@+-])[\w./@+-]+@[\w-]+\.[\w.:/-]+"
)
_RUN = regex(r"[\w~.@/*<{-](?:[\w.@/*<>{}-]|::|#(?=[a-z_]))*")
_FLAG = regex(r"--[A-Za-z][\w-]*[^\W_](?![\w*<{-])")
_PIECE = regex(r"(?<![\w*>}-])[^\W\d][\w-]*+(?![*{]|(?<=[_-])<)")
_CHAIN = regex(r"[^\W\d][\w-]*(?:(?:\.|::|#)[^\W\d][\w-]*)+")
_PLACEHOLDER = regex(r"[*<>{}@]|path/to/|\.\.\.")
_BLANK = regex(r"<(?:[a-z][\w-]*|[A-Z_-]+)>")
_SHAPED = regex(r"[^\W_]_+[^\W_]|^_+[^\W_]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}")
_HUMPS = regex(r"[A-Z][A-Za-z\d]*[a-z][A-Z]\w*|[A-Z]{2,}[a-z]{2}\w*")
_IN_PROSE = regex(r"[^\W_]_[^\W_]|^[a-z]{2,}[A-Z][a-z]")
_BARE_FILES = ("Makefile", "Dockerfile", "Justfile", "justfile", "Procfile", "Rakefile", "Gemfile")
_SHORTEST = 4


def names_in(text: str, *, is_prose: bool = False, is_sample: bool = False) -> Iterator[Mention]:
    for run in _RUN.finditer(
        ADDRESS.sub(" ", text) if ":" in text or "@" in text or "www" in text else text
    ):
        word = run[0]
        is_call = run.string.startswith("(", run.end()) and not is_sample
        if word.isalpha() and word[1:].islower() and not is_call and word not in _BARE_FILES:
            continue
        word = word.partition("#")[0] if "/" in word or ".md#" in word else word
        word = re.sub(r"::.*", "", word) if "/" in word else word
        word = word.strip("*_.") if is_prose and word[0] in "*_" else word.rstrip(".")
        if flag := _FLAG.match(word):
            yield from (Mention(Kind.FLAG, name) for name in _FLAG.findall(word, flag.start()))
        elif _is_path(path := word.removeprefix("@")) and not is_call:
            is_clear = extension(path) in EXTENSIONS or (
                path.endswith("/") and len(path) > _SHORTEST
            )
            if not _PLACEHOLDER.search(path) and (is_clear or not is_prose):
                yield Mention(Kind.PATH, path, is_sample=is_sample or is_prose)
        elif is_prose:
            is_call = run.string.startswith("()", run.end())
            for mention in _pieces(word, is_call, False):
                if is_call or _IN_PROSE.search(mention.word):
                    yield mention
                elif _HUMPS.fullmatch(mention.word):  # Products are spelt so too.
                    yield mention._replace(kind=Kind.TYPE, is_sample=True)
        else:
            yield from _pieces(word, is_call, is_sample)


def _is_path(word: str) -> bool:
    is_dotfile = word[:1] == "." and word[1:2].islower() and word.islower()
    return "/" in word or extension(word) in EXTENSIONS or word in _BARE_FILES or is_dotfile


def _pieces(text: str, is_call: bool, is_sample: bool) -> Iterator[Mention]:
    pieces = _PIECE.findall(_BLANK.sub("*", text))
    is_chain = bool(_CHAIN.fullmatch(text))
    types = [piece for piece in pieces[:-1] if _HUMPS.fullmatch(piece)] if is_chain else []
    yield from (Mention(Kind.TYPE, name) for name in types)
    for name in pieces[-1:] if is_chain else pieces:
        is_value = is_sample and re.search(r"-\d", name)  # Such as a model or a release.
        if len(name) < _SHORTEST or name.endswith(("-", "_")) or is_value:
            continue
        lead = text.removesuffix(name) if is_chain and not (types or is_sample) else ""
        if _SHAPED.search(name) or "-" in name or is_call or (is_chain and not is_sample):
            yield Mention(Kind.NAME, name, lead, is_sample=is_sample)
