"""Whether dreaming needs a person's attention. Every session's start asks, so it loads little."""

import json
from datetime import timedelta

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.workspace import Workspace

STATE_FILE = ".hippo/dream-state.json"
_OVERDUE = timedelta(hours=36)


def dream_warning(app: Hippo, workspace: Workspace) -> str | None:
    data = workspace.store.read(STATE_FILE)
    if data is None:
        return None
    try:
        state = json.loads(data)
        success = state.get("last_success") and clock.parse_time(state["last_success"])
        failure = state.get("failure")
        since = f"last success {clock.age(success)}" if success else "none has succeeded yet"
        if failure:
            cause = failure["error"].rstrip(".")
            return (
                f"the last dream failed ({since}): {cause}. Run `hippo dream` once that is mended."
            )
    except (ValueError, LookupError, TypeError, AttributeError):
        return f"{STATE_FILE} is damaged; remove it and run `hippo dream --since 7d`."
    overdue = success and clock.now() - success > _OVERDUE
    if overdue and not any(app.plugins.collect("hippo_dreams_off", app=app)):
        return f"dreaming is overdue ({since}), so the notes may be behind. Run `hippo dream`."
    return None
