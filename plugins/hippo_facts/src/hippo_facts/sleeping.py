"""A vault's step of `hippo sleep`: the owner's rulings, and then the curator."""

from collections import Counter
from collections.abc import Sequence

from hippo_core.app import Hippo
from hippo_core.history import ingest
from hippo_core.workspace import Workspace
from hippo_facts.curator import Result, curate
from hippo_facts.inbox import read_inbox
from hippo_facts.recognising import keep_sealed_out
from hippo_facts.rulings import apply_rulings
from hippo_facts.settings import FactSettings
from hippo_facts.vault import require_vault
from hippo_memory.hookspecs import SleepOptions, SleepResult

_STATUSES = ("filed", "waiting", "held", "failed")


def sleep(app: Hippo, workspace: Workspace, options: SleepOptions) -> SleepResult:
    vault = require_vault(workspace, app.warn)
    rulings = apply_rulings(app, vault, dry_run=options.dry_run)
    is_allowed = not options.unattended or FactSettings.of(app).curate_unattended
    model = None if options.offline or not is_allowed else app.unredacted_model()
    if not options.dry_run:
        keep_sealed_out(app, vault)
        if read_inbox(app, vault).episodes:
            # A transcript may name as a secret what an episode repeats, and ingest erases that.
            with app.as_warning():
                ingest(app)
    results = curate(app, vault, model, limit=options.limit, dry_run=options.dry_run)
    counts = Counter[str](result.status for result in results)
    total = f"Episodes: {', '.join(f'{counts[status]:,} {status}' for status in _STATUSES)}."
    as_json = {
        **{status: counts[status] for status in _STATUSES},
        "episodes": [result._asdict() for result in results],
        "rulings": rulings,
        "model_calls": app.meter.calls,
    }
    lines = [f"  {line}" for line in (*rulings, *_lines(results))]
    return SleepResult([total, *lines], as_json, failed=counts["failed"] > 0)


def _lines(results: Sequence[Result]) -> list[str]:
    waiting = Counter(each.details[0] for each in results if each.status == "waiting")
    return [
        *(line for each in results if each.status == "filed" for line in each.details),
        *(f"{number:,} waiting: {why}" for why, number in waiting.items()),
        *(
            f"{each.status}: {each.path}: {each.details[0]}"
            for each in results
            if each.status in ("held", "failed")
        ),
    ]
