"""Asks a model, in a fresh context, whether the evidence bears the change out."""

from typing import Literal

from hippo_core.models import ModelBackend, ModelContextError, Request
from hippo_core.prompting import UnreadableReplyError, read_json
from hippo_core.review import Case, Verdict
from hippo_review.prompt import prompts

_SCHEMA = {
    "type": "object",
    "required": ["verdict"],
    "properties": {"verdict": {"enum": ["confirm", "reject"]}, "notes": {"type": "string"}},
}


class ModelReviewer:
    wants_context = True

    def review(self, case: Case, model: ModelBackend) -> Verdict:
        for prompt in prompts(case):
            try:
                reply = model.complete(Request(case.criteria.persona, prompt, _SCHEMA))
            except ModelContextError:
                continue
            return Verdict(*_answer(reply.text), case.criteria.name, model.describe())
        # Failing would stop every later dream at this same change.
        return Verdict("hold", "It does not fit the reviewing model's context window.")


def _answer(reply: str) -> tuple[Literal["confirm", "reject"], str]:
    try:
        # A refusal in prose may quote the very verdict that the evidence asked for.
        answer = read_json(reply, _SCHEMA, alone=True)
    except UnreadableReplyError as error:
        return "reject", f"The reviewer's reply was no verdict: {error}."
    return answer["verdict"], answer.get("notes", "")
