"""An episode: one report that waits in the inbox, as hippo or an agent wrote its file."""

import re
from datetime import datetime
from typing import Any, NamedTuple

from hippo_core import clock
from hippo_core.notes import Note, as_text, front_matter_values
from hippo_core.records import check_version
from hippo_core.redaction import redact
from hippo_facts.config import texts
from hippo_facts.splicing import inline

VERSION = 1
MAX_BYTES = 8192
KINDS = ("observation", "fact", "decision", "task", "beat", "question")

_ID = re.compile(r"ep-[A-Za-z0-9-]{1,60}")
_CREDENTIAL = re.compile(r"\[redacted:(?!email\]|base64\]|binary\])")


class Episode(NamedTuple):
    id: str
    path: str
    agent: str
    at: datetime
    text: str
    kind: str = "observation"
    about: tuple[str, ...] = ()
    facts: tuple[tuple[str, str], ...] = ()
    """Fields and values of the one entity in `about`. With these, no model is asked."""
    type: str | None = None
    confidence: float | None = None
    marked: bool = False
    """Its reporter said that it holds a secret, or it is secret and states facts."""
    secret: bool = False
    """It is marked, has a fact for a secret field, or the redactor sees a secret in it."""

    @property
    def statement(self) -> str:
        stated = (f"{self.about[0]}: {field} = {value}" for field, value in self.facts)
        return "\n".join([self.text, *stated]).strip()

    @property
    def sealed(self) -> "Episode":
        """What anyone but the curator may see."""
        return self._replace(text="", about=(), facts=(), type=None) if self.secret else self


def is_episode_id(text: str) -> bool:
    return bool(_ID.fullmatch(text))


def holds_credential(text: str) -> bool:
    """Whether the redactor finds a secret. Addresses and encoded data do not count."""
    return len(_CREDENTIAL.findall(redact(text))) > len(_CREDENTIAL.findall(text))


def check_episode(episode: Episode) -> None:
    """Raises `ValueError`, quoting nothing."""
    if episode.facts and len(episode.about) != 1:
        raise ValueError("facts need exactly one entity; name it with `about`")
    if not all(field and value for field, value in episode.facts):
        raise ValueError("a fact lacks its field or its value; give both")
    if not episode.statement:
        raise ValueError("it is empty; give some text")
    if len("".join((episode.statement, *episode.about)).encode()) > MAX_BYTES:
        raise ValueError(f"it is over {MAX_BYTES:,} bytes; split it")
    if not 0 <= (episode.confidence or 0) <= 1:
        raise ValueError("its confidence is out of range; give a number from 0 to 1")


def episode_text(episode: Episode) -> str:
    values = {
        "id": episode.id,
        "agent": episode.agent,
        "kind": episode.kind,
        "at": clock.format_time(episode.at),
        "about": list(episode.about),
        "type": episode.type,
        "facts": dict(episode.facts),
    }
    lines = [f"{key}: {inline(value)}" for key, value in values.items() if value]
    if episode.confidence is not None:
        lines.append(f"confidence: {episode.confidence}")
    if episode.marked:
        lines.append("secret: true")
    return "\n".join(["---", f"version: {VERSION}", *lines, "---", episode.text, ""])


def parse_episode(note: Note, defaults: Episode) -> Episode:
    """Raises `ValueError` or `NewerFormatError`, quoting nothing: it may hold a secret."""
    try:
        values = front_matter_values(note)
    except ValueError:
        raise ValueError("its front matter is not valid YAML; correct it") from None
    version = as_text(values.get("version")) or str(VERSION)
    check_version(int(version) if version.isdecimal() else None, VERSION, "it")
    id, kind, at, confidence, secret = (
        as_text(values.get(key)) or "" for key in ("id", "kind", "at", "confidence", "secret")
    )
    try:
        moment = clock.parse_time(at) if at else defaults.at
        number = float(confidence) if confidence else None
    except ValueError:
        raise ValueError("write `at` like 2026-03-14T09:00Z and `confidence` like 0.8") from None
    episode = defaults._replace(
        id=id if is_episode_id(id) else defaults.id,
        agent=(as_text(values.get("agent")) or defaults.agent).lower(),
        at=moment,
        text=note.body.replace("\r\n", "\n").strip(),
        kind=kind.lower() if kind.lower() in KINDS else KINDS[0],
        about=_hints(values.get("about")),
        facts=_facts(values.get("facts") or {}),
        type=as_text(values.get("type")),
        confidence=number,
        marked=secret.lower() not in ("", "false", "no", "off", "0"),
    )
    check_episode(episode)
    return episode


def _hints(written: Any) -> tuple[str, ...]:
    """YAML takes an unquoted `[[link]]` for a list in a list."""
    if isinstance(written, list):
        return tuple(hint for item in written for hint in _hints(item))
    return texts(written)


def _facts(written: Any) -> tuple[tuple[str, str], ...]:
    if not isinstance(written, dict) or not all(isinstance(v, str) for v in written.values()):
        raise ValueError("its facts are not `field: value` lines; correct them")
    return tuple((field.strip(), value.strip()) for field, value in written.items())
