"""Checks the index, the transcripts and the agents' hooks."""

import os
import subprocess
from collections import Counter
from pathlib import Path

from hippo_cli.commands.hooks import is_incomplete, plugin_of
from hippo_cli.doctor.findings import Finding, summary
from hippo_cli.skipped import by_cause, is_unknown, is_unread_format
from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.history import discover, unread
from hippo_core.home import PROBE_MARK
from hippo_core.text import count, one_line


def check_index(app: Hippo) -> list[Finding]:
    if trouble := app.index.check():
        return [("problem", trouble)]
    sessions = app.index.sessions()
    newest = max((session.ended for session in sessions if session.ended), default=None)
    if newest is None:
        return [("ok", "empty; `hippo ingest` fills it")]
    turns = count(sum(session.turns for session in sessions), "turn")
    held = f"{count(len(sessions), 'session')}, {turns}"
    return [("ok", f"{held}, the newest from {clock.local_time(newest)}")]


def check_transcripts(app: Hippo) -> list[Finding]:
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
            if is_unread_format(state.get("skipped", {}), has_turns=bool(state.get("ts"))):
                failures[f"{item.transcript.path}: its format is unknown; update hippo"] += 1
    kind = "record" if all(map(is_unknown, skipped)) else "unusable record"
    records = f"{count(skipped.total(), kind)} skipped ({by_cause(skipped)})"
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
    return summary([], warnings, f"{len(found):,} found and read{aside}" if found else "none found")


def check_hooks(app: Hippo) -> list[Finding]:
    working, problems, warnings = [], [], []
    for agent in app.providers.names("sources"):
        hooks = app.agent_hooks(agent)
        try:
            commands = hooks.installed() if hooks else {}
            plugin = None if commands else plugin_of(hooks)
            is_outdated = hooks and commands and is_incomplete(app, agent, hooks)
        except HippoError as error:
            problems.append(str(error))
            continue
        failures = list(filter(None, map(_hook_failure, commands.values())))
        if failures:
            problems.append(
                f"{agent}'s hook {failures[0]}; run `hippo hooks install --agent {agent}`"
            )
        elif (commands or plugin) and (obstacle := _obstacle(app, hooks)):
            warnings.append(f"{agent} runs none of them: {obstacle}")
        elif is_outdated:
            warnings.append(f"{agent}'s are outdated; run `hippo hooks install --agent {agent}`")
        elif commands or plugin:
            working.append(f"{agent} (through its plugin)" if plugin else agent)
    if not (working or problems or warnings):
        if not app.registered_roots:
            return [("ok", "none are installed, and none are needed without a workspace")]
        return [("warn", "none are installed, so agents get no context; run `hippo hooks install`")]
    return summary(problems, warnings, f"installed and answering for {', '.join(working)}")


def _obstacle(app: Hippo, hooks: object) -> str | None:
    ask = getattr(hooks, "obstacle", None)
    return ask(app.workspace.root if app.workspace else Path.cwd()) if ask else None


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
