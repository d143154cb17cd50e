"""The inbox: a folder of episodes for each reporter, which git ignores."""

import hmac
import posixpath
import re
from datetime import UTC, datetime
from hashlib import sha256
from typing import NamedTuple

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.files import signature
from hippo_core.history import all_erased
from hippo_core.notes import decode_note
from hippo_core.text import with_lf
from hippo_facts.episode import (
    KINDS,
    Episode,
    check_episode,
    episode_text,
    holds_credential,
    parse_episode,
)
from hippo_facts.names import field_name, slug_of, words
from hippo_facts.overtaking import record_written
from hippo_facts.precedence import CLI
from hippo_facts.vault import Vault
from hippo_memory.hookspecs import Report

_AGENT = re.compile(r"[a-z0-9][a-z0-9-]{0,62}")
_RESERVED = ("human", "curator", "unknown", "hippocampus")
OWNER_FOLDER = "human"


class Inbox(NamedTuple):
    episodes: list[Episode]
    """Oldest first, with their plain text."""
    unreadable: dict[str, str]
    """What is wrong with each other file, by path."""


def new_episode(vault: Vault, report: Report) -> Episode:
    """Only the reporter `human` speaks as the owner, so pass it only for a person."""
    agent = OWNER_FOLDER if report.reporter == "human" else _agent_id(vault, report.reporter)
    id, kind = f"ep-{clock.new_id()}", (report.kind or "").lower()
    try:
        at = clock.parse_time(report.at) if report.at else clock.now()
    except ValueError:
        raise HippoError("`at` is not a time; write it like 2026-03-14T09:00Z") from None
    episode = Episode(
        id=id,
        path=f"{vault.config.inbox}/{agent}/{at:%Y-%m-%dT%H%M%S}-{id[-6:].lower()}.md",
        agent=agent,
        at=at,
        text=with_lf(report.text).encode(errors="replace").decode().strip(),
        kind=kind if kind in KINDS else KINDS[0],
        about=tuple(filter(None, map(str.strip, report.about))),
        facts=tuple((field_name(field), value) for field, value in report.facts),
        type=report.type and report.type.lower(),
        confidence=report.confidence,
        marked=report.secret,
    )
    _check_new(vault, episode)
    return _classified(vault, episode)


def add_episode(app: Hippo, vault: Vault, report: Report) -> Episode:
    episode, known = new_episode(vault, report), all_erased(app)
    if any(known.clean(value) != value for _, value in episode.facts):
        episode = episode._replace(secret=True, marked=True)
    elif not episode.secret:
        episode = episode._replace(text=known.clean(episode.text))
    record_written(vault, episode)
    write_episode(app, vault, episode)
    if episode.secret and not vault.config.recipient:
        app.warn("there is no key to seal it with yet; run `hippo secrets keygen`")
    return episode


def write_episode(app: Hippo, vault: Vault, episode: Episode) -> None:
    text = episode_text(episode)
    if episode.agent == OWNER_FOLDER:
        text = f"---\nsignature: {_signature(app, text.encode())}\n{text[4:]}"
    keep_out_of_git(vault)
    vault.store.write(episode.path, text.encode())


def list_inbox(app: Hippo, vault: Vault) -> list[Episode]:
    """What waits, oldest first. A secret-bearing episode has no text, hints or facts."""
    known = all_erased(app)
    return [
        each._replace(secret=each.secret or bool(known.spellings(each.statement))).sealed
        for each in read_inbox(app, vault).episodes
    ]


def read_inbox(app: Hippo, vault: Vault) -> Inbox:
    """For the curator alone."""
    found: dict[str, Episode] = {}
    unreadable = {}
    for path in vault.store.walk(vault.config.inbox):
        try:
            episode = _read(app, vault, path) if path.lower().endswith(".md") else None
            if episode and found.setdefault(episode.id, episode) is not episode:
                raise ValueError("another episode has its id; remove its `id` line")
        except (ValueError, HippoError, OSError) as error:
            unreadable[path] = str(error)
    return Inbox(sorted(found.values(), key=lambda each: (each.at, each.id)), unreadable)


def keep_out_of_git(vault: Vault) -> None:
    """A rule inside the folder holds wherever the folder is, whatever the project's rules say."""
    path = f"{vault.config.inbox}/.gitignore"
    if not vault.store.exists(path):
        vault.store.write(path, b"*\n")


def stamp(vault: Vault, path: str) -> str:
    """Changes when the file does. A hash of its text would let someone guess a secret."""
    status = (vault.workspace.root / path).stat()
    return f"{status.st_mtime_ns}-{status.st_size}"


def _agent_id(vault: Vault, name: str) -> str:
    agent = "-".join(word for word in words(name) if word.isascii())[:63]
    # Not `cli`, whose secrets count as the owner's.
    is_usable = agent and not _is_reserved(vault, agent) and (agent == CLI) == (name == CLI)
    return agent if is_usable else "agent"


def _is_reserved(vault: Vault, agent: str) -> bool:
    return agent in _RESERVED or words(agent) == words(vault.config.human)


def _check_new(vault: Vault, episode: Episode) -> None:
    try:
        check_episode(episode)
    except ValueError as error:
        raise HippoError(f"nothing was kept: {error}") from None
    if len(dict(episode.facts)) < len(episode.facts):
        raise HippoError("nothing was kept: a field is given twice; give it once")
    if episode.type and episode.type not in vault.config.types:
        raise HippoError(f"there is no such type; choose from {', '.join(vault.config.types)}")
    if episode.facts:
        slug_of(episode.about[0])
        vault.find(episode.about[0])


def _classified(vault: Vault, episode: Episode) -> Episode:
    secret = episode.marked or holds_credential("\n".join((episode.statement, *episode.about)))
    if episode.facts and not secret:
        entity = vault.find(episode.about[0])
        # Of an entity that has no note yet, any type's secret fields count.
        listed = [words(f) for kind in vault.config.types.values() for f in kind.secret_fields]
        secret = any(
            vault.is_secret_field(entity, field) if entity else words(field) in listed
            for field, _ in episode.facts
        )
    # Its reporter is told that it is sealed, and no model looks for its other secrets.
    return episode._replace(secret=secret, marked=secret if episode.facts else episode.marked)


def _read(app: Hippo, vault: Vault, path: str) -> Episode | None:
    data = vault.store.read(path)
    if data is None:
        return None
    note, file = decode_note(path, data), vault.workspace.root / path
    folder = posixpath.relpath(posixpath.dirname(path), vault.config.inbox).lower()
    if not _AGENT.fullmatch(folder):
        raise ValueError(f"it lies in no agent's folder; move it to {vault.config.inbox}/AGENT/")
    if _is_reserved(vault, folder) and not _is_signed(app, data):
        raise ValueError(
            f"no agent may report as {folder}; move it to the agent's own folder, "
            "or run `hippo remember` at a terminal"
        )
    id = f"ep-{sha256(f'{path} {stamp(vault, path)}'.encode()).hexdigest()[:20]}"
    written = datetime.fromtimestamp(int(file.stat().st_mtime), UTC)
    episode = parse_episode(note, Episode(id, path, folder, written, ""))
    if episode.agent != folder:
        raise ValueError("its `agent` is not its folder's name; correct one of them")
    agent = vault.config.human if folder == OWNER_FOLDER else folder
    return _classified(vault, episode._replace(agent=agent))


def _is_signed(app: Hippo, data: bytes) -> bool:
    signed = re.match(rb"---\nsignature: ([0-9a-f]+)\n", data)
    return signed is not None and hmac.compare_digest(
        signed[1].decode(), _signature(app, b"---\n" + data[signed.end() :])
    )


def _signature(app: Hippo, data: bytes) -> str:
    """Anyone can write a file into the owner's folder, so the owner's episodes are signed."""
    return signature(app.home, "inbox", data)
