"""Tells what is left of something forgotten, where only a person may take it out."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress

from hippo_core.app import Hippo
from hippo_core.document_list import is_markdown
from hippo_core.errors import HippoError
from hippo_core.history.copies import telling_parts
from hippo_core.scrubber import Scrubber
from hippo_core.storage import Index
from hippo_core.workspace import Workspace

_MOST_NAMED = 10


def sessions_that_say(
    index: Index, sessions: Collection[str], items: Mapping[str, str]
) -> list[str]:
    """Those that the forgotten sessions continued, or in which someone said an item's text."""
    copied = {(turn.ts, turn.text) for id in sessions for turn in index.turns(id) if turn.copied}
    texts = telling_parts(items)
    return [
        session.id
        for session in (index.sessions() if copied or items else ())
        if session.id not in sessions
        and any(
            turn.is_original and ((turn.ts, turn.text) in copied or texts.finds(turn.text))
            for turn in index.turns(session.id)
        )
    ]


def name_sessions(app: Hippo, ids: list[str]) -> None:
    advice = "`hippo forget --session` or `hippo forget --text` erases them there"
    _tell(app, (f"the session {id} has some of the same words; {advice}" for id in ids))


def name_changes(app: Hippo, sources: Collection[str]) -> None:
    from hippo_core.gate import Ledger

    lines = (
        f"{workspace.root / proposal.note} keeps a change that was made from it; "
        f"run `hippo revert {receipt.id}`, and then this command again"
        for workspace in _in_use(app)
        for receipt, proposal in Ledger(workspace.store, app.warn).standing()
        if proposal.cites(sources)
    )
    _tell(app, lines)


def name_notes(app: Hippo, texts: Scrubber, then: str) -> None:
    lines = (
        f"{texts.scrub(place)} still has the text; edit it, and {then}"
        for workspace in _in_use(app)
        for place in _places_of(workspace, texts)
    )
    _tell(app, lines if texts else iter(()))


def _places_of(workspace: Workspace, texts: Scrubber) -> Iterator[str]:
    notes = workspace.store.walk(workspace.settings.notes_dir)
    for path in dict.fromkeys((*notes, *_other_markdown(workspace))):
        text = ""
        with suppress(HippoError):
            if is_markdown(path):
                text = (workspace.store.read(path) or b"").decode(errors="replace")
        if texts.finds(text) or texts.finds(path):
            numbers = (n for n, line in enumerate(text.splitlines(), 1) if texts.finds(line))
            yield f"{workspace.root / path}:{','.join(map(str, numbers)) or 1}"


def _other_markdown(workspace: Workspace) -> list[str]:
    """A mistake in the settings must not keep anything from being forgotten."""
    with suppress(HippoError):
        return workspace.document_paths()
    return []


def _in_use(app: Hippo) -> list[Workspace]:
    return [workspace for workspace in app.all_workspaces() if not workspace.dormant]


def _tell(app: Hippo, lines: Iterator[str]) -> None:
    found = list(lines)
    for line in found[:_MOST_NAMED]:
        app.warn(line)
    if rest := found[_MOST_NAMED:]:
        app.warn(f"and {len(rest):,} more like it; deal with these and run the command again")
