"""What facts add to `remember`, `sleep`, `conflicts` and `resolve`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hippo_core.app import Hippo
from hippo_core.workspace import Workspace
from hippo_facts.settings import FactSettings
from hippo_memory.extensions import Disagreement, Done, Night, Ruling, Taken, Told

if TYPE_CHECKING:
    from hippo_facts.curator import Result
    from hippo_facts.vault import Vault

_STATUSES = ("filed", "waiting", "held", "failed")


def remember(app: Hippo, workspace: Workspace, told: Told) -> Taken | None:
    if not (vault := _vault(app, workspace)):
        return None
    from hippo_facts.inbox import add_episode

    episode = add_episode(app, vault, told)
    if episode.secret and not vault.config.recipient:
        app.warn("there is no key to seal it with yet; run `hippo secrets keygen`")
    return Taken(episode.id, episode.secret)


def sleep(app: Hippo, workspace: Workspace, night: Night) -> Done | None:
    if not (vault := _vault(app, workspace)):
        return None
    from hippo_facts.curator import curate
    from hippo_facts.rulings import apply_rulings

    rulings = apply_rulings(app, vault, dry_run=night.dry_run)
    offline = night.offline or (night.unattended and not FactSettings.of(app).curate_unattended)
    model = None if offline else app.unredacted_model()
    results = curate(app, vault, model, limit=night.limit, dry_run=night.dry_run)
    counts = Counter[str](result.status for result in results)
    total = f"Episodes: {', '.join(f'{counts[status]:,} {status}' for status in _STATUSES)}."
    as_json = {
        **{status: counts[status] for status in _STATUSES},
        "episodes": [result._asdict() for result in results],
        "rulings": rulings,
        "model_calls": app.meter.calls,
    }
    lines = [f"  {line}" for line in (*rulings, *_lines(results))]
    return Done([total, *lines], as_json, failed=counts["failed"] > 0)


def conflicts(app: Hippo, workspace: Workspace) -> Sequence[Disagreement] | None:
    if not _vault(app, workspace):
        return None
    from hippo_facts import settling

    return settling.conflicts(app, workspace)


def resolve(app: Hippo, workspace: Workspace, ruling: Ruling) -> str | None:
    from hippo_facts import settling

    return settling.resolve(app, workspace, ruling)


def _vault(app: Hippo, workspace: Workspace) -> Vault | None:
    from hippo_facts.config import CONFIG_FILE, vault_path

    if not workspace.holds(vault_path(workspace.settings.notes_dir, CONFIG_FILE)):
        return None
    from hippo_facts.vault import open_vault

    return open_vault(workspace, app.warn)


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
