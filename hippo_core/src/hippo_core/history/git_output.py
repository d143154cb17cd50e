"""Reads what a session did to its repository in the output of `git` and of hosting sites' tools."""

import re
from collections.abc import Iterator

from hippo_core.sources import Entry
from hippo_core.storage import Mention

_COMMIT = re.compile(r"^\[[^\]\n]+ ([0-9a-f]{7,64})\] (.*)", re.MULTILINE)
_REMOTE = re.compile(r"^To (\S+[:/]\S+)$", re.MULTILINE)
_PULL = re.compile(r"^https?://\S+/pull/\d+$", re.MULTILINE)


def verbs_of(call: Entry) -> str:
    """What the call may do to a repository. A bookmark keeps this until the result comes."""
    if call.edits or call.reads:
        return ""
    return " ".join(verb for verb in ("commit", "push", "pr create") if verb in call.text)


def work_in(verbs: str, output: str) -> Iterator[Mention]:
    """`output` is the redacted result of a call with these verbs, even of one that failed."""
    if "commit" in verbs:
        for id, subject in _COMMIT.findall(output):
            yield Mention("commit", f"{id} {subject.strip()}")
    if "push" in verbs:
        yield from (Mention("remote", url) for url in _REMOTE.findall(output))
    if "pr create" in verbs:
        yield from (Mention("pull", url) for url in _PULL.findall(output))
