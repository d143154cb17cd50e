"""Git's part of `hippo check`: what is tracked and must not be."""

import re
from collections.abc import Iterator

from hippo_core.errors import HippoError
from hippo_core.providers import Finding
from hippo_core.workspace import Workspace
from hippo_git.exposure import not_checked_out, tracked_files
from hippo_git.merge_checks import union_findings

# Most plugins' identities only point at a device, and people commit those on purpose.
_AGE_IDENTITY = re.compile(rb"AGE-(?:SECRET-KEY-(?:PQ-)?|PLUGIN-PQ-)1[0-9A-Z]{58}")


def check_tracked(workspace: Workspace) -> Iterator[Finding]:
    tracked = tracked_files(workspace.root)
    if tracked is None:
        yield Finding(".", 1, "warn", "is in no git repository, so nothing is known to be tracked")
        return
    # Where case does not count, `.hippo/Local/` is checked out into `.hippo/local/`.
    personal = tuple(f".hippo/{name}".rstrip("/") + "/" for name in workspace.personal_records)
    for path in tracked:
        if f"{path.casefold()}/".startswith(personal) or path == workspace.settings.log_path:
            yield Finding(path, 1, "problem", "is personal; untrack it with `git rm --cached`")
        try:
            data = workspace.store.read(path) or b""
        except HippoError as error:
            if path.startswith(".hippo/"):
                yield Finding(path, 1, "problem", str(error))
            continue
        yield from _identity_in(path, data)
    for path, data in not_checked_out(workspace.root):
        yield from _identity_in(path, data)
    yield from union_findings(workspace)


def _identity_in(path: str, data: bytes) -> Iterator[Finding]:
    if found := _AGE_IDENTITY.search(data):
        line = data.count(b"\n", 0, found.start()) + 1
        yield Finding(path, line, "problem", "holds an age identity; remove it, make a new one")
