"""What a person typed in answer to a call, which reaches the transcript inside its result."""

import re

from hippo_agent_kit.json_values import as_object, text_at
from hippo_claude.records import Record, outcome_of

# Older versions mark a refusal by its words alone.
_REFUSALS = (
    "The user doesn't want to ",
    "[Request interrupted by user",
    "Permission for this tool use was denied",
)
_REASON = re.compile(r"[^\n]*?[Tt]he user said:")
_HINT = re.compile(r"\n\r?\nNote: The user's next message")
# Claude Code gives this as the reason of a person who would rather talk its questions over.
_RATHER_TALK = re.compile(r"The user [^\n]*\n.*\n *Questions asked[^\n]*\n", re.DOTALL)
_GIVEN_SO_FAR = re.compile(r"^ +(?:Answer|User notes): (.+)", re.MULTILINE)
_QUOTED_ANSWER = re.compile(
    r'"="(.*?)(?:"(?:, "|\. [A-Z]| user notes:| selected preview:)|"?\.?\Z)', re.DOTALL
)
_NUMBER = re.compile(r"^\d+\. ", re.MULTILINE)


def is_refusal(record: Record, result: str) -> bool:
    return bool(record.tool_denial_kind) or result.startswith(_REFUSALS)


def reason_in(refusal: str) -> str:
    if not (opening := _REASON.match(refusal)):
        return ""
    reason = _HINT.split(refusal[opening.end() :])[0].strip()
    if template := _RATHER_TALK.match(reason):
        return "\n".join(_GIVEN_SO_FAR.findall(reason, template.end()))
    return reason


def asks_the_person(tool: str | None) -> bool:
    """Programs around Claude Code put an MCP tool of the same name in the place of its own."""
    return (tool or "").rpartition("__")[2] == "AskUserQuestion"


def answers_in(record: Record, result: str) -> str:
    """Each answer on a line, chosen or typed, with the person's notes and without the questions."""
    outcome = outcome_of(record)
    if "answers" not in outcome:
        if result.startswith("User responses:\n"):
            return _NUMBER.sub("", result.partition("\n")[2]).strip()
        return "\n".join(filter(None, _QUOTED_ANSWER.findall(result)))
    answers, annotations = as_object(outcome["answers"]), as_object(outcome.get("annotations"))
    said = []
    for question in {**answers, **annotations}:
        answer = answers.get(question) or ""
        words = ", ".join(map(str, answer)) if isinstance(answer, list) else str(answer).strip()
        notes = text_at(annotations.get(question), "notes").strip()
        said += [words] if notes in words else [words, notes]
    return "\n".join(filter(None, [*said, text_at(outcome, "response").strip()]))
