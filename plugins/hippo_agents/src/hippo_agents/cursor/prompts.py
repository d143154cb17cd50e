"""Decides who wrote a prompt or an answer, and takes Cursor's wrappers off."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta, timezone
from typing import Any

from hippo_agent_kit.json_values import list_at, text_at
from hippo_agents.cursor.harness import accepted_title, typed_text
from hippo_agents.saved import plan_entries
from hippo_core.sources import Entry
from hippo_core.storage import Origin

PLAN_TOOLS = ("CreatePlan", "create_plan")
QUESTION_TOOLS = ("AskQuestion", "ask_question")

_OPENING = re.compile(r"\s*<([a-z_]+)(?: [^<>]*)?>")
_IMAGES = re.compile(r"(?:\s*\[Image\])*")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_TIME = re.compile(
    r"\w+, (\w{3})\w* (\d+), (\d{4}), (\d+):(\d\d)\s([AP])M \(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)"
)
_ANSWER = re.compile(r"(?m)^Question (\S+): ")
_SELECTED = re.compile(r"Selected option\(s\) (.*?)(?:, freeform: (.*))?", re.DOTALL)

Answer = tuple[str, list[Any], str]
"""The id of a question, those of the chosen options, and what was typed."""


def unwrapped(message: str) -> tuple[str | None, datetime | None]:
    """The query in what the model was sent, if there is one, and its time to the minute.

    The context before it is passed over element by element, since a file there may quote any tag.
    """
    at, ts = 0, None
    while opening := _OPENING.match(message, _past_images(message, at)):
        closing = f"</{opening[1]}>"
        is_query = opening[1] == "user_query"
        end = (message.rfind if is_query else message.find)(closing, opening.end())
        if end < 0:
            break
        inner, at = message[opening.end() : end], end + len(closing)
        if is_query:
            return inner.removeprefix("\n").removesuffix("\n"), ts
        if opening[1] == "timestamp":
            ts = _time_in(inner)
    return None, ts


def _past_images(message: str, at: int) -> int:
    return images.end() if (images := _IMAGES.match(message, at)) else at


def _time_in(prose: str) -> datetime | None:
    if not (found := _TIME.fullmatch(prose.strip())):
        return None
    month, day, year, hour, minute, half, sign, hours, minutes = found.groups("0")
    offset = timedelta(hours=int(hours), minutes=int(minutes)) * (-1 if sign == "-" else 1)
    clock = int(hour) % 12 + 12 * (half == "P"), int(minute)
    try:
        date = int(year), _MONTHS.index(month) + 1, int(day)
        return datetime(*date, *clock, tzinfo=timezone(offset))
    except (ValueError, OverflowError):
        return None


def prompt_entries(
    key: str, prompt: str, ts: datetime | None, author: Origin, last_plan: Callable[[], str]
) -> list[Entry]:
    """`author` is who wrote it, unless its words are Cursor's."""
    if not prompt.strip():
        return []
    entry = Entry(key, "user", author if typed_text(prompt) else "system", prompt, ts)
    title = accepted_title(prompt)
    plan = "" if title is None else last_plan() or title
    return [entry, *plan_entries(f"{key}:plan", plan, ts, None)]


def answers_in_json(result: Any) -> Iterator[Answer]:
    for answer in list_at(result, "answers"):
        chosen = list_at(answer, "selectedOptionIds")
        yield text_at(answer, "questionId"), chosen, text_at(answer, "freeformText")


def answers_in_prose(result: str) -> Iterator[Answer]:
    heading, *parts = _ANSWER.split(result)
    if heading.strip() != "User questions responses:":
        return
    for question, answer in zip(parts[::2], map(str.strip, parts[1::2]), strict=True):
        if selected := _SELECTED.fullmatch(answer):
            yield question, selected[1].split(", "), selected[2] or ""
        elif answer != "No answer provided":
            yield question, [], answer


def in_words(answers: Iterable[Answer], arguments: Any) -> str:
    """The labels of what a person chose, and what they typed."""
    labels = {
        (text_at(question, "id"), text_at(option, "id")): text_at(option, "label")
        for question in list_at(arguments, "questions")
        for option in list_at(question, "options")
    }
    words: list[str | None] = []
    for question, chosen, typed in answers:
        words += [*(labels.get((question, str(option))) for option in chosen), typed.strip()]
    return "\n".join(filter(None, words))
