"""Has a form's action done once, however often a browser sends the form."""

import json
import secrets
from collections.abc import Callable
from hashlib import sha256

from hippo_core.errors import HippoError
from hippo_web.handling import Done, Response, Visit

_MOST_ANSWERS = 10_000


class Tickets:
    """Each page that is shown has a new ticket, which its forms send as the field `ticket`.

    Answers are kept in memory, under a hash. Only the site's one worker calls this, so a request
    that races another finds its answer.
    """

    def __init__(self) -> None:
        self._start_series()

    def _start_series(self) -> None:
        self._series = f"{secrets.token_hex(8)}-"
        self._answers: dict[bytes, Done] = {}

    def issue(self) -> str:
        return self._series + secrets.token_hex(8)

    def once(self, visit: Visit, act: Callable[[], Done | Response]) -> Done | Response:
        """The earlier answer, if these fields have come with this ticket and the action worked."""
        if not (ticket := visit.text("ticket")):
            return act()
        if not ticket.startswith(self._series):
            raise HippoError(
                "nothing was done, because hippo has restarted since this page was opened; "
                "if you had not sent it before, send it again"
            )
        sent = json.dumps([visit.caller.name, visit.path, sorted(visit.params.items())])
        digest = sha256(sent.encode()).digest()
        answer = self._answers.get(digest) or act()
        if isinstance(answer, Done):
            self._answers[digest] = answer
        if len(self._answers) > _MOST_ANSWERS:
            # Dropping only the oldest answers would let their forms act again.
            self._start_series()
        return answer
