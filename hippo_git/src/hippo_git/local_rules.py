"""What hippo keeps in a clone's own git folder, where it holds on every branch."""

import posixpath
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.files import DRAFTS, swap_atomic, write_atomic
from hippo_core.workspace import Workspace
from hippo_git import attributes, rule_files
from hippo_git.attributes import DRIVER, UNION, UPGRADED, notes_rule
from hippo_git.clone import ATTRIBUTES, Clone, find_clone
from hippo_git.merging.driver import with_driver
from hippo_git.rule_files import literal

CONFIG, EXCLUDE, OVERRIDES = "config", "info/exclude", "info/attributes"
_EXCLUDE_HEADING = "# hippo: personal files"


def prepare_clone(workspace: Workspace) -> Iterator[str]:
    """Add what the clone lacks, and say what changed."""
    clone = find_clone(workspace.root)
    if clone is None or not (clone.common / CONFIG).is_file():
        return
    if _edit(clone.common / EXCLUDE, lambda old: _with_exclusions(old, clone, workspace)):
        yield f"had git ignore personal files on every branch, in {clone.common / EXCLUDE}"
    if _edit(clone.common / OVERRIDES, lambda old: with_override(old, clone, workspace)):
        yield f"set how notes merge on earlier branches, in {clone.common / OVERRIDES}"
    if _edit(clone.common / CONFIG, with_driver):
        yield f"registered hippo's merge driver in {clone.common / CONFIG}"


def keep_prepared(app: Hippo, workspace: Workspace) -> None:
    """Asking every plugin for its personal files is slow, so a stamp says when to ask again."""
    clone = find_clone(workspace.root)
    if clone is None:
        return
    stamp = clone.common / f"info/hippo-{_checksum(clone.prefix)}"
    # A sandbox may keep git's folder read-only. `hippo doctor` names what is missing.
    with suppress(OSError, HippoError):
        if read_local(stamp) != _state(app, clone, workspace):
            list(prepare_clone(workspace))
            if (clone.common / CONFIG).is_file():
                write_atomic(stamp, _state(app, clone, workspace))


def _state(app: Hippo, clone: Clone, workspace: Workspace) -> bytes:
    """Changes with anything that the rules are made from, or written to."""
    config = read_local(clone.common / CONFIG)
    state = (
        (app.entry_points, sorted(app.plugins.failures), Path(__file__).stat().st_mtime_ns),
        (workspace.settings.notes_dir, workspace.settings.log_path, _personal_notes(workspace)),
        config == with_driver(config),
        [committed(workspace, folder + ATTRIBUTES) for folder in ("", workspace.notes_prefix)],
        [read_local(clone.common / name) for name in (EXCLUDE, OVERRIDES)],
    )
    return _checksum(state).encode()


def _checksum(value: object) -> str:
    return f"{zlib.crc32(ascii(value).encode()):08x}"


def _personal_paths(workspace: Workspace) -> list[str]:
    """All that stays out of git, from the workspace's folder. A folder ends in a slash."""
    records = (f".hippo/{name}" for name in workspace.personal_records)
    return [*records, *_personal_notes(workspace), workspace.settings.log_path]


def _personal_notes(workspace: Workspace) -> list[str]:
    try:
        folders = workspace.personal_among_notes
    except HippoError:
        return []  # One plugin's failure must not leave the other files open to git.
    notes = workspace.notes_prefix
    return [path for path in folders if path not in (notes, "./") and not path.startswith("../")]


def exclusions(clone: Clone, workspace: Workspace) -> list[str]:
    patterns = [f"/{literal(clone.prefix + path)}" for path in _personal_paths(workspace)]
    return [*dict.fromkeys(patterns), f"/{literal(clone.prefix)}**/{DRAFTS}"]


def _with_exclusions(old: bytes, clone: Clone, workspace: Workspace) -> bytes:
    """Never removes a line: what one branch's settings do not name is personal on another."""
    added = rule_files.missing(old, exclusions(clone, workspace))
    heading = rule_files.missing(old, [_EXCLUDE_HEADING]) if added else []
    return rule_files.appended(old, [*heading, *added])


def with_override(old: bytes, clone: Clone, workspace: Workspace) -> bytes:
    """Where a branch may have the union rule, outrank it. People's own lines follow, and win."""
    notes = workspace.notes_prefix
    place = f"/{clone.prefix}{notes}"
    first, last = f"# hippo: how notes merge in {place}", f"# hippo: end of {place}"
    marks = (re.escape(line.encode(errors="surrogateescape")) for line in (first, last))
    block = re.search(rb"(?s)%s\r?\n.*?%s(?:\r?\n|\Z)" % tuple(marks), old)
    shared = rule_files.rule_lines(committed(workspace, ATTRIBUTES))
    if not block and UPGRADED not in shared and notes_rule(notes, UNION) not in shared:
        return old
    lines = [notes_rule(clone.prefix + notes, DRIVER), *_teams_rules(clone, workspace)]
    if block is None:
        return rule_files.prepended(old, [first, *lines, last])
    return old[: block.start()] + rule_files.prepended(old[block.end() :], [first, *lines, last])


def _teams_rules(clone: Clone, workspace: Workspace) -> Iterator[str]:
    """The override outranks every committed rule, so it repeats those that are not hippo's."""
    notes = workspace.notes_prefix
    paths = [notes, *workspace.store.walk(workspace.settings.notes_dir)]
    parents = {posixpath.dirname(path) for path in paths}
    folders = {f"{up}/" for parent in parents for up in (Path(parent), *Path(parent).parents)}
    for folder in sorted(folder.removeprefix("./") for folder in folders):
        own = [notes_rule(notes, setting) for setting in (UNION, DRIVER)] if not folder else []
        data = rule_files.without(committed(workspace, folder + ATTRIBUTES), own)
        within = max(folder, notes, key=len)
        yield from attributes.restated(data, within.removeprefix(folder), clone.prefix + within)


def committed(workspace: Workspace, path: str) -> bytes:
    """Git reads no attributes through a link either."""
    return (workspace.store.read(path) or b"") if workspace.holds(path) else b""


def read_local(file: Path) -> bytes:
    return file.read_bytes() if file.is_file() else b""


def _edit(file: Path, change: Callable[[bytes], bytes]) -> bool:
    file = file.resolve()  # It may be a link into a person's dotfiles.
    for _ in range(5):
        old = file.read_bytes() if file.exists() else None
        if (new := change(old or b"")) == (old or b""):
            return False
        if swap_atomic(file, old, new):
            return True
    raise HippoError(f"another program keeps changing {file}; try again")
