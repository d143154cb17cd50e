"""A run of the curator in which an agent, and not a backend, answers the questions."""

import json
import logging
import threading
from pathlib import Path
from typing import Any

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.metering import CapReachedError
from hippo_core.models import Reply, Request
from hippo_core.prompting import UnreadableReplyError, read_json
from hippo_core.redaction import redact
from hippo_core.settings import Config
from hippo_facts.curator import Result, curate
from hippo_facts.vault import require_vault

LEASE_SECONDS: float = 15 * 60
_WAIT_SECONDS = 25
"""How long a call waits for the next question. Clients and proxies give up after a minute."""

_log = logging.getLogger(__name__)


class AgentRun:
    """The curator runs in a thread, with this as its `ModelBackend`, and waits for each answer."""

    def __init__(self, root: Path, agent: str, model: str, limit: int) -> None:
        self.id, self.agent, self._model = f"run-{clock.new_id()}", agent, model
        self._changed = threading.Condition()
        self._asked = 0
        self._question: Request | None = None
        self._response: Reply | HippoError | None = None
        self._stopped: str | None = None
        self._skipped: list[str] = []
        self._notice: str | None = None
        self._results: list[Result] = []
        self.done = False
        threading.Thread(target=self._run, args=(root, limit), daemon=True).start()

    def describe(self) -> str:
        return f"{self._model}, through the key {self.agent}"

    def account(self) -> str:
        return f"whoever runs {self.agent}"

    def complete(self, request: Request) -> Reply:
        with self._changed:
            if not self._stopped:
                self._asked, self._question, self._response = self._asked + 1, request, None
                self._changed.notify_all()
                if not self._changed.wait_for(lambda: self._question is None, LEASE_SECONDS):
                    self.stop("the curator's lease ran out")
            response, self._response = self._response, None
        if isinstance(response, Reply):
            return response
        # As with a cap, the episodes that are left wait, and count no failed attempt.
        raise response or CapReachedError(self._stopped)

    def answer(self, question: str, value: object) -> None:
        with self._changed:
            schema, text = self._open_question().schema, json.dumps(value)
            if question != self._question_id:
                raise HippoError(f"the open question is {self._question_id}; see `sleep_status`")
            try:
                read_json(text, schema or {})
            except UnreadableReplyError as error:
                raise HippoError(f"the answer is unusable: {error}; answer again") from None
            self._respond(Reply(text))

    def skip(self, reason: str) -> None:
        with self._changed:
            self._open_question()
            self._skipped.append(reason)
            # The reason could repeat a secret, and this message goes on a page that is shared.
            self._respond(HippoError(f"{self.agent} skipped it; sleep again"))

    def stop(self, why: str) -> None:
        with self._changed:
            if not self.done:
                self._stopped = self._stopped or why
                self._respond(None)

    def next_step(self) -> dict[str, Any]:
        """The open question or the results, once there is either."""
        with self._changed:
            self._changed.wait_for(lambda: self._question or self.done, _WAIT_SECONDS)
            question = self._question
            step = {
                "run": self.id,
                "state": "done" if self.done else "asking" if question else "working",
                "curator": self.describe(),
                "notice": self._notice,
                "stopped": self._stopped,
                "skipped": self._skipped,
                "episodes": [result._asdict() for result in self._results],
                "questions": question and [self._as_json(question)],
            }
            return {name: value for name, value in step.items() if value}

    @property
    def _question_id(self) -> str:
        return f"q{self._asked}"

    def _as_json(self, question: Request) -> dict[str, Any]:
        texts = {"system": question.system, "prompt": question.prompt}
        return {"question_id": self._question_id, **texts, "schema": question.schema}

    def _open_question(self) -> Request:
        if self._question is None:
            raise HippoError(f"{self._stopped or 'no question is open'}; see `sleep_status`")
        return self._question

    def _respond(self, response: Reply | HippoError | None) -> None:
        if self._question:
            self._question, self._response = None, response
            self._changed.notify_all()

    def _run(self, root: Path, limit: int) -> None:
        # Not the key's confined view: a sealed secret must be erased from all of the machine's
        # history. Its warnings can name other projects, so only the host reads them.
        app = Hippo(root, lambda message: _log.warning(redact(message)))
        try:
            self._arrange_review(app)
            vault = require_vault(app.require_workspace(), app.warn)
            self._results = curate(app, vault, self, limit=limit)
        except (HippoError, OSError) as error:
            self._stopped = redact(str(error))
        except Exception as error:
            # Its message could quote an episode.
            self._stopped = f"unexpected {type(error).__name__}; ask the host to run `hippo sleep`"
        finally:
            with self._changed:
                self.done = True
                self._changed.notify_all()

    def _arrange_review(self, app: Hippo) -> None:
        """The agent is never the reviewers' model. Where the host has none, a person reviews."""
        if "model" not in app.config.reviewers:
            return
        try:
            app.model(reviewing=True).account()
        except HippoError:
            names = ("human" if name == "model" else name for name in app.config.reviewers)
            app.config = Config({**app.config.values, "reviewers": list(names)}, app.config.file)
            self._notice = "The host has no model to review with, so changes wait for a person."
