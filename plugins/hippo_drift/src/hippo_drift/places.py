"""Judges the paths that a note names, and its links."""

import os
import re
from pathlib import PurePosixPath
from posixpath import basename, dirname, join, normpath, relpath
from unicodedata import normalize
from urllib.parse import quote, unquote

from hippo_core.lazy import regex
from hippo_drift import weights
from hippo_drift.markdown.mention import Mention
from hippo_drift.paths import Paths
from hippo_drift.repository.past import Edit
from hippo_drift.verdict import Gone
from hippo_git.code_files import DATA, EXTENSIONS, SOURCE, extension, is_aside

_HOSTED = regex(
    r"https://(?:github\.com|gitlab\.com)/([\w.-]+/[\w.-]+)/(?:-/)?(?:blob|tree|raw)/(?:main|master|HEAD)/"
)
_NO_FILE = regex(
    r"^[a-zA-Z][\w+.-]*:|^//|^www\.|[{}<>$*|\\]|\.\.\.|path/to/|^[~@]|^[\w-]+\.(?:com|org|io)\b"
)
_ANY_PROJECTS = (
    "vendor",
    "node_modules",
    "dist",
    "build",
    "target",
    "tmp",
    "venv",
    ".venv",
    ".env",
)
_PAGES = (".md", ".mdx", "/index.md", "/README.md", ".rst", ".html")


def judge_path(paths: Paths, document: str, mention: Mention) -> Gone | None:
    """It may start at the document, at the root or at any folder."""
    word = normalize("NFC", mention.word)
    folders = [part for part in mention.within.split("/") if part.strip(".")]
    # The top of a tree may be the clone's own folder.
    for above in dict.fromkeys(("/".join(folders), "/".join(folders[1:]))):
        ending = re.sub(r"^(?:\.{1,2}/|/)+", "", normpath(join(above, word)))
        if not ending.strip(".") or paths.exists(ending):
            return None
        beside = normpath(join(dirname(document), above, word))
        is_apart = is_aside(document) or is_aside(f"{ending}/")
        former = {p: e for p, e in paths.deletions(ending).items() if is_apart or not is_aside(p)}
        exact = [path for path in (beside, ending) if path in former]
        living = [path for path in paths.ending_in(ending) if not (exact and is_aside(path))]
        if living or paths.exists(beside):
            return None
        if former and (exact or not word.startswith(("/", "../"))):
            break
    else:
        return None
    return _judge_former(paths, document, mention, ending, former, exact)


def _judge_former(
    paths: Paths,
    document: str,
    mention: Mention,
    ending: str,
    former: dict[str, list[Edit]],
    exact: list[str],
) -> Gone | None:
    """`exact` are those of the former paths that start at the document or at the root."""
    word = mention.word
    path = exact[0] if exact else next(iter(former))
    last = former[path][0]
    is_folder = last.path != path
    is_bare = "/" not in ending
    if ending in _ANY_PROJECTS or (not is_folder and paths.was_a_binary_program(last)):
        return None
    if is_bare and not exact and (word[:2] == "./" or _is_any_name(word, is_folder, len(former))):
        return None
    if word.startswith("/") and "/" not in word.strip("/"):
        return None  # A route, or a command of an agent.
    moves = {paths.moved(each) for each in (exact[:1] or former)}
    new = moves.pop() if len(moves) == 1 else None
    if is_folder and not new and all(extension(edit.path) == "md" for edit in former[path]):
        return None  # A place for documents, which git forgets while it is empty.
    is_telling = not is_bare and (extension(path) in SOURCE or (bool(exact) and ending[0] != "."))
    is_telling = is_telling or (is_folder and not (is_bare and ending[0] == "."))
    if not (new or is_telling) and paths.is_spelt(ending):
        return None
    if is_bare and extension(path) in DATA and paths.is_read_by_users(ending):
        return None
    if paths.is_built(path) and paths.is_ignored(path):
        return None
    omitted = "" if exact else path.removesuffix(ending)
    weight = weights.of_path(mention, ending, omitted, is_folder=is_folder)
    return Gone(last.commit, path, new and _respelt(mention, path, new, document), "path", weight)


def _is_any_name(word: str, is_folder: bool, namesakes: int) -> bool:
    """Whether a bare name says too little to stand for a file somewhere down the tree."""
    if is_folder or not extension(word):
        return not word.endswith("/")
    return extension(word) not in SOURCE and (
        namesakes > 1 or re.fullmatch(r"[a-z]+\.md", word) is not None
    )


def _respelt(mention: Mention, old: str, new: str, document: str) -> str | None:
    """Starting where the old one did, if the file is still below there."""
    word = mention.word
    slash = "/" if word.endswith("/") else ""
    if word.startswith("../"):
        return relpath(new, dirname(document) or ".") + slash
    start = re.match(r"\.?/|", word)
    prefix = start[0] if start else ""
    base = old[: len(old) - len(normalize("NFC", word).removeprefix(prefix).rstrip("/"))]
    if base and "/" not in word and not mention.within and base != f"{dirname(document)}/":
        return basename(new)
    if mention.within and dirname(old) != dirname(new):
        return None
    if new.startswith(base):
        return prefix + new[len(base) :] + slash
    return relpath(new, dirname(document) or ".") + slash if prefix == "./" else new + slash


def is_hosted_as(name: str, remotes: str) -> bool:
    """`remotes` is the text of the clone's settings, which names where it is hosted."""
    return bool(re.search(rf"[:/]{re.escape(name)}(?:\.git)?/?\s", remotes, re.I))


def judge_link(paths: Paths, document: str, mention: Mention, remotes: str) -> Gone | None:
    target, hosted = mention.word.partition("?")[0], _HOSTED.match(mention.word)
    if hosted and is_hosted_as(hosted[1], remotes):
        start, target = hosted[0], target[hosted.end() :]
    elif not target or _NO_FILE.search(target):
        return None
    else:
        start = "/" if target.startswith("/") else ""
    name = normalize("NFC", re.sub(r":\d+(?:[-:]\d+)?$", "", unquote(target))).lstrip("/")
    folder = "" if start else dirname(document)
    path = normpath(join(folder, name))
    if path.startswith("..") or path == "." or "\0" in path or paths.exists(path):
        return None
    if _is_served(paths, document, name, path, start):
        return None
    edits = paths.deletions(path).get(path)
    if not edits and (
        len(start) > 1 or mention.is_sample or _may_work(paths, document, name, path, start)
    ):
        return None
    is_there = os.path.lexists(paths.root / path)
    if (is_there and not edits) or ((is_there or paths.is_built(path)) and paths.is_ignored(path)):
        return None
    if not edits:
        return Gone(None, path, None, "link")
    if new := paths.moved(path):
        new = new if start else relpath(new, folder or ".")
        is_quoted = "%" in target or (" " not in target and re.search(r"[ ()]", new))
        dot = "./" if target.startswith("./") and not new.startswith("../") else ""
        rest = "/" * target.endswith("/") + "".join(mention.word.partition("?")[1:])
        new = start + dot + (quote(new) if is_quoted else new) + rest
    return Gone(edits[0].commit, path, new, "link")


def _is_served(paths: Paths, document: str, name: str, path: str, start: str) -> bool:
    """Whether a site that is built from the documents has something there."""
    is_page = extension(path) in ("", "html", "htm")
    if is_page and any(paths.exists(path.removesuffix(".html") + page) for page in _PAGES):
        return True
    # It serves each page as a folder, so `../use/` is the page beside it.
    beside = normpath(join(document.removesuffix(".md"), name))
    if name.endswith("/") and any(paths.exists(beside + page) for page in ("", *_PAGES)):
        return True
    # It serves `/logo.png` from a folder that only its settings name.
    return start == "/" and bool(paths.ending_in(path))


def _may_work(paths: Paths, document: str, name: str, path: str, start: str) -> bool:
    """For a link that never had a file: a site's generator or an agent may still follow it."""
    kind = extension(path)
    if kind in ("html", "htm") or (start and kind != "md") or is_aside(document):
        return True
    if kind not in EXTENSIONS and not re.fullmatch(r"[A-Z]{6,}", path.rpartition("/")[2]):
        return True
    as_folder = normpath(join(document.removesuffix(".md"), name))
    # A site's links may start at its own top folder.
    from_above = (normpath(join(folder, name)) for folder in PurePosixPath(document).parents)
    return any(paths.exists(each, in_any_case=True) for each in (path, as_folder, *from_above))
