"""Finds the transcripts of every installed source."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from hippo_core.app import Hippo
from hippo_core.errors import describe
from hippo_core.folder_entries import listing_once
from hippo_core.history.fullest import only_fullest
from hippo_core.history.rereading import is_current
from hippo_core.sources import Chunk, SessionSource, Transcript
from hippo_core.storage import Bookmark


class Found(NamedTuple):
    agent: str
    source: SessionSource
    transcript: Transcript

    @property
    def key(self) -> str:
        return ascii(f"{self.agent}:{self.transcript.path!s}#{self.transcript.part}")[1:-1]

    def chunks(self) -> Iterator[Chunk]:
        """From the start. A source that promises more but does not move on ends them."""
        cursor, more = None, True
        while more:
            yield (chunk := self.source.read(self.transcript, cursor))
            more, cursor = chunk.more and chunk.cursor != cursor, chunk.cursor


@listing_once()
def discover(app: Hippo) -> list[Found]:
    found: dict[tuple[str, str], Found] = {}
    defaults = {offer.item.name for offer in app.providers.offers("sources") if offer.item.default}
    # Where sources share a folder, the default one gets the files that no other claims.
    for agent in sorted(app.providers.names("sources"), key=lambda name: name in defaults):
        try:
            source = app.source(agent)
            for root in _roots(app, agent, source):
                for transcript in source.discover(root):
                    place = (str(transcript.path), transcript.part)
                    found.setdefault(place, Found(agent, source, transcript))
        except Exception as error:
            app.warn(f"cannot look for {agent} transcripts: {describe(error)}")
    return list(found.values())


def unread(app: Hippo, found: Sequence[Found], bookmarks: Mapping[str, Bookmark]) -> list[Found]:
    excluded = exclusion_stamp(app)

    def is_read(item: Found) -> bool:
        mark, stamp = bookmarks.get(item.key), item.transcript.stamp
        if mark is None or (not is_current(mark.state) and mark.state):
            return False
        return mark.stamp in (stamp, stamp + excluded)

    return [item for item in only_fullest(found, bookmarks) if not is_read(item)]


def exclusion_stamp(app: Hippo) -> str:
    """Ends the stamp of an excluded transcript, so that it is read once it may be wanted."""
    shared = sorted(app.index.team.projects) if app.index.team else None
    rules: list[object] = [list(app.config.exclude), shared]
    if shared:
        rules.append(sorted(f for f, first in app.project_map.clones.items() if first in shared))
    return f" excluded {zlib.crc32(ascii(rules).encode()):08x}"


def is_excluded(app: Hippo, cwd: Path) -> bool:
    return bool(app.config.exclude) and app.exclusion.holds(cwd)


def _roots(app: Hippo, agent: str, source: SessionSource) -> Iterator[Path]:
    chosen = app.config.transcript_roots
    if isinstance(chosen, Mapping):
        chosen = chosen.get(agent)
    if chosen is None:
        yield from (root.resolve() for root in source.default_roots() if root.is_dir())
        return
    for folder in chosen:
        root = Path(folder).expanduser().resolve()
        if root.is_dir():
            yield root
        else:
            app.warn(f"transcript_roots names {folder}, which is not a folder")
