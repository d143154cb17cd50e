"""Tells the hooks which files anything is known about, so that other touches cost nothing."""

from collections.abc import Iterable, Iterator
from functools import partial

from hippo_core.notes import read_notes
from hippo_core.watching import watch
from hippo_core.workspace import Workspace
from hippo_recall.context.situation import Situation
from hippo_recall.trail.names import named_files


def watch_files(situation: Situation) -> None:
    app, workspace, trail = situation.app, situation.workspace, situation.trail
    assert workspace is not None
    with app.as_warning():
        notes = (note.text for note in read_notes(workspace, app.warn))
        watch(app, workspace, "notes", _notes_stamp(workspace), partial(_named_in, notes))
    with app.as_warning():
        watch(app, workspace, "lessons", trail.stamp, trail.lesson_files)
    for offered in situation.offered:
        watch(app, workspace, offered.name, offered.stamp(), partial(_named_in, offered.texts()))


def _named_in(texts: Iterable[str]) -> Iterator[str]:
    return (name for text in texts for name in named_files(text))


def _notes_stamp(workspace: Workspace) -> str:
    from hippo_core.clock import new_id

    offer = getattr(workspace.store, "stamps", None)
    stamps = offer(workspace.settings.notes_dir) if offer else {"": None}
    # Where the store cannot tell what has changed, the list is made anew.
    return new_id() if None in stamps.values() else repr(stamps)
