"""Whether dreaming needs a person's attention. Every session's start asks, so it loads little."""

from datetime import timedelta

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.records import DamagedError, NewerFormatError, read_values
from hippo_core.workspace import Workspace
from hippo_dream.hookspecs import hippo_dreams_off
from hippo_dream.stored import STATE_FILE

_OVERDUE = timedelta(hours=36)


def dream_warning(app: Hippo, workspace: Workspace, *, with_cause: bool = False) -> str | None:
    """A failure's cause can quote a model or a program, so it is for people and not for agents."""
    data = workspace.store.read(STATE_FILE)
    if data is None:
        return None
    try:
        state = read_values(data, STATE_FILE)
        success = state.get("last_success") and clock.parse_time(state["last_success"])
        failure = state.get("failure")
        since = f"last success {clock.age(success)}" if success else "none has succeeded yet"
        if failure:
            cause = failure["error"].rstrip(".") if with_cause else "`hippo doctor` has the cause"
            return (
                f"the last dream failed ({since}): {cause}. Run `hippo dream` once that is mended."
            )
    except NewerFormatError as error:
        return f"{error}."
    except (DamagedError, ValueError, LookupError, TypeError, AttributeError):
        return f"{STATE_FILE} is damaged; remove it and run `hippo dream --since 7d`."
    if not success or clock.now() - success <= _OVERDUE or app.plugins.call(hippo_dreams_off, app):
        return None
    return f"dreaming is overdue ({since}), so the notes may be behind. Run `hippo dream`."
