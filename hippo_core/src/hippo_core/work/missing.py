"""What a session wrote that the default branch lacks now, though its work as a whole landed.

A last fix is often never pushed, and later commits undo others.
"""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from hippo_core.app import Hippo
from hippo_core.hookspecs import hippo_on_default_branch
from hippo_core.storage import Session
from hippo_core.work.calls import calls_in
from hippo_core.work.edits import edits_in
from hippo_core.work.records import Work

# A shorter line could stand anywhere, and a longer one is generated.
_TELLING = range(16, 300)
_MOST_EDITS = 30


class MissingLine(NamedTuple):
    file: str
    text: str


def missing_lines(
    app: Hippo, session: Session, work: Work, names: Collection[str]
) -> list[MissingLine]:
    """Those with one of the names, most names first. Only of edits that are mostly not there."""
    if not (names and session.project and Path(session.project).is_absolute()):
        return []
    named = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)")
    edits = [e for e in _last_edits(app, session, work) if any(named.search(x.text) for x in e)]
    edits = edits[-_MOST_EDITS:]
    texts = {line.text for edit in edits for line in edit}
    if not texts:
        return []
    held = app.plugins.first(hippo_on_default_branch, app, Path(session.project), texts)
    if held is None:
        return []
    lost = (edit for edit in edits if 2 * sum(line.text in held for line in edit) < len(edit))
    lines = {line: len(set(named.findall(line.text))) for edit in lost for line in edit}
    return sorted((x for x in lines if lines[x] and x.text not in held), key=lambda x: -lines[x])


def _last_edits(app: Hippo, session: Session, work: Work) -> list[list[MissingLine]]:
    """The lines that each edit added, without those that the session itself took out again."""
    edits: list[list[MissingLine]] = []
    mentions = sorted(app.index.mentions(session.id), key=lambda pair: pair[0])
    for call in calls_in(app.index, session, mentions, lambda turn: False):
        paths = call.targets("edit")
        for edit in edits_in(call.text, paths, call.output) if paths else ():
            files = (file for file in work.files if f"/{edit.path}".endswith(f"/{file}"))
            file = max(files, key=len, default=None)
            # Plans and other prose come and go without the code changing.
            if not file or file.lower().endswith(".md"):
                continue
            old, new = (dict.fromkeys(_lines(file, text)) for text in (edit.old, edit.new))
            is_rewritten = edit.whole or edit.deleted
            for earlier in edits:
                if earlier and earlier[0].file == file:
                    earlier[:] = (x for x in earlier if x in new or not (is_rewritten or x in old))
            edits.append([line for line in new if line not in old])
    return edits


def _lines(file: str, text: str) -> Iterator[MissingLine]:
    for line in map(str.strip, text.splitlines()):
        if len(line) in _TELLING and "[redacted" not in line:
            yield MissingLine(file, line)
