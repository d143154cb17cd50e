"""Drift in a few lines, instruction files first, since agents act on those."""

from collections.abc import Iterator, Sequence

from hippo_core.app import Hippo
from hippo_core.code import Drift
from hippo_core.errors import HippoError
from hippo_core.notes import is_instructions
from hippo_core.remarks import NextStep, Occasion, Project, Remark, Urgency, patience
from hippo_core.text import count
from hippo_drift.finding import find
from hippo_drift.selection import NothingToCompareError, select
from hippo_drift.stale_names import SHALLOW, SLOW, by_name, fate, tally

_EXAMPLES, _PATIENCE_SECONDS = 3, 15


def stale(app: Hippo, project: Project, occasion: Occasion) -> Iterator[Remark]:
    try:
        selection = select(app, within=app.copy_at_hand(project.root))
        found = find(
            app,
            selection.folder,
            selection.notes,
            hurried=occasion != "introduction",
            progress=patience(_PATIENCE_SECONDS, SLOW),
        )
    except NothingToCompareError:
        return
    except HippoError as error:
        yield Remark("Stale", f"Not checked: {error}.", page="/drift")
        return
    if found and found.drift:
        yield _findings(found.drift, occasion)
    elif found and selection.notes and occasion != "overview":
        files = count(len(selection.notes), "Markdown file")
        text = f"Nothing in {files} names what the code has lost."
        text += f" But {SHALLOW}." if found.is_shallow else ""
        unchecked = Remark("Stale", "Not checked yet.", page="/drift")
        yield Remark("Stale", text) if found.is_checked else unchecked


def _findings(drift: Sequence[Drift], occasion: Occasion) -> Remark:
    names = len({found.name for found in drift if is_instructions(found.path)})
    share = f"; agents' instructions have {names:,} of the names" if names else ""
    if all(is_instructions(found.path) for found in drift):
        share = ", all in agents' instructions"
    rest = "" if occasion == "dashboard" else " See `hippo drift`."
    # The files at the top are those that every session loads.
    foremost = sorted(drift, key=lambda d: (not is_instructions(d.path), d.path.count("/")))
    examples = [
        f"{first.path}:{first.line} `{first.name}` {fate(first._replace(subject=''))}"
        for first, _ in by_name(foremost)[:_EXAMPLES]
    ]
    step = NextStep("hippo drift", "see what is stale", Urgency.SOMETIME)
    return Remark("Stale", f"{tally(drift)}{share}.{rest}", examples, step, "/drift")
