"""The chronicle: a page for each day, with every episode that was filed."""

import re
from collections.abc import Callable, Collection, Sequence
from datetime import UTC, datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from hippo_core.errors import HippoError
from hippo_core.notes import Note
from hippo_core.redaction import hidden_characters
from hippo_facts.config import CONFIG_FILE, VaultConfig
from hippo_facts.drafts import Draft
from hippo_facts.episode import Episode
from hippo_facts.splicing import line_end
from hippo_facts.vault import Vault

_ENTRY = re.compile(
    r"(?m)^(?P<head>> \[!episode\].*\n)(?P<quoted>(?:>(?! ↳ \[\[.*\n\r?\n).*\n)*)"
    r"(?P<tail>(?:> ↳.*\n)?(?:\r?\n\^(?P<id>ep-[\w-]+))?)"
)


def is_chronicled(vault: Vault, episode: Episode) -> bool:
    """The entry is written together with the episode's facts, so it tells whether those were."""
    page = vault.note(_path(vault.config, episode))
    return bool(page and re.search(rf"(?m)^\^{episode.id}[ \t]*\r?$", page.text))


def append_entry(draft: Draft, episode: Episode, text: str, slugs: Sequence[str]) -> None:
    """`text` is the episode's, without its secrets."""
    config = draft.vault.config
    path, moment = _path(config, episode), _local(config, episode)
    page = draft.read(path) or Note(path, f"---\ntype: chronicle\ndate: {moment:%Y-%m-%d}\n---\n")
    # An Obsidian comment would hide the entries that follow.
    quoted = visible(text).replace("%%", r"\%\%").splitlines()
    links = [f"↳ {', '.join(f'[[{slug}]]' for slug in slugs)}"] if slugs else []
    heading = f"[!episode] {moment:%H:%M} · [[{episode.agent}]] · {episode.kind}"
    callout = [f"> {line}".rstrip() for line in (heading, *quoted, *links)]
    gap = [""] if page.text.endswith("\n") else ["", ""]
    entry = line_end(page.text).join([*gap, *callout, "", f"^{episode.id}", ""])
    draft.write(Note(path, page.text + entry))


def entry_texts(vault: Vault, ids: Collection[str]) -> dict[str, str]:
    """What the chronicle quotes of these episodes, by id."""
    found: dict[str, str] = {}
    for path in sorted(vault.store.walk(vault.config.chronicle), reverse=True) if ids else ():
        page = (vault.store.read(path) or b"").decode(errors="replace")
        for entry in _ENTRY.finditer(page):
            if entry["id"] in ids:
                lines = (line[2:] for line in entry["quoted"].splitlines())
                found[entry["id"]] = "\n".join(lines).replace(r"\%\%", "%%")
        if len(found) == len(ids):
            break
    return found


def with_quotes_cleaned(page: Note, clean: Callable[[str], str]) -> Note:
    """Its times, links and ids stay as they are."""
    text = _ENTRY.sub(lambda e: e["head"] + clean(e["quoted"]) + e["tail"], page.text)
    return page._replace(text=text)


def visible(text: str) -> str:
    """Without the characters that a reader cannot see, which the gate refuses."""
    hidden = set(hidden_characters(text))
    return "".join(each for place, each in enumerate(text) if place not in hidden)


def _path(config: VaultConfig, episode: Episode) -> str:
    return f"{config.chronicle}/{_local(config, episode):%Y/%m/%Y-%m-%d}.md"


def _local(config: VaultConfig, episode: Episode) -> datetime:
    try:
        return episode.at.astimezone(UTC if config.timezone == "UTC" else ZoneInfo(config.timezone))
    except (ZoneInfoNotFoundError, ValueError, OSError, OverflowError):
        raise HippoError(
            f"the timezone in {config.path(CONFIG_FILE)} is unknown; name one like Europe/Berlin"
        ) from None
