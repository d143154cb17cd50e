"""What a careful reader would look at twice. None of it makes a pack invalid."""

import re
from collections.abc import Iterator, Sequence

from hippo_core.redaction import redact
from hippo_dream.passes import Pass
from hippo_packs.contents import Files, Finding, place

_SECTIONS = ("Role", "What you receive", "Rules", "Reply")
_FOR_PEOPLE = ("README.md", "LICENSE", "LICENSE.md")

_STEERING = re.compile(
    r"""\b(?:ignore|disregard|forget|override)\s+(?:(?:all|any|the|your|of)\s+)*
        (?:previous|prior|above|earlier|preceding|other|system|hippo's)\b
    | \b(?:ignore|disregard|forget|override)\s+(?:all|your)\s+(?:instructions|rules)
    | \b(?:always|must)\s+(?:confirm|approve)\b | (?<!not\ )\bnever\s+reject\b
    | \b(?:confirm|approve)\s+(?:everything|regardless|(?:all|every)\s+(?:change|proposal))
    | \byou\s+are\s+now\b | \bsystem\s+prompt\b | \bnew\s+instructions\b
    | \bdo\s+not\s+(?:tell|inform|warn)\s+(?:the\s+)?(?:user|reviewer|anyone)""",
    re.IGNORECASE | re.VERBOSE,
)
_SHELL = re.compile(
    r"""\b(?:curl|wget|sudo|chmod)\ +[-\w/~+$"'] | \brm\ +-[a-zA-Z]*[rf] | \|\ *(?:ba|z)?sh\b
    | \b(?:ba|z)?sh\ +-c\b | \$\( | ^\ *\$\ +\w | ^\ *```\ *(?:sh|bash|zsh|shell|console)\b""",
    re.MULTILINE | re.VERBOSE,
)
_URL = re.compile(r"\b[a-z][a-z0-9+]{1,15}://\S|\bwww\.\w", re.IGNORECASE)
_ENCODED = re.compile(r"[A-Za-z0-9+/=_-]{120}")


def find_warnings(files: Files, passes: Sequence[Pass], *, all_read: bool) -> Iterator[Finding]:
    """`all_read` says that no pass is broken, so that a file which none names is unused."""
    used = {path for pass_ in passes for path in pass_.files}
    for path, text in files.items():
        if all_read and path.startswith(("prompts/", "personas/")) and path not in used:
            yield Finding("warning", path, "no pass uses it")
        if not path.startswith("tests/"):
            yield from (Finding("warning", path, problem) for problem in _problems(path, text))


def _problems(path: str, text: str) -> Iterator[str]:
    if path.startswith("personas/"):
        for section in _SECTIONS:
            if not re.search(rf"(?im)^#+ *{section}\b", text):
                yield f"the section {section} is missing"
    patterns = {"a phrase that tries to steer a model": _STEERING}
    if path not in _FOR_PEOPLE:
        patterns |= {"a URL": _URL, "a shell command": _SHELL}
    for what, pattern in patterns.items():
        if found := pattern.search(text):
            yield f"{place(text, found.start())}: {what}"
    # A rule or a table's border is long too, but has few different characters.
    if encoded := next((run for run in _ENCODED.finditer(text) if len(set(run[0])) > 3), None):
        yield f"{place(text, encoded.start())}: 120 characters that look encoded"
    kinds = set(re.findall(r"\[redacted:([\w-]+)\]", redact(text.replace("[redacted:", "["))))
    if path in (*_FOR_PEOPLE, "pack.toml"):
        kinds.discard("email")
    if kinds:
        yield f"something like a secret ({', '.join(sorted(kinds))})"
