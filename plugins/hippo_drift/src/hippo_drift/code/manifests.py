"""The scripts, targets and programs that a build file lists."""

import json
import re
from collections.abc import Iterator

from hippo_core.lazy import regex

_MANIFEST = regex(
    r"(?:^|/)(?:(?P<script>package\.json|composer\.json|deno\.json)"
    r"|(?P<make>(?:GNU)?[Mm]akefile(?:\.\w+)?|[^/]+\.mk|CMakeLists\.txt)"
    r"|(?P<just>\.?[Jj]ustfile|[^/]+\.just)|(?P<rake>Rakefile|[^/]+\.rake)"
    r"|(?P<task>Taskfile\.ya?ml)|(?P<program>pyproject\.toml|Cargo\.toml|setup\.(?:py|cfg)|[^/]+\.gemspec))$"
)
_RULE = regex(rb"^([\w$%][^:=\n\t]*)::?(?![:=])", re.M)
_ASSIGNED = regex(rb"^\w+ *[:+?]?=((?:.*\\\n)*.*)", re.M)
_ENTRIES = {
    "just": rb"(?m)^(?:alias +([\w-]+)|@?([\w-]+)(?: [^:\n]*)?:(?!=))",
    "rake": rb"""task[ (]+[:"']?([\w-]+)""",
    "task": rb"(?m)^  ([\w:-]+):",
    "program": rb"""(?m)^(?: *\w+\.)?name *= *["']([\w-]+)|([\w-]+)["']? *= *["']?[\w.]+:\w""",
}
_GENERATED_TARGETS = (b"all", b"install", b"uninstall", b"clean", b"check", b"test", b"dist")


def manifest_kind(path: str) -> str | None:
    return found.lastgroup if (found := _MANIFEST.search(path)) else None


def listed(path: str, code: bytes) -> Iterator[bytes]:
    """Each after its kind, as in `make lint`, `script build` and `program shop`."""
    kind = manifest_kind(path)
    if kind == "script":
        yield from (entry.encode(errors="replace") for entry in _in_json(code))
    elif kind == "make":
        yield from (b"make " + target for target in _targets(path, code))
    elif kind:
        for entry in re.finditer(_ENTRIES[kind], code):
            yield kind.encode() + b" " + b"".join(entry.groups(b""))


def _targets(path: str, code: bytes) -> Iterator[bytes]:
    if path.endswith((".txt", ".am", ".in", ".PL")):
        yield from _GENERATED_TARGETS
        yield from re.findall(rb"add_(?:custom_target|executable|library)\(\s*([\w-]+)", code)
    targets = b" ".join(_RULE.findall(code))
    yield from (target.partition(b"%")[0] for target in targets.split())
    for values in _ASSIGNED.finditer(code) if b"$" in targets else ():
        if re.search(rb"[({]%s\b" % re.split(rb"\W", values[0])[0], targets):
            yield from values[1].split()


def _in_json(code: bytes) -> Iterator[str]:
    try:
        manifest = json.loads(code)
    except (ValueError, RecursionError):
        # In the middle of an edit or a merge, its scripts are not gone.
        keys = re.findall(r'"([^"\n]+)"\s*:', code.decode(errors="replace"))
        manifest = {"scripts": dict.fromkeys(keys)}
    sections = {"scripts": "script", "tasks": "script", "bin": "program"}
    sections |= dict.fromkeys(("dependencies", "devDependencies"), "package")
    if isinstance(manifest, dict):
        yield f"program {str(manifest.get('name')).rpartition('/')[2]}"
        for section, kind in sections.items():
            if isinstance(entries := manifest.get(section), dict):
                yield from (f"{kind} {name}" for name in entries)
