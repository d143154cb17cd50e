"""What a person answered to the agent's `request_user_input`."""

import json
from collections.abc import Collection
from typing import Any

from hippo_agent_kit.json_values import as_object, parse_json, text_at
from hippo_core.sources import WITHHELD

TOOL = "request_user_input"

_NOTE, _NO_OPTION = "user_note: ", "None of the above"


def secret_questions(arguments: dict[str, Any]) -> list[str]:
    """The ids of those whose answers Codex hides on screen."""
    questions = arguments.get("questions")
    listed = questions if isinstance(questions, list) else []
    return [text_at(question, "id") for question in listed if as_object(question).get("isSecret")]


def answered(output: str, secret: Collection[str]) -> tuple[str, str]:
    """The tool's output, and the person's words in it. Neither has a secret answer."""
    answers = as_object(parse_json(output)).get("answers")
    if not isinstance(answers, dict):
        return WITHHELD if secret and '"answers"' in output else output, ""
    told = {id: answer for id, answer in answers.items() if id not in secret}
    if len(told) < len(answers):
        marked = dict.fromkeys(answers, WITHHELD) | told
        output = json.dumps({"answers": marked}, ensure_ascii=False)
    words = (
        word.removeprefix(_NOTE)
        for answer in told.values()
        if isinstance(listed := as_object(answer).get("answers"), list)
        for word in listed
        if isinstance(word, str) and word != _NO_OPTION
    )
    return output, "\n".join(filter(None, words))
