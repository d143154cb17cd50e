"""Validates a pack, finding all of its errors at once."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence, Sized
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from hippo_core.errors import HippoError
from hippo_core.redaction import hidden_characters, redact
from hippo_dream.core_pack import CORE_PASSES
from hippo_dream.passes import BrokenPassError, Pass, read_pass
from hippo_packs import manifest
from hippo_packs.cases import Case, read_cases
from hippo_packs.contents import Contents, Files, Finding, error, place, size_errors
from hippo_packs.warnings import find_warnings

if TYPE_CHECKING:
    from hippo_packs.themes.stylesheet import Theme

_THEME_PATH = re.compile(r"pack\.toml|README\.md|LICENSE(\.md)?|theme\.(css|json)")
_KNOWN_PATH = re.compile(
    r"""pack\.toml | README\.md | LICENSE(\.md)?
    | passes/[^/]+\.toml | (prompts|personas)/[^/]+\.md | templates/.+\.md
    | tests/[^/]+/(case\.toml | notes/.+\.md | transcripts/[^/]+\.jsonl)""",
    re.VERBOSE,
)
# A marker in code quotes, or with a stand-in for its name, only describes the real ones.
_FORGED_MARKER = re.compile(
    r"^[ \t]*<<<\s*(?:UNTRUSTED|END)\b|(?<!`)<<<\s*(?:UNTRUSTED|END)\s+(?!name\b)\w",
    re.MULTILINE | re.IGNORECASE,
)


class RefusalError(HippoError):
    """hippo will not take the pack, and has written nothing."""


class Pack(NamedTuple):
    manifest: manifest.Manifest
    files: Files
    passes: Sequence[Pass]
    cases: Sequence[Case]
    findings: Sequence[Finding]
    theme: Theme | None = None

    @property
    def name(self) -> str:
        return self.manifest.name

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.level == "error"]

    @property
    def templates(self) -> list[str]:
        return [path for path in self.files if path.startswith("templates/")]

    def require_valid(self, subject: str = "the pack is not valid") -> None:
        if errors := self.errors:
            first = str(errors[0]).removeprefix("error ")
            raise RefusalError(f"{subject} ({first}{_and_the_rest(errors)})")


def check(contents: Contents) -> Pack:
    files = contents.files
    described = manifest.read_manifest(files)
    if not contents.complete:
        return Pack(described, files, [], [], contents.findings)
    names = [found[1] for path in files if (found := re.fullmatch(r"passes/([^/]+)\.toml", path))]
    passes, pass_errors = _read_passes(described.name, names, files)
    cases, case_errors = read_cases(files, names)
    is_theme = manifest.is_theme(files)
    errors = [*manifest.manifest_errors(files), *_layout_errors(contents, is_theme=is_theme)]
    errors += [*size_errors(files), *pass_errors, *case_errors]
    theme, about_theme = None, list[Finding]()
    if is_theme:
        from hippo_packs.themes.checking import check_theme

        theme, about_theme = check_theme(contents)
    errors += [error(path, fault) for path in files for fault in _text_faults(path, files[path])]
    findings = [
        *contents.findings,
        *dict.fromkeys([*errors, *about_theme]),
        *find_warnings(files, passes, all_read=not pass_errors),
    ]
    order = ("skipped", "ignored", "error", "warning")
    findings.sort(key=lambda finding: (order.index(finding.level), finding.file))
    return Pack(described, files, passes, cases, findings, theme)


def _read_passes(pack: str, names: Sequence[str], files: Files) -> tuple[list[Pass], list[Finding]]:
    passes, errors = [], []
    for name in names:
        file = f"passes/{name}.toml"
        if name.casefold() in CORE_PASSES:
            errors.append(error(file, f"the name {name} is reserved for the core pack"))
        try:
            found = read_pass(pack, name, lambda p: files[p].encode() if p in files else None)
        except BrokenPassError as broken:
            errors += [error(*problem) for problem in broken.problems]
            continue
        passes.append(found)
        for path, folder in zip(found.files, ("prompts/", "personas/"), strict=True):
            if not path.startswith(folder):
                errors.append(error(file, f"{path!r} must be a file in {folder}"))
    return passes, errors


def _layout_errors(contents: Contents, *, is_theme: bool) -> Iterator[Finding]:
    present = {*contents.files, *contents.unread}
    if not is_theme and not any(path.startswith("passes/") for path in present):
        yield error("passes", "the pack has no pass")
    for path in (manifest.FILE, "README.md"):
        if path not in present:
            yield error(path, "it is missing")
    spellings: dict[str, str] = {}
    for path in contents.files:
        if path == manifest.THEME_FILE and not is_theme:
            yield error(path, f'only a theme has it; put kind = "theme" in {manifest.FILE}')
        elif not (_THEME_PATH if is_theme else _KNOWN_PATH).fullmatch(path):
            yield error(path, f"a {'theme' if is_theme else 'pack'} has no such file")
        for part in map(str, (path, *PurePosixPath(path).parents)):
            if (other := spellings.setdefault(part.casefold(), part)) != part:
                yield error(part, f"it differs from {other} only in case")


def _text_faults(path: str, text: str) -> Iterator[str]:
    if hidden := list(hidden_characters(text)):
        character = text[hidden[0]]
        name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
        yield f"{place(text, hidden[0])}: a hidden character, {name}{_and_the_rest(hidden)}"
    if path.startswith("tests/"):
        if redact(text) != text:
            yield "redaction would change it; take out the secret, address or encoded data"
    elif path != "README.md" and (forged := _FORGED_MARKER.search(text)):
        yield f"{place(text, forged.start())}: it forges one of hippo's block markers"


def _and_the_rest(items: Sized) -> str:
    return f", and {len(items) - 1:,} more" if len(items) > 1 else ""
