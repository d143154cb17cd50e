"""The contract of `hippo_core.sources.AgentHooks`."""

import shlex
from typing import get_args

from hippo_core.errors import HippoError
from hippo_core.sources import AgentHooks, HookEvent
from hippo_core.testing.contracts.base import Contract, raising


def _commands(hooks: AgentHooks) -> dict[HookEvent, list[str]]:
    unasked = () if "file-touch" in getattr(hooks, "touch_events", ()) else ("file-touch",)
    events = (event for event in get_args(HookEvent) if event not in unasked)
    return {event: ["/opt/First Last/bin/hippo", "hook", event] for event in events}


class AgentHooksContract(Contract):
    """For a source that offers hooks. Add the fixture `hooks`, its `agent_hooks()`."""

    def test_installing_and_removing_say_whether_anything_changed(self, hooks: AgentHooks) -> None:
        assert not hooks.installed() and not hooks.uninstall(), "nothing is installed yet"
        assert not hooks.location.exists(), "only `install` may create the settings file"
        assert hooks.install(_commands(hooks)) and hooks.location.exists(), (
            "write it, and return True"
        )
        assert isinstance(hooks.advice, str), "shown after an install; empty if there is none"
        written = hooks.location.read_bytes()
        assert not hooks.install(_commands(hooks)), "a second install has nothing to change"
        assert hooks.location.read_bytes() == written
        assert hooks.uninstall() and not hooks.installed(), "remove every entry, and return True"

    def test_commands_survive_the_shell(self, hooks: AgentHooks) -> None:
        hooks.install(_commands(hooks))
        assert hooks.installed(), "doctor checks the commands that `installed` returns"
        for event, command in hooks.installed().items():
            assert shlex.split(command) == _commands(hooks)[event], (
                "quote each word: use shlex.join"
            )

    def test_settings_that_do_not_parse_are_left_alone(self, hooks: AgentHooks) -> None:
        hooks.location.parent.mkdir(parents=True, exist_ok=True)
        hooks.location.write_bytes(b'{"half": [')
        with raising(HippoError, "tell the person which file to mend"):
            hooks.install(_commands(hooks))
        assert hooks.location.read_bytes() == b'{"half": [', "the file holds a person's settings"

    def test_rendered_text_is_whole(self, hooks: AgentHooks) -> None:
        hooks.install(_commands(hooks))
        for event in hooks.installed():
            if event in ("session-start", "prompt", "file-touch"):
                printed = hooks.render(event, "Amounts are cents.")
                assert "Amounts are cents." in printed, f"the model gets no context on {event}"
