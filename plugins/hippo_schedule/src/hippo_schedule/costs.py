"""What a person should know before a model is called on a schedule."""

import os
import re

from hippo_core.app import Hippo
from hippo_core.environment import only_variables
from hippo_core.errors import HippoError
from hippo_schedule.hookspecs import hippo_nightly_model_users
from hippo_schedule.records import Job
from hippo_schedule.settings import ScheduleSettings

_FOR_MODELS = re.compile(r"(?i)(API_KEY|AUTH_TOKEN|BASE_URL|HTTPS_PROXY)$")


def cost_lines(app: Hippo, job: Job) -> list[str]:
    config, at = app.config, ScheduleSettings.of(app).dream_at
    callers = " and ".join(["Dreams", *app.plugins.call(hippo_nightly_model_users, app)])
    here = _payers(app)
    # The job has none of this shell's keys, so another account may pay there, or none can.
    with only_variables(job.environment):
        there = _payers(app.next_run(app.warn))
    lines = [
        f"{callers} call a model each night at {at}, in every workspace.",
        there,
        f"Caps: {config.max_model_calls:,} calls a run (max_model_calls) and "
        f"{config.max_model_tokens:,} tokens a day on this machine (max_model_tokens).",
    ]
    if not here.startswith(there.removesuffix(".")):
        lines.append(f"In this shell it is otherwise. {here}")
    if left := sorted(n for n, value in os.environ.items() if value and _FOR_MODELS.search(n)):
        lines.append(
            f"hippo stores no key or address, so the job will not have {', '.join(left)}. "
            f"If the model needs one, set it in {job.scheduler}'s own environment."
        )
    return lines


def _payers(app: Hippo) -> str:
    try:
        models = app.dream_models()
        payers = dict.fromkeys(f"{m.describe()}, paid by {m.account()}" for m in models)
    except HippoError as error:
        return f"Scheduled dreams will fail as things stand: {error}"
    return f"Model: {'; '.join(payers)}."
