"""The row `drift` of `hippo doctor`. A stale name is worth a look, and breaks nothing."""

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.providers import Check
from hippo_core.remarks import patience
from hippo_core.text import count
from hippo_drift.finding import find
from hippo_drift.selection import NothingToCompareError, select
from hippo_drift.stale_names import SHALLOW, SLOW, redacted, tally

_PATIENCE_SECONDS = 10


def check_drift(app: Hippo) -> Check:
    try:
        selection = select(app)
        found = find(
            app, selection.folder, selection.notes, progress=patience(_PATIENCE_SECONDS, SLOW)
        )
    except NothingToCompareError:
        found = None
    except HippoError as error:
        return Check("drift", "warn", f"not checked: {error}")
    if found is None:
        return Check("drift", "ok", "not checked, since that needs a git repository")
    shallow = f"; {SHALLOW}" if found.is_shallow else ""
    if not found.drift:
        return Check("drift", "ok", f"none in {count(len(selection.notes), 'file')}{shallow}")
    [first] = redacted(found.drift[:1])
    example = f"such as `{first.name}` in {first.path}:{first.line}"
    return Check("drift", "warn", f"{tally(found.drift)}, {example}; run `hippo drift`{shallow}")
