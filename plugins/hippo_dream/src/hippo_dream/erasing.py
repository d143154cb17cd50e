"""Takes what a person forgot out of a workspace's reports and its unsettled replies."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import datetime

from attrs import evolve

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.gate import Ledger
from hippo_core.storage import FORGOTTEN
from hippo_core.stored_data import clean_file, holds_text
from hippo_core.workspace import Workspace
from hippo_dream.state import Answer, DreamState
from hippo_dream.stored import REPORTS, WAIT_SECONDS

# These sections name only passes, notes and sessions.
_WORDLESS = ("## Pending", "## Left out of prompts")
_SECTION = re.compile(r"(?m)^(?=## )")
_PROPOSALS = re.compile(r"(?m)^- Proposal: (.+)$")
_WINDOW_END = re.compile(r"(?m)^window: \S+ to (\S+)")


def erase_sources(
    app: Hippo, workspace: Workspace, sources: Collection[str], since: datetime | None
) -> None:
    """`since` is when the first of them began, if that is known: no earlier report has them."""
    with app.lock("dream", workspace, wait=WAIT_SECONDS):
        _drop_answers(app, workspace, lambda a: any(c.cites(sources) for c in a.changes))
        ledger = Ledger(workspace.store, app.warn)
        for path in workspace.store.walk(REPORTS):
            clean_file(workspace.store, path, lambda text: _without(text, ledger, sources, since))


def erase_text(app: Hippo, workspace: Workspace, clean: Callable[[str], str]) -> None:
    _drop_answers(app, workspace, lambda answer: holds_text(answer, clean), clean)
    for path in workspace.store.walk(REPORTS):
        clean_file(workspace.store, path, clean)


def _drop_answers(
    app: Hippo,
    workspace: Workspace,
    must_go: Callable[[Answer], bool],
    clean: Callable[[str], str] = str,
) -> None:
    """Their work does not count as finished, so the next dream does it again."""
    with app.as_warning():
        state = DreamState.load(workspace)
        kept = evolve(
            state,
            answers=tuple(answer for answer in state.answers if not must_go(answer)),
            failure=state.failure and evolve(state.failure, error=clean(state.failure.error)),
        )
        if kept != state:
            kept.save(workspace)


def _without(report: str, ledger: Ledger, sources: Collection[str], since: datetime | None) -> str:
    with suppress(ValueError):
        if since and (end := _WINDOW_END.search(report)) and clock.parse_time(end[1]) < since:
            return report
    head, *sections = _SECTION.split(report)
    for place, section in enumerate(sections):
        if not (section.startswith(_WORDLESS) or _is_of_others(section, ledger, sources)):
            sections[place] = f"{section.splitlines()[0]}\n\n{FORGOTTEN}\n\n"
    return "".join([head, *sections])


def _is_of_others(section: str, ledger: Ledger, sources: Collection[str]) -> bool:
    """Only a recorded proposal says what it was made from. A refusal or a dry run has none."""
    ids = [id for line in _PROPOSALS.findall(section) for id in line.strip().split(", ")]
    proposals = [ledger.proposals.get(id) for id in ids]
    return bool(ids) and all(proposal and not proposal.cites(sources) for proposal in proposals)
