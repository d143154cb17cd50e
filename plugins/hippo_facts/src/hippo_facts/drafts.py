"""Edits to a vault, collected in memory and then submitted to the gate as one."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Literal

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import Evidence, Outcome, submit_texts
from hippo_core.notes import Note, front_matter_values
from hippo_core.review import Criteria
from hippo_core.scrubber import MARK
from hippo_facts.disputes import Dispute, revised
from hippo_facts.entity import (
    LOCK,
    SECRET_SCHEME,
    Claim,
    Entity,
    Fact,
    Relation,
    from_plain_markdown,
)
from hippo_facts.entity_writing import (
    as_plain_markdown,
    outdated_rows,
    rendered,
    with_fact,
    with_region,
)
from hippo_facts.names import comparable, field_name, slug_of, unlinked
from hippo_facts.past import without_values
from hippo_facts.precedence import CLI, Decision, Since, as_sealed, decide, decide_secret
from hippo_facts.sealed_files import reference_to
from hippo_facts.splicing import put
from hippo_facts.vault import Vault, named

MAX_VALUE_CHARACTERS = 2000


class Draft:
    """Nothing is written before `submit`, so dropping a draft undoes it.

    An `Entity` never changes. Methods accept an outdated one and work on its present state.
    """

    def __init__(self, vault: Vault) -> None:
        self.vault = vault
        self._seen: dict[str, str | None] = {}
        self._edited: dict[str, str] = {}
        self.corrected: set[str] = set()
        """The entity notes in which a value gave way, or a dispute was settled."""
        self.unsummed: set[str] = set()
        """Those of them whose summary lost something by it."""

    @property
    def texts(self) -> dict[str, str]:
        """The new text of each changed file, by workspace path."""
        return {path: text for path, text in self._edited.items() if text != self._seen[path]}

    @property
    def touched(self) -> list[Entity]:
        """The entities that were changed or created."""
        notes = (Note(path, text) for path, text in self.texts.items() if self.vault.type_at(path))
        return list(map(self.vault.parse, notes))

    def read(self, path: str) -> Note | None:
        """Any note, as this draft has it."""
        if path not in self._seen:
            note = self.vault.note(path)
            self._seen[path] = note.text if note else None
        text = self._edited.get(path, self._seen[path])
        return None if text is None else Note(path, text)

    def write(self, note: Note) -> None:
        """Have any note, such as a page of the chronicle, submitted with the rest."""
        self.read(note.path)
        self._edited[note.path] = note.text

    def current(self, entity: Entity) -> Entity:
        note = self.read(entity.path)
        if note is None:
            raise HippoError(f"{entity.path} was removed meanwhile; try again")
        return self.vault.parse(note)

    def entity(self, name: str) -> Entity | None:
        """As `Vault.find`, with this draft's edits."""
        found = self.vault.find(name)
        drafted = [each for each in self.touched if not found or each.path != found.path]
        here = [self.current(found)] if found else []
        return named(unlinked(name), here + drafted) or next(iter(here), None)

    def create(
        self, type: str, title: str, aliases: Iterable[str] = (), tags: Iterable[str] = ()
    ) -> Entity:
        """A new entity. If its slug is taken, the slug gets a number."""
        kind = self.vault.config.types.get(type.lower())
        if kind is None:
            types = ", ".join(self.vault.config.types)
            raise HippoError(f"no type is named {type!r}; choose from {types}")
        slug, number = slug_of(title), 1
        while self.entity(slug):
            number += 1
            slug = f"{slug_of(title)}-{number}"
        note = Note(f"{kind.folder}/{slug}.md", "")
        values = {"type": type.lower(), "title": " ".join(title.split())}
        lists = {"aliases": list(dict.fromkeys(aliases)), "tags": list(dict.fromkeys(tags))}
        for key, value in (values | lists).items():
            note = put(note, [key], value) if value else note
        return self._save(note)

    def report(
        self,
        entity: Entity,
        field: str,
        value: str,
        reporter: str,
        at: datetime,
        src: Sequence[str] = (),
        since: Since = Since.NOTHING,
    ) -> Decision:
        """Apply precedence, and open, extend or resolve the field's dispute.

        Raises `HippoError` for a secret field; ask `Vault.is_secret_field` first.
        """
        entity, value = self.current(entity), value.strip()
        field = entity.field(field) or field_name(field)
        if self.vault.is_secret_field(entity, field) or value.startswith(SECRET_SCHEME):
            raise HippoError(
                f"{field} of {entity.slug} is secret and takes no typed value; "
                f"use `hippo secrets set {entity.slug} {field}`"
            )
        check_length(field, value)
        claim, stored = self._claim(value, reporter, at, src), entity.facts.get(field)
        dispute = self._dispute(entity, field)
        threshold = self.vault.config.canon_threshold
        rank_of = partial(self.vault.rank, entity=entity)
        decision = decide(stored, claim, rank_of, threshold, since)
        if stored and decision.action == "disputed":
            self._add_to_dispute(dispute, stored.claim, claim)
        elif dispute.is_open and decision.action != "kept" and self.vault.config.is_human(reporter):
            self.write(revised(dispute, dispute.claims, ruling=value, **_resolved()))
        if decision.fact != stored:
            self._set(entity, field, decision.fact, dispute)
        return decision

    def report_secret(
        self,
        entity: Entity,
        field: str,
        reporter: str,
        at: datetime,
        src: Sequence[str] = (),
        since: Since = Since.NOTHING,
    ) -> Decision:
        """Report `secret://<slug>/<field_name(field)>`. Offer its ciphertext before `submit`.

        Without `src` it is sealed outright. Otherwise it may be outdated, or become a claim.
        Where it wins, plain values that the field or its dispute held are dropped.
        """
        entity = self.current(entity)
        claim = self._claim(reference_to(entity.slug, field), reporter, at, src)
        field = entity.field(field) or field_name(field)
        stored, dispute = entity.fact(field), self._dispute(entity, field)
        if stored and stored.value == MARK:
            stored, since = None, since if since is Since.RULED else Since.NOTHING
        rank_of = partial(self.vault.rank, entity=entity)
        decision = (
            decide_secret(stored, claim, rank_of, since)
            if src
            else as_sealed(stored, claim, rank_of(reporter))
        )
        if decision.action == "kept":
            return decision
        if stored and decision.action == "disputed":
            is_typed = not stored.is_secret and self.vault.is_secret_field(entity, field)
            held = stored.claim._replace(value=LOCK) if is_typed else stored.claim
            self._add_to_dispute(dispute, held, claim)
        elif dispute.claims:
            self.write(revised(dispute, (), ruling="", **_resolved()))
        self._set(entity, field, decision.fact, dispute)
        return decision

    def rule_for_secret(self, dispute: Dispute, kept: Claim) -> Decision:
        """Make canon of a claim whose value cannot be typed."""
        entity = self._disputed_entity(dispute)
        field = entity.field(dispute.field) or field_name(dispute.field)
        if kept.value == LOCK:
            if (stored := entity.fact(field)) is None:
                raise HippoError(f"{entity.path} has lost that value; use `hippo secrets set`")
            kept = stored.claim
        # The owner's own claim keeps its reporter and time, by which its label may be known.
        if kept.src and not (kept.by == CLI or self.vault.config.is_human(kept.by)):
            kept = self._claim(kept.value, self.vault.config.human, clock.now(), kept.src)
        fact = Fact(kept.value, "canon", kept.by, kept.at, kept.src)
        self.write(revised(dispute, (), ruling="", **_resolved()))
        self._set(entity, field, fact, dispute)
        return Decision("resolved", fact)

    def _disputed_entity(self, dispute: Dispute) -> Entity:
        if entity := self.entity(dispute.entity):
            return entity
        raise HippoError(f"{dispute.note.path} is about an entity that is gone; delete it")

    def _set(self, entity: Entity, field: str, fact: Fact, dispute: Dispute) -> None:
        old = entity.facts.get(field)
        is_settled = old is not None and old.status == "disputed" != fact.status
        told = list(outdated_rows(entity).values())
        if old and (is_settled or comparable(old.value) != comparable(fact.value)):
            told += [old.value, *(claim.value for claim in dispute.claims if is_settled)]
        if told:
            entity = self.drop_from_summary(entity, told)
        self._save(with_fact(entity, field, fact))

    def drop_from_summary(self, entity: Entity, values: Iterable[str]) -> Entity:
        """Drop the sentences with values that gave way, or all, as they may be in other words."""
        entity = self.current(entity)
        summary = from_plain_markdown(entity.summary)
        rest = without_values(summary, values)
        self.corrected.add(entity.path)
        if summary:
            self.unsummed.add(entity.path)
        return self.set_summary(entity, "" if rest == summary else rest)

    def rule(self, dispute: Dispute, value: str, at: datetime) -> Decision:
        """Make the value the human's canon, with the sources of every claim."""
        entity = self._disputed_entity(dispute)
        sources = list(dict.fromkeys(each for claim in dispute.claims for each in claim.src))
        human = self.vault.config.human
        if stored := entity.fact(dispute.field):
            with suppress(ValueError):  # A ruling is never outdated by the value that it rules on.
                at = max(at, clock.parse_time(stored.at or ""))
        decision = self.report(entity, dispute.field, value, human, at, sources)
        if dispute.note.path not in self.texts:
            self.write(revised(dispute, dispute.claims, ruling=value, **_resolved()))
        return decision

    def relate(self, entity: Entity, rel: str, target: Entity) -> Entity:
        """Add a relation, unless it is there or the vault's `relations` do not allow it."""
        entity, rel = self.current(entity), field_name(rel)
        allowed = list(map(field_name, self.vault.config.relations)) or [rel]
        known = Relation(rel, target.slug) in entity.relations or entity.path == target.path
        if known or rel not in allowed:
            return entity
        return self._extend(entity, "relations", [{"rel": rel, "target": f"[[{target.slug}]]"}])

    def add_aliases(self, entity: Entity, aliases: Iterable[str]) -> Entity:
        entity = self.current(entity)
        known = set(map(comparable, (entity.slug, entity.title, *entity.aliases, "")))
        new = {comparable(each): each for each in aliases if comparable(each) not in known}
        return self._extend(entity, "aliases", list(new.values())) if new else entity

    def set_summary(self, entity: Entity, summary: str) -> Entity:
        """The summary is one paragraph of plain text."""
        note = self.current(entity).note
        return self._save(with_region(note, "summary", as_plain_markdown(summary)))

    def scrub(self, entity: Entity, redact: Callable[[str], str]) -> Entity:
        """Redact the title, and drop each alias that `redact` would change. The slug stays."""
        entity = self.current(entity)
        note = entity.note
        if (title := redact(entity.title)) != entity.title:
            note = put(note, ["title"], title)
        kept = [alias for alias in entity.aliases if redact(alias) == alias]
        if tuple(kept) != entity.aliases:
            note = put(note, ["aliases"], kept)
        return entity if note == entity.note else self._save(note)

    def submit(
        self,
        app: Hippo,
        evidence: Sequence[Evidence] = (),
        wording: Literal["model", "rendered", "fixed"] = "fixed",
        *,
        pass_: str = "facts",
        criteria: Criteria | None = None,
    ) -> Outcome:
        """Submit every changed file as one. Nothing was written unless the status is `applied`."""
        texts = self.texts
        outcome = submit_texts(
            app,
            self.vault.workspace,
            texts,
            seen={path: self._seen[path] for path in texts},
            pass_=pass_,
            wording=wording,
            evidence=evidence,
            criteria=criteria,
        )
        if outcome.status == "applied":
            self.vault.add_written(texts)
            self._seen.update(texts)
        return outcome

    def _claim(self, value: str, reporter: str, at: datetime, src: Sequence[str]) -> Claim:
        by = self.vault.config.human if self.vault.config.is_human(reporter) else reporter
        # A time still to come would outlast every correction made until then.
        moment = min(at, clock.now()).replace(microsecond=0)
        return Claim(value, by, clock.format_time(moment), tuple(src))

    def _dispute(self, entity: Entity, field: str) -> Dispute:
        return self.vault.dispute(entity, field, self.read)

    def _add_to_dispute(self, dispute: Dispute, stored: Claim, claim: Claim) -> None:
        if not dispute.is_open:
            opened = clock.format_time(clock.now().replace(microsecond=0))
            keys = {"status": "open", "ruling": "", "opened": opened, "resolved": ""}
            self.write(revised(dispute, (stored, claim), **keys))
            return
        claims = list(dispute.claims)
        for place, earlier in enumerate(claims):
            if (earlier.by, comparable(earlier.value)) == (claim.by, comparable(claim.value)):
                if not claim.value.startswith(SECRET_SCHEME):
                    claim = claim._replace(src=tuple(dict.fromkeys(earlier.src + claim.src)))
                elif place == 0:
                    continue  # The value in dispute stays a choice.
                claims[place] = claim
                break
        else:
            claims.append(claim)
        self.write(revised(dispute, claims))

    def _extend(self, entity: Entity, key: str, items: Sequence[object]) -> Entity:
        old = front_matter_values(entity.note).get(key) or []
        return self._save(
            put(entity.note, [key], [*(old if isinstance(old, list) else [old]), *items])
        )

    def _save(self, note: Note) -> Entity:
        note = rendered(self.vault.parse(note), self.vault.config.human)
        self.write(note)
        return self.vault.parse(note)


def _resolved() -> dict[str, str]:
    return {"status": "resolved", "resolved": clock.format_time(clock.now().replace(microsecond=0))}


def check_length(field: str, value: str) -> None:
    if not 0 < len(value) <= MAX_VALUE_CHARACTERS:
        raise HippoError(f"{field} needs a value of 1 to {MAX_VALUE_CHARACTERS:,} characters")
