"""Checks a setup, and names the fix for whatever is wrong."""

import os
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal

from hippo_core import clock, settings
from hippo_core.app import Hippo
from hippo_core.context.opening import opening_parts
from hippo_core.context.parts import fit
from hippo_core.dream.core_pack import unaccepted_personas
from hippo_core.dream.health import dream_warning
from hippo_core.dream.passes import load_passes
from hippo_core.dream.state import DreamState
from hippo_core.errors import HippoError
from hippo_core.gate.audit import audit
from hippo_core.gate.landing import is_interrupted
from hippo_core.gate.ledger import RECEIPTS, Ledger
from hippo_core.gate.panel import reviewer_names
from hippo_core.history.discovery import describe, discover, unread
from hippo_core.home import PROBE_MARK
from hippo_core.merges.finding import DamageFinder, advice
from hippo_core.metering import Meter
from hippo_core.models import Request
from hippo_core.notes.links import NoteNames
from hippo_core.notes.lint import lint
from hippo_core.plugins import KIND_NAMES, settings_errors
from hippo_core.providers import Check
from hippo_core.redaction import redact
from hippo_core.text import count, one_line
from hippo_core.workspace import SETTINGS_FILE, Workspace

_Finding = tuple[Literal["ok", "warn", "problem"], str]
_SHOWN = 5
_MODEL_CHOICES = ("model", "model_command", "reviewer_model", "reviewer_command_override")
_TYPICAL_SESSION_ID = "0" * 36


def examine(
    app: Hippo, *, call_model: bool = False, broken_commands: Sequence[str] = ()
) -> Iterator[Check]:
    checks: dict[str, Callable[[], _Finding]] = {
        "settings": partial(_settings, app),
        "plugins": partial(_plugins, app, broken_commands),
        "notes": partial(_in_workspace, app, _notes),
        "index": partial(_index, app),
        "transcripts": partial(_transcripts, app),
        "hooks": partial(_hooks, app),
        "model": partial(_model, app, call=call_model),
        "passes": partial(_in_workspace, app, _passes),
        "dream": partial(_in_workspace, app, _dream),
        "receipts": partial(_in_workspace, app, _receipts),
    }
    unreadable = _why_unreadable(app)
    # Plugins go first, so that one that fails here shows in the `plugins` row.
    added = [] if unreadable else list(app.plugins.collect("hippo_doctor", app=app))
    for name, check in checks.items():
        try:
            yield Check(name, *check())
        except Exception as error:
            if name != "settings" and describe(error) == unreadable:
                yield Check(name, "warn", "not checked; mend the settings first")
            else:
                yield Check(name, "problem", describe(error))
    yield from (check for _, check in added)


def _why_unreadable(app: Hippo) -> str | None:
    """What is wrong with the settings that nearly every check needs."""
    try:
        _ = app.config, app.workspace
    except (HippoError, OSError) as error:
        return describe(error)
    return None


def _verdict(problems: Sequence[str], warnings: Sequence[str], fine: str) -> _Finding:
    findings = [*problems, *warnings]
    more = [f"and {len(findings) - _SHOWN:,} more"] * (len(findings) > _SHOWN + 1)
    detail = "; ".join(findings[:_SHOWN] + more if more else findings)
    return "problem" if problems else "warn" if warnings else "ok", detail or fine


def _in_workspace(app: Hippo, check: Callable[[Hippo, Workspace], _Finding]) -> _Finding:
    if app.workspace is None:
        return "ok", "no workspace; `hippo init` in a project makes one"
    return check(app, app.workspace)


def _settings(app: Hippo) -> _Finding:
    files: dict[Path, Any] = {app.config_file: settings.Config}
    if app.workspace:
        files[app.workspace.root / SETTINGS_FILE] = settings.WorkspaceSettings
    warnings = [
        line
        for file, kind in files.items()
        for line in settings.unknown_keys(kind, settings.read_toml(file), file)
    ]
    if os.name == "posix" and app.home.exists() and app.home.stat().st_mode & 0o077:
        warnings.append(f"others can look into {app.home}; run `chmod 700` on it")
    if app.workspace and app.workspace.root not in app.registered_roots:
        warnings.append("this workspace is not registered, so hooks skip it; run `hippo init`")
    problems = [
        f"{error}; correct it in {app.config_file}"
        for kind in KIND_NAMES
        for name in app.config.providers[kind]
        for error in settings_errors(
            f"{settings.PROVIDER_TABLES[kind]}.{name}",
            *app.plugins.configured(kind, name, app.config.providers[kind]),
        )
    ]
    return _verdict(
        problems, warnings, ", ".join(str(f) for f in files if f.exists()) or "the defaults"
    )


def _plugins(app: Hippo, broken_commands: Sequence[str]) -> _Finding:
    app.plugins.checkout(Path.cwd())  # No other check is sure to call this hook.
    problems = [*app.plugins.clashes(), *broken_commands]
    problems += [
        f"{name} failed ({why}); update or remove it" for name, why in app.plugins.failures.items()
    ]
    if {"hippo-brain", "hippo-cli"} <= {point.distribution for point in app.entry_points}:
        problems.append(
            "the bundle and its members are both installed; keep one kind in an environment"
        )
    return _verdict(problems, [], ", ".join(point.name for point in app.plugins.entry_points))


def _notes(app: Hippo, workspace: Workspace) -> _Finding:
    shared, names = workspace.settings, NoteNames(workspace)
    warnings = [
        f"{key} names {path}, which is no note in {shared.notes_dir}/; create it or change {key}"
        for key in ("entry_note", "catch_all_note")
        if (path := getattr(shared, key)) and path not in names
    ]
    warnings += [
        f"required_notes names {path}, which is missing; create it or change required_notes"
        for path in shared.required_notes
        if not workspace.holds(path)
    ]
    try:
        fit(opening_parts(app, workspace, _TYPICAL_SESSION_ID), [], shared.context_tokens)
    except HippoError as error:
        warnings.append(str(error))
    problems: list[str] = []
    ledger = Ledger(workspace.store, lambda _: None)  # The `receipts` row names damaged records.
    for note, damage in DamageFinder(workspace, ledger).everywhere():
        (problems if damage.certain else warnings).append(f"{note.path}: {advice(note, damage)}")
    fine = count(len(workspace.note_paths()), "note")
    return _verdict(problems, warnings + lint(workspace), fine)


def _index(app: Hippo) -> _Finding:
    if trouble := app.index.check():
        return "problem", trouble
    sessions = app.index.sessions()
    newest = max((session.ended for session in sessions if session.ended), default=None)
    if newest is None:
        return "ok", "empty; `hippo ingest` fills it"
    turns = count(sum(session.turns for session in sessions), "turn")
    return (
        "ok",
        f"{count(len(sessions), 'session')}, {turns}, the newest from {clock.local_time(newest)}",
    )


def _transcripts(app: Hippo) -> _Finding:
    found, bookmarks = discover(app), app.index.bookmarks()
    skipped: Counter[str] = Counter()
    failures: Counter[str] = Counter()
    readable = []
    for item in found:
        state = bookmarks[item.key].state if item.key in bookmarks else {}
        skipped.update(state.get("skipped", {}))
        if cause := item.transcript.problem or state.get("failure"):
            failures[f"{item.transcript.path}: {cause}"] += 1
        else:
            readable.append(item)
    causes = ", ".join(f"{cause}: {times:,}" for cause, times in skipped.most_common())
    records = f"{count(skipped.total(), 'unusable record')} skipped ({causes})"
    aside = f", with {records}" if skipped else ""
    warnings = []
    if waiting := unread(app, readable, bookmarks):
        warnings.append(
            f"{len(waiting):,} of {len(found):,} have unread turns{aside}; run `hippo ingest`"
        )
    elif failures and skipped:
        warnings.append(records)
    warnings += [
        f"cannot read {count(times, 'session') + ' in ' if times > 1 else ''}{failure}"
        for failure, times in failures.items()
    ]
    return _verdict(
        [], warnings, f"{len(found):,} found and read{aside}" if found else "none found"
    )


def _hooks(app: Hippo) -> _Finding:
    working, problems = [], []
    for agent in app.plugins.names("sources"):
        hooks = app.agent_hooks(agent)
        commands = hooks.installed() if hooks else {}
        failures = list(filter(None, map(_hook_failure, commands.values())))
        if failures:
            problems.append(
                f"{agent}'s hook {failures[0]}; run `hippo hooks install --agent {agent}`"
            )
        elif commands:
            working.append(agent)
    if not working and not problems:
        if not app.registered_roots:
            return "ok", "none are installed, and none are needed without a workspace"
        return "warn", "none are installed, so agents get no context; run `hippo hooks install`"
    return _verdict(problems, [], f"installed and answering for {', '.join(working)}")


def _hook_failure(command: str) -> str | None:
    """Run the command as the agent would: through a shell."""
    environment = {**os.environ, PROBE_MARK: "1"}
    try:
        ran = subprocess.run(
            command, shell=True, input=b"{}", capture_output=True, env=environment, timeout=20
        )
    except subprocess.TimeoutExpired:
        return "does not finish"
    if ran.returncode == 0 and PROBE_MARK.encode() in ran.stdout:
        return None
    return f"does not work ({one_line(ran.stderr.decode(errors='replace'), 200) or 'no answer'})"


def _model(app: Hippo, *, call: bool) -> _Finding:
    meter, config = Meter(app), app.config
    workspace = app.workspace
    try:
        for name in reviewer_names(app, workspace, "model") if workspace else ():
            app.reviewer(name)
        models = {
            f"{m.describe()}, paid by {m.account()}": m for m in (meter.proposer, meter.reviewer)
        }
    except HippoError as error:
        chosen = (getattr(config, key) for key in _MODEL_CHOICES)
        if call or any(chosen) or list(config.reviewers) != ["model"]:
            raise
        # Nobody asked for a model yet, and recall, context and offline dreams need none.
        return (
            "warn" if workspace else "ok",
            f"only dreams, pack reviews and curating need one: {error}",
        )
    for model in models.values() if call else ():
        reply = model.complete(
            Request("Follow the instruction.", 'Reply with exactly: {"ok": true}')
        )
        if '"ok"' not in reply.text:
            said = one_line(redact(reply.text), 120)
            return (
                "problem",
                f"asked for a JSON object, the model said {said!r}; check its login and settings",
            )
    return "ok", "; ".join(models) + (
        "; it answers" if call else "; `hippo doctor --model` tries a call"
    )


def _passes(app: Hippo, workspace: Workspace) -> _Finding:
    passes, broken = load_passes(app, workspace)
    warnings = [
        f"{path} was edited; read it, then run `hippo init` to accept it"
        for path in unaccepted_personas(app, workspace)
    ]
    warnings += [] if passes else ["there is none; run `hippo init`"]
    on = (pass_.name for pass_ in passes if pass_.name not in workspace.settings.passes_off)
    return _verdict(list(broken.values()), warnings, ", ".join(on) or "all are off")


def _dream(app: Hippo, workspace: Workspace) -> _Finding:
    state = DreamState.load(workspace)
    if warning := dream_warning(app, workspace):
        return "problem" if state.failure else "warn", warning
    if state.last_success:
        return "ok", f"last success {clock.local_time(state.last_success)}"
    return "ok", "no full dream yet; `hippo dream --dry-run` shows what one would do"


def _receipts(app: Hippo, workspace: Workspace) -> _Finding:
    problems = [f"{path}: {what}" for path, what in audit(workspace)]
    interrupted = "a change was interrupted; the next `hippo dream` completes it"
    receipts = len(workspace.store.walk(RECEIPTS))
    fine = f"{count(receipts, 'receipt')}, all sound" if receipts else "none yet"
    return _verdict(problems, [interrupted] if is_interrupted(workspace) else [], fine)
