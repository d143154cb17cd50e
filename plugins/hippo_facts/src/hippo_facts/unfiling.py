"""Takes a sealed value out of the notes, disputes and chronicle that hold it in plain text."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import yaml

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import scrub_notes
from hippo_core.notes import Note, read_notes
from hippo_core.scrubber import MARK
from hippo_facts.chronicle import with_quotes_cleaned
from hippo_facts.disputes import parse_dispute, revised
from hippo_facts.entity import REGION, SECRET_SCHEME, from_plain_markdown
from hippo_facts.entity_writing import as_plain_markdown, rendered, with_region
from hippo_facts.splicing import put, with_texts
from hippo_facts.vault import Vault

Clean = Callable[[str], str]

_NAMED = 5


def unfile(app: Hippo, vault: Vault, clean: Clean, *, prose: bool = False) -> bool:
    """Also from their proposals and snapshots. Says whether any note held it.

    Only a person's command may change the `prose` of an entity's note.
    """
    folders = (vault.config.chronicle, vault.config.disputes)
    logs = (path for folder in folders for path in vault.store.walk(folder))
    paths = [*vault.paths(), *(path for path in logs if path.lower().endswith(".md"))]
    rewrite = partial(_without, vault, clean, prose)
    if changed := scrub_notes(app, vault.workspace, paths, clean, rewrite):
        app.warn(
            f"a secret was erased from {clean(_listed(changed))}; if that was ever committed, "
            "git history keeps it, so treat it as exposed"
        )
    return bool(changed)


def warn_of_prose(app: Hippo, vault: Vault, clean: Clean) -> None:
    written = ((n.path, REGION.sub("", n.body)) for n in read_notes(vault.workspace, app.warn))
    if left := [path for path, text in written if clean(text) != text or clean(path) != path]:
        app.warn(f"a secret stands in the text or name of {clean(_listed(left))}; edit it out")


def _listed(paths: list[str]) -> str:
    more = f" and {len(paths) - _NAMED:,} more" if paths[_NAMED:] else ""
    return ", ".join(paths[:_NAMED]) + more


def _without(vault: Vault, clean: Clean, prose: bool, note: Note) -> Note:
    """A value may also spell a date, a key or a reference, so the note's structure is spared."""
    if note.path.startswith(f"{vault.config.chronicle}/"):
        return with_quotes_cleaned(note, clean)

    def change(text: str) -> str:
        return text if text.startswith(SECRET_SCHEME) else clean(text)

    with suppress(HippoError, yaml.YAMLError):
        if vault.type_at(note.path):
            new = with_texts(note, ("title", "aliases", "tags", "facts"), change)
            return _entity_without(vault, clean, _prose_without(new, clean) if prose else new)
        new = with_texts(note, ("claims", "ruling"), change)
        return note if new == note else revised(dispute := parse_dispute(new), dispute.claims)
    return note


def _entity_without(vault: Vault, clean: Clean, note: Note) -> Note:
    entity = vault.parse(note)
    for key, names in (("aliases", entity.aliases), ("tags", entity.tags)):
        if any(MARK in name for name in names):
            note = put(note, [key], [name for name in names if MARK not in name])
    summary = from_plain_markdown(entity.summary)
    if clean(summary) != summary:
        note = with_region(note, "summary", as_plain_markdown(clean(summary)))
    is_in_a_table = any(clean(found[2]) != found[2] for found in REGION.finditer(note.text))
    return rendered(vault.parse(note), vault.config.human) if is_in_a_table else note


def _prose_without(note: Note, clean: Clean) -> Note:
    text, start = note.text[: note.body_start], note.body_start
    for found in REGION.finditer(note.text, start):
        text, start = text + clean(note.text[start : found.start()]) + found[0], found.end()
    return note._replace(text=text + clean(note.text[start:]))
