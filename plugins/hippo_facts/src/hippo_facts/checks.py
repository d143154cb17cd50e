"""A vault's part of `hippo doctor` and `hippo check`."""

import shlex
from collections import Counter
from collections.abc import Iterator
from typing import Literal

import yaml

from hippo_core.errors import HippoError
from hippo_core.providers import Check, Finding
from hippo_core.scrubber import MARK
from hippo_core.text import count
from hippo_core.workspace import Workspace
from hippo_facts import keys
from hippo_facts.config import CONFIG_FILE
from hippo_facts.entity import SECRET_SCHEME, Entity
from hippo_facts.names import words
from hippo_facts.sealed_files import EPISODES, OFFERED, PREVIOUS, SealedField, mismatch_warning
from hippo_facts.secrecy import DATE, looks_secret
from hippo_facts.splicing import compose
from hippo_facts.vault import Vault, require_vault
from hippo_git.exposure import exposure, tracked_files

_SHOWN = 5
_Row = tuple[Literal["warn", "problem"], str]


def check_notes(workspace: Workspace) -> Iterator[Check]:
    problems: list[str] = []
    try:
        vault = require_vault(workspace, problems.append)
        entities = list(vault.entities())
    except HippoError as error:
        yield Check("facts", "problem", str(error))
        return
    disputes = list(vault.disputes())
    for entity in entities:
        problems += (f"{entity.path} gives {name} twice; keep one" for name in _repeated(entity))
    if len(problems) > _SHOWN:
        problems = [*problems[:_SHOWN], f"and {len(problems) - _SHOWN:,} more"]
    if problems:
        yield Check("facts", "problem", "; ".join(problems))
    else:
        notes = count(len(entities), "entity note")
        yield Check("facts", "ok", f"{notes}, {count(len(disputes), 'open dispute')}")


def _repeated(entity: Entity) -> list[str]:
    root = compose(entity.note.front_matter)
    blocks = [node for key, node in (root.value if root else ()) if key.value.lower() == "facts"]
    fields = Counter(
        "_".join(words(key.value)) or key.value
        for block in blocks
        if isinstance(block, yaml.MappingNode)
        for key, _ in block.value
    )
    repeated = [name for name, times in fields.items() if times > 1]
    return ["`facts:`", *repeated] if len(blocks) > 1 else repeated


def check_secrets(vault: Vault) -> list[Check]:
    """Decrypts nothing."""
    files = [path for path in vault.store.walk(vault.config.secrets) if path.endswith(".age")]
    rows = []
    for findings in (_recipient(vault), _identity(vault), _files(vault, files), _git(vault, files)):
        try:
            rows += [Check("secrets", *finding) for finding in findings]
        except HippoError as error:
            rows.append(Check("secrets", "problem", str(error)))
    return rows or [Check("secrets", "ok", f"Secrets are sealed for {vault.config.recipient}.")]


def _recipient(vault: Vault) -> Iterator[_Row]:
    file = vault.config.path(CONFIG_FILE)
    if not vault.config.recipient:
        yield "warn", f"{file} has no recipient, so secrets wait; run `hippo secrets keygen`."
        return
    recipient, own = str(keys.parse_recipient(vault.config.recipient)), keys.own_recipients()
    if own and recipient not in own:
        advice = "if nobody meant that, run `hippo secrets keygen --reuse`"
        yield "warn", f"The recipient in {file} is not this machine's identity; {advice}."


def _identity(vault: Vault) -> Iterator[_Row]:
    file = keys.identity_file()
    if not file.exists():
        return
    if file.resolve().is_relative_to(vault.workspace.root.resolve()):
        yield "problem", f"The identity {file} is inside the workspace; move it out."
    if file.stat().st_mode & 0o077:
        yield "problem", f"Others can read the identity; run `chmod 600 {shlex.quote(str(file))}`."
    keys.read_identities()


def _files(vault: Vault, files: list[str]) -> Iterator[_Row]:
    aside = (f".{PREVIOUS}/", f".{OFFERED}/", f"/{EPISODES}/")
    unclaimed = {path for path in files if not any(folder in path for folder in aside)}
    for note in vault.paths():
        if SECRET_SCHEME.encode() not in (vault.store.read(note) or b""):
            continue
        try:
            entity = vault.at(note)
            yield from _left_plain(entity) if entity else ()
            for fact in entity.facts.values() if entity else ():
                if not fact.is_secret:
                    continue
                sealed = SealedField(vault, fact.value)
                unclaimed.discard(sealed.path)
                if sealed.of(fact.claim):
                    continue
                if ciphertext := sealed.current:
                    yield "warn", mismatch_warning(ciphertext)
                else:
                    advice = "restore it from git, or run `hippo secrets set`"
                    yield "problem", f"{note} refers to {sealed.path}, which is missing; {advice}."
        except HippoError as error:
            yield "warn", str(error)
    for path in sorted(unclaimed):
        yield "warn", f"No note refers to {path}; `hippo secrets show` opens it, or delete it."


def _left_plain(entity: Entity) -> Iterator[_Row]:
    facts = entity.current_facts
    sealing = {id for fact in facts.values() if fact.is_secret for id in fact.src}
    for field, fact in facts.items():
        is_plain = not (fact.is_secret or MARK in fact.value or DATE.fullmatch(fact.value))
        if is_plain and sealing.intersection(fact.src) and looks_secret(field, fact.value):
            what = f"{entity.path} has {field} in plain text, though it was reported with a secret"
            command = shlex.join(["hippo", "secrets", "set", entity.slug, field])
            yield "warn", f"{what}; if it is one too, run `{command}`."


def _git(vault: Vault, files: list[str]) -> Iterator[_Row]:
    inbox = f"{vault.config.inbox}/"
    found = exposure(vault.workspace.root, [inbox, *files])
    if found is None:
        return
    if lost := [path for path in files if path in found.ignored and path not in found.tracked]:
        advice = f"`git check-ignore -v {shlex.quote(lost[0])}` names the rule to remove"
        yield "warn", f"Git ignores ciphertext, so clones will lack it; {advice}."
    if inbox in found.tracked:
        advice = f"run `git rm -r --cached {shlex.quote(inbox)}`; earlier commits keep its text"
        yield "problem", f"Git tracks the inbox, which holds plain text; {advice}."
    if inbox not in found.ignored:
        yield "problem", "Git does not ignore the inbox; run `hippo facts init`."


def check_inbox(vault: Vault) -> Iterator[Finding]:
    what = "is in the inbox, which is personal; untrack it with `git rm --cached`"
    for path in tracked_files(vault.workspace.root) or ():
        is_placeholder = path.endswith(("/.gitignore", "/.gitkeep"))
        if path.startswith(f"{vault.config.inbox}/") and not is_placeholder:
            yield Finding(path, 1, "problem", what)
