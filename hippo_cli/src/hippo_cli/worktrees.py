"""Which checkout a command about one change is meant for."""

from hippo_core.app import Hippo
from hippo_core.gate import Ledger


def stay_if_recorded_here(app: Hippo, prefix: str) -> None:
    """A worktree has the records of its branch. Those of a new dream are in the main checkout."""
    here = app.workspace_at_hand
    if here is None or here is app.workspace:
        return
    ledger = Ledger(here.store, lambda _: None)
    ids = (*ledger.receipts, *ledger.proposals)
    if any(id.casefold().startswith(prefix.casefold()) for id in ids):
        app.stay_in_worktree()
