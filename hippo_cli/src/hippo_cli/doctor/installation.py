"""Checks the settings, the plugins and the model."""

import os
from collections.abc import Sequence
from pathlib import Path

from hippo_cli.doctor.findings import Finding, summary
from hippo_cli.model_offers import found_models, is_model_chosen
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import reviewer_names
from hippo_core.keeping import all_keeps
from hippo_core.models import Request
from hippo_core.plugins import KIND_NAMES, settings_errors
from hippo_core.redaction import redact
from hippo_core.settings import PROVIDER_TABLES
from hippo_core.text import one_line


def check_settings(app: Hippo) -> list[Finding]:
    files = [app.config, app.workspace.settings] if app.workspace else [app.config]
    warnings = [line for settings in files for line in app.unknown_keys(settings)]
    if os.name == "posix" and app.home.exists() and app.home.stat().st_mode & 0o077:
        warnings.append(f"others can look into {app.home}; run `chmod 700` on it")
    if app.workspace and app.workspace.root not in app.registered_roots:
        warnings.append("this workspace is not registered, so hooks skip it; run `hippo init`")
    warnings += [
        f"{keep.root} is gone, and its personal data is still in {keep.folder}; "
        f"delete that folder, or set `root` in its {keep.record.name} to a new clone"
        for keep in all_keeps(app.home)
        if not keep.root.exists() and keep.holds_data
    ]
    problems = [
        f"{error}; correct it in {app.config_file}"
        for kind in KIND_NAMES
        for name in app.config.providers[kind]
        for error in settings_errors(
            f"{PROVIDER_TABLES[kind]}.{name}",
            *app.providers.configured(kind, name, app.config.providers[kind]),
        )
    ]
    present = ", ".join(str(settings.file) for settings in files if settings.file.exists())
    return summary(problems, warnings, present or "the defaults")


def check_plugins(app: Hippo, broken_commands: Sequence[str]) -> list[Finding]:
    app.checkout(Path.cwd())  # No other check is sure to call this hook.
    app.plugins.verify()
    problems = [*app.providers.clashes(), *broken_commands]
    problems += [
        f"{name} failed ({why}); update or remove it" for name, why in app.plugins.failures.items()
    ]
    if {"hippo-brain", "hippo-cli"} <= {point.distribution for point in app.entry_points}:
        problems.append(
            "the bundle and its members are both installed; keep one kind in an environment"
        )
    return summary(problems, [], ", ".join(point.name for point in app.plugins.entry_points))


def check_model(app: Hippo, *, call: bool) -> list[Finding]:
    config, workspace = app.config, app.workspace
    try:
        for name in reviewer_names(app, workspace, "model") if workspace else ():
            app.reviewer(name)
        models = {f"{m.describe()}, paid by {m.account()}": m for m in app.dream_models()}
    except HippoError as error:
        if is_model_chosen(app):
            raise
        found = [f"Found {offer}" for offer in found_models(app)]
        backends = ", ".join(app.providers.names("models"))
        otherwise = f"`hippo config set model NAME` chooses among {backends}"
        cause = ". ".join([str(error), *(found or [otherwise])])
        if call or list(config.reviewers) != ["model"]:
            raise HippoError(cause) from error
        # Nobody asked for a model yet, and recall, context and offline dreams need none.
        lacking = f"only dreams, pack reviews and curating need one: {cause}"
        return [("warn" if workspace else "ok", lacking)]
    for model in models.values() if call else ():
        reply = model.complete(
            Request("Follow the instruction.", 'Reply with exactly: {"ok": true}')
        )
        if '"ok"' not in reply.text:
            said = one_line(redact(reply.text), 120)
            wrong = f"asked for a JSON object, the model said {said!r}"
            return [("problem", f"{wrong}; check its login and settings")]
    trial = "it answers" if call else "`hippo doctor --model` tries a call"
    return [("ok", "; ".join([*models, trial]))]
