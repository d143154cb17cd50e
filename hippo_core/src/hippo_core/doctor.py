"""Checks a setup, and names the fix for whatever is wrong."""

import os
import subprocess
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Literal

from hippo_core import clock, settings
from hippo_core.app import Hippo
from hippo_core.dream.core_pack import unaccepted_personas
from hippo_core.dream.health import dream_warning
from hippo_core.dream.passes import load_passes
from hippo_core.dream.state import DreamState
from hippo_core.errors import HippoError
from hippo_core.gate.landing import is_interrupted
from hippo_core.gate.ledger import Ledger
from hippo_core.gate.panel import reviewer_names
from hippo_core.history.discovery import discover, unread
from hippo_core.home import PROBE_MARK
from hippo_core.metering import Meter
from hippo_core.models import Request
from hippo_core.notes.lint import lint
from hippo_core.plugins import KIND_NAMES, settings_errors
from hippo_core.providers import Check
from hippo_core.redaction import redact
from hippo_core.settings_editing import unknown_keys
from hippo_core.text import count, one_line
from hippo_core.workspace import SETTINGS_FILE, Workspace

_Finding = tuple[Literal["ok", "warn", "problem"], str]
_SHOWN = 5


def examine(app: Hippo, *, call_model: bool = False) -> Iterator[Check]:
    checks: dict[str, Callable[[], _Finding]] = {
        "settings": partial(_settings, app),
        "plugins": partial(_plugins, app),
        "notes": partial(_in_workspace, app, _notes),
        "index": partial(_index, app),
        "transcripts": partial(_transcripts, app),
        "hooks": partial(_hooks, app),
        "model": partial(_model, app, call=call_model),
        "passes": partial(_in_workspace, app, _passes),
        "dream": partial(_in_workspace, app, _dream),
        "receipts": partial(_in_workspace, app, _receipts),
    }
    # Plugins go first, so that one that fails here shows in the `plugins` row.
    added = [check for _, check in app.plugins.collect("hippo_doctor", app=app)]
    for name, check in checks.items():
        try:
            yield Check(name, *check())
        except (HippoError, OSError) as error:
            yield Check(name, "problem", str(error))
    yield from added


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
    files = {app.config_file: False} | (
        {app.workspace.root / SETTINGS_FILE: True} if app.workspace else {}
    )
    warnings = [
        f"{file} has the unknown key {key}; correct or remove it"
        for file, shared in files.items()
        for key in unknown_keys(settings.read_toml(file), shared=shared)
    ]
    if app.workspace and app.workspace.root not in app.registered_roots:
        warnings.append("this workspace is not registered, so hooks skip it; run `hippo init`")
    problems = [
        f"{error}; correct it in {app.config_file}"
        for kind in KIND_NAMES
        for name, values in app.config.providers[kind].items()
        for error in settings_errors(
            settings.PROVIDER_TABLES[kind], app.plugins.select(kind, name), values
        )
    ]
    return _verdict(
        problems, warnings, ", ".join(str(f) for f in files if f.exists()) or "the defaults"
    )


def _plugins(app: Hippo) -> _Finding:
    for kind in KIND_NAMES:
        for name in app.plugins.names(kind):
            app.plugins.select(kind, name)
    problems = [
        f"{name} failed ({why}); reinstall or remove it"
        for name, why in app.plugins.failures.items()
    ]
    if {"hippo-brain", "hippo-cli"} <= {point.distribution for point in app.entry_points}:
        problems.append(
            "the bundle and its members are both installed; keep one kind in an environment"
        )
    return _verdict(problems, [], ", ".join(point.name for point in app.plugins.entry_points))


def _notes(app: Hippo, workspace: Workspace) -> _Finding:
    shared = workspace.settings
    named = filter(None, (shared.entry_note, shared.catch_all_note, *shared.required_notes))
    missing = [
        f"{path} is missing; create it or change {SETTINGS_FILE}"
        for path in named
        if not workspace.store.exists(path)
    ]
    return _verdict([], missing + lint(workspace), count(len(workspace.note_paths()), "note"))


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
    waiting = unread(app, found, bookmarks)
    marks = (bookmarks[item.key] for item in found if item.key in bookmarks)
    skipped = sum(sum(mark.state.get("skipped", {}).values()) for mark in marks)
    aside = f", with {count(skipped, 'unusable record')} skipped" if skipped else ""
    if waiting:
        return (
            "warn",
            f"{len(waiting):,} of {len(found):,} have unread turns{aside}; run `hippo ingest`",
        )
    return "ok", f"{len(found):,} found and read{aside}" if found else "none found"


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
    meter = Meter(app)
    try:
        for name in reviewer_names(app, app.workspace, "model") if app.workspace else ():
            app.reviewer(name)
        models = {
            f"{m.describe()}, paid by {m.account()}": m for m in (meter.proposer, meter.reviewer)
        }
    except HippoError as error:
        # Recall, context and offline dreams need no model.
        return "problem" if call else "warn", f"dreaming cannot run: {error}"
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
    if warning := dream_warning(workspace):
        return "problem" if state.failure else "warn", warning
    if state.last_success:
        return "ok", f"last success {clock.local_time(state.last_success)}"
    return "ok", "no full dream yet; `hippo dream --dry-run` shows what one would do"


def _receipts(app: Hippo, workspace: Workspace) -> _Finding:
    problems: list[str] = []
    ledger = Ledger(workspace.store, problems.append)
    mismatches = filter(None, map(ledger.mismatch, ledger.receipts.values()))
    problems += [f"{mismatch}; restore it from git" for mismatch in mismatches]
    interrupted = [
        "a change was interrupted; the next `hippo dream` completes it"
    ] * is_interrupted(workspace)
    return _verdict(
        problems,
        interrupted,
        f"{count(len(ledger.receipts), 'receipt')}, none at odds with its proposal",
    )
