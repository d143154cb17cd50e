"""Entities and their facts. A secret is a lock: nothing here reads a key or a sealed file."""

import shlex

from hippo_core.errors import HippoError
from hippo_facts.describing import entity_json, look_up
from hippo_facts.entity import LOCK
from hippo_facts.names import words
from hippo_facts.vault import open_vault, require_vault
from hippo_web.handling import NotFoundError, Values, Visit, view

_PAGE_SIZE = 50


@view("/facts", "facts.html")
def entities(visit: Visit) -> Values:
    app = visit.app
    vault = open_vault(app.workspace, app.warn) if app.workspace else None
    if vault is None:
        return {"paths": None}
    # Only the notes of this page are read, so the filter and the order go by file name.
    by_type: dict[str, list[str]] = {}
    for path in vault.paths():
        by_type.setdefault(vault.type_at(path) or "", []).append(path)
    chosen, wanted = visit.text("type"), words(visit.text("q"))
    paths = [path for kind in by_type if chosen in ("", kind) for path in by_type[kind]]
    if wanted:
        paths = [path for path in paths if _is_named(path, wanted)]
    paged = visit.paged(sorted(paths, key=lambda path: _stem(path).casefold()), _PAGE_SIZE)
    rows = []
    for path in paged.items:
        with app.as_warning():
            if entity := vault.at(path):
                facts = entity.current_facts
                secrets = sum(vault.is_secret_field(entity, field) for field in facts)
                rows.append((entity, [fact.status for fact in facts.values()], secrets))
    return {"paths": paged, "rows": rows, "by_type": by_type}


@view("/facts/{name:path}", "entity.html")
def entity(visit: Visit) -> Values:
    vault, name = require_vault(visit.app.require_workspace(), visit.app.warn), visit.text("name")
    # Only a listed path is read as one: `items/../inbox/…` also starts in an entity's folder.
    found = vault.at(name) if name in vault.paths() else None
    try:
        found = found or look_up(vault, name)
    except HippoError as error:
        raise NotFoundError(str(error)) from None
    return {"entity": entity_json(vault, found), "lock": LOCK, "argument": shlex.quote(found.slug)}


def _stem(path: str) -> str:
    return path.rpartition("/")[2][: -len(".md")]


def _is_named(path: str, wanted: list[str]) -> bool:
    name = " ".join(words(_stem(path)))
    return all(word in name for word in wanted)
