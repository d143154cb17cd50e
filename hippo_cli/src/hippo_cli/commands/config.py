"""`hippo config`."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import click

from hippo_cli.commanding import group, json_option
from hippo_cli.output import emit, say, style
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.settings import SettingsGroup
from hippo_core.text import count


@group("Set up", listed=False)
def config() -> None:
    """Show and change settings."""


@config.command()
@json_option
@click.pass_obj
def show(app: Hippo, as_json: bool) -> None:
    """Print every setting in effect."""
    app.stay_in_worktree()
    files = {app.config_file: dict(_machine(app))}
    with app.as_warning():
        if workspace := app.workspace:
            files[workspace.settings.file] = _in_effect(app, workspace.settings, shared=True)
    if as_json:
        emit({key: value for values in files.values() for key, value in values.items()})
        return
    for number, (file, values) in enumerate(files.items()):
        say("\n" if number else "", style(f"# {file}", bold=True))
        for key, value in values.items():
            shown = json.dumps(value, ensure_ascii=False, default=str)
            say(style(f"# {key} is not set", dim=True) if value is None else f"{key} = {shown}")


def _in_effect(app: Hippo, group: SettingsGroup, *, shared: bool) -> dict[str, Any]:
    declared = app.declared_settings.items()
    return {
        key: group.value_of(setting) for key, setting in declared if setting.is_shared == shared
    }


def _machine(app: Hippo) -> Iterator[tuple[str, Any]]:
    values = _in_effect(app, app.config, shared=False)
    if values["model_command"]:
        values["model"] = "command"
    with suppress(HippoError):
        values["model"] = values["model"] or app.providers.select("models", None).name
    yield from values.items()
    if any(app.config.providers.values()):
        from hippo_cli.settings_showing import provider_settings

        yield from provider_settings(app)


@config.command("set", context_settings={"ignore_unknown_options": True})
@click.argument("key")
@click.argument("value", nargs=-1, required=True)
@click.pass_obj
def set_(app: Hippo, key: str, value: tuple[str, ...]) -> None:
    """Set KEY to VALUE, which is JSON or plain words.

    \b
      hippo config set max_model_calls 20
      hippo config set reviewers '["model", "human"]'
      hippo config set models.claude.model sonnet
    """
    from hippo_cli.settings_editing import set_setting

    app.stay_in_worktree()
    say(f"set {key} in {set_setting(app, key, value)}")
    if key == "exclude":
        _apply_exclude(app)


@config.command()
@click.argument("key")
@click.pass_obj
def unset(app: Hippo, key: str) -> None:
    """Return KEY to its default, or remove a provider's table such as models.claude.

    \b
    hippo config unset max_model_calls
    """
    from hippo_cli.settings_editing import unset_setting

    app.stay_in_worktree()
    say(f"unset {key} in {unset_setting(app, key)}")
    if key == "exclude":
        _apply_exclude(app)


def _apply_exclude(before: Hippo) -> None:
    from hippo_core.exclusion import settle

    app = before.fresh(before.warn)
    try:
        hidden, shown = settle(app)
    except HippoError as error:
        raise HippoError(f"{error}, and then run `hippo ingest` to apply the setting") from error
    if shown:
        say(f"Showing {count(shown, 'session')} again.")
    if hidden:
        say(f"Hid {count(hidden, 'session')} that hippo had indexed.")
        say("Hiding erases nothing. To erase for good, run: hippo forget --excluded")
    elif app.config.exclude:
        say("No indexed session has used these folders.")
