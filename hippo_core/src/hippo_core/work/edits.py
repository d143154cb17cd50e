"""Reads what a call wrote in its stored text. docs/plugins.md lists the conventions."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from hippo_core.lazy import regex
from hippo_core.shell import Command
from hippo_core.work.records import Edit

_OLD = frozenset({"old_string", "oldString", "old_str", "old_text", "oldText"})
_NEW = frozenset({"new_string", "newString", "new_str", "new_text", "newText", "new_source"})
_WHOLE = frozenset({"content", "contents", "file_text"})
_OTHER = (
    *("replace_all", "replaceAll", "instruction", "expected_replacements", "allow_multiple"),
    *("insert_line", "record_as_artifact"),
)
_NOTEBOOK = ("cell_id", "cell_type", "edit_mode")
_ARGUMENT = regex(rf"\n({'|'.join([*_OLD, *_NEW, *_WHOLE, *_OTHER, *_NOTEBOOK])}): ")
_PATCHED = regex(r"\*\*\* (Add|Update|Delete) File: (.+)(?:\n\*\*\* Move to: (.+))?")
_SUBSTITUTION = regex(r"\d*s([/|#])((?:(?!\1).)+)\1((?:(?!\1)[^\\&$])*)\1g?")
_ADDED = regex(r"\n\+(?!\+\+ )(.*)")
_REMOVED = regex(r"\n-(?!-- )(.*)")


def edits_in(call: str, paths: Sequence[str], result: str) -> list[Edit]:
    """At least one for each of `paths`, the files that the call changed."""
    subject = call.partition("\n")[0]
    if _ARGUMENT.match(call, len(subject)) and _named(subject, paths[:1]):
        found = list(_from_arguments(call, paths[0]))
    elif "*** Begin Patch" in call:
        found = list(_from_patch(call, paths))
    elif len(paths) == 1 and "\n@@ " not in call and _ARGUMENT.search(f"\n{call}", 0, 1000):
        found = list(_from_arguments(f"\n{call}", paths[0]))
    else:
        found = list(_from_sections(call, paths, result))
    told = {path for edit in found for path in (edit.path, edit.moved_from)}
    return found + [Edit(path) for path in paths if path not in told]


def needs_result(call: str) -> bool:
    """Whether only the result tells a new file's text from a deleted one's."""
    return not (_ARGUMENT.search(call) or "*** Begin Patch" in call)


def _from_arguments(call: str, path: str) -> Iterator[Edit]:
    """One for each replacement: joined, parts of different lines would read as whole lines."""
    _, *pieces = _ARGUMENT.split(call)
    named = list(zip(pieces[::2], pieces[1::2], strict=True))
    olds = [text for name, text in named if name in _OLD]
    news = [text for name, text in named if name in _NEW or name in _WHOLE]
    if len(olds) == len(news) > 1:
        yield from (Edit(path, old, new) for old, new in zip(olds, news, strict=True))
        return
    old, new = "\n".join(olds), "\n".join(news)
    yield Edit(path, old, new, whole=not old and any(name in _WHOLE for name, _ in named))


def _from_patch(call: str, paths: Sequence[str]) -> Iterator[Edit]:
    _, *pieces = _PATCHED.split(call)
    for at in range(0, len(pieces), 4):
        action, name, new_name, body = pieces[at : at + 4]
        if not (path := _named(name, paths)):
            continue
        if new_name and (target := _named(new_name, paths)):
            yield Edit(target, moved_from=path)
            path = target
        yield from_diff(path, body)._replace(whole=action == "Add", deleted=action == "Delete")


def _from_sections(call: str, paths: Sequence[str], result: str) -> Iterator[Edit]:
    """Each file's path on a line, then a unified diff or all its text."""
    heading = r"\n(?:\+\+\+ (?:b/)?|(?=/)|(?<=\A\n))(.+)"
    text = f"\n{call}"
    headings = [
        (found, path) for found in re.finditer(heading, text) if (path := _named(found[1], paths))
    ]
    ends = [found.start() for found, _ in headings[1:]] + [len(text)]
    for (found, path), end in zip(headings, ends, strict=False):
        body = text[found.end() : end]
        if "\n@@" in body:
            yield from_diff(path, body)
        elif any(_named(name, [path]) for name in re.findall(r"^D (.+)", result, re.MULTILINE)):
            yield Edit(path, deleted=True)
        elif body.strip() and not re.match(r"\n\w+: ", body):
            yield Edit(path, new=body, whole=True)


def from_diff(path: str, diff: str) -> Edit:
    return Edit(path, "\n".join(_REMOVED.findall(diff)), "\n".join(_ADDED.findall(diff)))


def _named(name: str, paths: Sequence[str]) -> str | None:
    """The path that a call means by `name`, which may be relative, or from a teammate's machine."""
    parts = os.path.normpath(name.strip()).split("/")[::-1]

    def shared(path: str) -> tuple[int, int]:
        pairs = zip(parts, reversed(path.split("/")), strict=False)
        return sum(takewhile(bool, (ours == theirs for ours, theirs in pairs))), -len(path)

    best = max(paths, key=shared)
    return best if shared(best)[0] else None


def edits_by(command: Command, is_known: Callable[[str], bool]) -> Iterator[Edit]:
    """What a shell command plainly did to files. Logs and build products are not `is_known`."""
    by_git = command.words[:2] in (["git", "rm"], ["git", "mv"])
    program, *arguments = command.words[by_git:]
    if program not in ("tee", "rm", "mv", "sed", "perl"):
        yield from _redirected(command, is_known)
        return
    options = [word for word in arguments if word.startswith("-")]
    paths = [path for word in arguments if word not in options and (path := command.path(word))]
    if program == "tee" and command.document is not None:
        yield from (Edit(path, new=command.document, whole="-a" not in options) for path in paths)
    elif program == "rm" and "--cached" not in options:
        yield from (Edit(path, deleted=True) for path in paths if is_known(path))
    elif program == "mv":
        for path in filter(is_known, paths[:-1]):
            inside = os.path.join(paths[-1], os.path.basename(path))
            into = len(paths) > 2 or arguments[-1].endswith(("/", ".")) or is_known(inside)
            yield Edit(inside if into else paths[-1], moved_from=path)
    elif program in ("sed", "perl") and any(re.match(r"-[0a-zE]*i|--in-p", o) for o in options):
        literal = [found for word in arguments if (found := _SUBSTITUTION.fullmatch(word))]
        old, new = ("\n".join(found[part] for found in literal) for part in (2, 3))
        yield from (Edit(path, old, new) for path in paths if is_known(path))


def _redirected(command: Command, is_known: Callable[[str], bool]) -> Iterator[Edit]:
    program, *arguments = command.words
    if not (path := command.path(command.output or "")):
        return
    if program == "cat" and command.document is not None:
        yield Edit(path, new=command.document, whole=not command.appends)
    elif is_known(path):
        said = " ".join(arguments).replace("\\n", "\n") if program == "echo" else ""
        yield Edit(path, new="" if "$" in said else said)
