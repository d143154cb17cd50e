"""How far a dream has come. Each step takes one of these and returns the next."""

from typing import Any

from attrs import evolve, frozen

from hippo_core.metering import CapReachedError
from hippo_core.models import ModelAuthError, ModelError, ModelQuotaError
from hippo_core.prompting import UnreadableReplyError
from hippo_dream.report import Report, Result
from hippo_dream.state import DreamState

_FAILED_NOTES_IN_A_ROW = 3


@frozen
class SoFar:
    state: DreamState
    report: Report
    failing: frozenset[str] = frozenset()
    """What the model has failed on since it last gave a usable answer."""
    stopped: bool = False

    def skips(self, subject: str) -> bool:
        """One note's failure holds up no other, unless it looks like the model's own."""
        too_many = len(self.failing) >= _FAILED_NOTES_IN_A_ROW
        return self.stopped or too_many or subject in self.failing

    def with_state(self, state: DreamState) -> "SoFar":
        return evolve(self, state=state)

    def with_results(self, *results: Result) -> "SoFar":
        return self._reporting(results=(*self.report.results, *results))

    def with_omissions(self, *lines: str) -> "SoFar":
        return self._reporting(omissions=(*self.report.omissions, *lines))

    def with_pending(self, *lines: str) -> "SoFar":
        return self._reporting(pending=(*self.report.pending, *lines))

    def stopped_by(self, error: Exception) -> "SoFar":
        stopped = evolve(self, stopped=True)
        if isinstance(error, CapReachedError):
            return stopped._reporting(cap=str(error))
        return stopped._reporting(failures=(*self.report.failures, str(error)))

    def after_failure(self, pass_: str, subject: str, error: Exception) -> "SoFar":
        """A bad reply costs only its subject. Anything else would fail the next call too."""
        is_local = isinstance(error, ModelError | UnreadableReplyError)
        if not is_local or isinstance(error, ModelAuthError | ModelQuotaError):
            return self.stopped_by(error)
        label = f"{pass_} {subject}"
        failed = evolve(
            self, state=self.state.with_setback(label), failing=self.failing | {subject}
        )
        return failed._reporting(failures=(*self.report.failures, f"{label}: {error}"))

    def _reporting(self, **changes: Any) -> "SoFar":
        return evolve(self, report=evolve(self.report, **changes))
