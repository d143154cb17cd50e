"""How far a dream has come. Each step takes one of these and returns the next."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve, field, frozen

from hippo_core.metering import CapReachedError
from hippo_core.models import (
    ModelAuthError,
    ModelContextError,
    ModelError,
    ModelQuotaError,
    ModelTruncatedError,
)
from hippo_core.prompting import UnreadableReplyError
from hippo_dream.calling import LEAST_ROOM
from hippo_dream.dreamt import Dreamt
from hippo_dream.report import Report, Result
from hippo_dream.state import DreamState

_FAILED_NOTES_IN_A_ROW = 3


@frozen
class SoFar:
    state: DreamState
    report: Report
    room: int
    """The most bytes of data that the models are known to take in a prompt."""
    dreamt: Dreamt = field(factory=Dreamt)
    put_off: frozenset[str] = frozenset()
    """The calls that this run has tried in vain."""
    failing: frozenset[str] = frozenset()
    """What the model has failed on since it last gave a usable answer."""
    stopped: bool = False

    @property
    def is_over(self) -> bool:
        """One note's failure holds up no other, unless it looks like the model's own."""
        return self.stopped or len(self.failing) >= _FAILED_NOTES_IN_A_ROW

    def skips(self, subject: str) -> bool:
        return self.is_over or subject in self.failing

    def without(self, *labels: str) -> "SoFar":
        return evolve(self, put_off=self.put_off.union(labels))

    def with_less_room(self, error: Exception, size: int) -> "SoFar | None":
        """None unless a smaller call than one with that much data may work."""
        half = min(size, self.room) // 2
        if isinstance(error, ModelContextError | ModelTruncatedError) and half >= LEAST_ROOM:
            return evolve(self, room=half)
        return None

    def with_state(self, state: DreamState) -> "SoFar":
        return evolve(self, state=state)

    def with_results(self, *results: Result) -> "SoFar":
        return self.reporting(results=(*self.report.results, *results))

    def with_omissions(self, *lines: str) -> "SoFar":
        return self.reporting(omissions=(*self.report.omissions, *lines))

    def with_pending(self, *lines: str) -> "SoFar":
        return self.reporting(pending=(*self.report.pending, *lines))

    def stopped_by(self, error: Exception) -> "SoFar":
        stopped = evolve(self, stopped=True)
        if isinstance(error, CapReachedError):
            return stopped.reporting(cap=str(error))
        return stopped.reporting(failures=(*self.report.failures, str(error)))

    def after_failure(
        self, pass_: str, subject: str, error: Exception, *, alongside: Sequence[str] = ()
    ) -> "SoFar":
        """A bad reply costs only its subject. Anything else would fail the next call too."""
        is_local = isinstance(error, ModelError | UnreadableReplyError)
        if not is_local or isinstance(error, ModelAuthError | ModelQuotaError):
            return self.stopped_by(error)
        label = f"{pass_} {subject}"
        state = self.state.with_setbacks(label, *(f"{pass_} {other}" for other in alongside))
        failed = evolve(self, state=state, failing=self.failing | {subject})
        return failed.reporting(failures=(*self.report.failures, f"{label}: {error}"))

    def reporting(self, **changes: Any) -> "SoFar":
        return evolve(self, report=evolve(self.report, **changes))
