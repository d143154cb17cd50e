"""Starts a note, and knows which of its text is only the template's."""

import re

from hippo_catalog.escaping import visible_line
from hippo_catalog.roots import Root
from hippo_core import clock
from hippo_core.errors import HippoError
from hippo_core.redaction import redact

_PLACEHOLDER = "(one sentence on what this is and when to use it)"
_SECTIONS = ("FACT", "Decision", "Pitfall", "Related")
_MAX_NAME_BYTES = 200
# The Chinese in both patterns recognises notes that Hippocampus's `mem add` started.
PLACEHOLDER = re.compile(f"{re.escape(_PLACEHOLDER)}|\uff08一句话\uff1a")
TEMPLATE_HEADINGS = re.compile(
    f"## (?:{'|'.join(_SECTIONS)}|(?:FACT|坑)\uff08.*|决策\uff0f结论|相关) *$",
    re.IGNORECASE | re.MULTILINE,
)


def add_note(root: Root, slug: str, kind: str, pack: str | None, title: str | None) -> str:
    """Returns the new file's full path."""
    name = re.sub(r"[^0-9A-Za-z\u4e00-\u9fff._-]+", "-", slug.removesuffix(".md")).strip("-")
    name = name.lstrip(".-")  # A dotfile would never be listed.
    if not name or len(name.encode()) > _MAX_NAME_BYTES:
        raise HippoError(f"a slug needs 1 to {_MAX_NAME_BYTES} bytes of letters or digits")
    if redact(slug) != slug:
        raise HippoError("the slug holds a secret or an email address; choose another")
    if not re.search(r"\d{4}-\d\d-\d\d", name):
        name = f"{clock.now().astimezone():%Y-%m-%d}-{name}"
    keys = [f"name: {name}", f"description: {_PLACEHOLDER}", "metadata:", f"  type: {kind}"]
    if pack:
        keys.append(f"  pack: {pack}")
    headings = [f"# {redact(visible_line(title or '')) or name}", *(f"## {s}" for s in _SECTIONS)]
    file = root.place(root.path_of(f"{name}.md"))
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        with file.open("x", encoding="utf-8", newline="\n") as out:
            out.write("\n".join(["---", *keys, "---", "", "\n\n".join(headings), ""]))
    except FileExistsError:
        raise HippoError(f"{file} exists; edit it, or choose another slug") from None
    return str(file)
