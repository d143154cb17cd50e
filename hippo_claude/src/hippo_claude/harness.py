"""Tells the text that Claude Code writes in a person's name from what the person typed.

Newer versions mark it in the record. This is for the older ones, and for hooks, which get no marks.
"""

import re
from typing import NamedTuple

from hippo_agent_kit.json_values import as_object, parse_json
from hippo_core.lazy import regex
from hippo_core.sources import IDENTIFYING_CHARACTERS

# What the harness, an editor or a program around Claude Code adds to a person's prompt.
_WRAPPER = regex(
    r"<(/?)(system[-_](?:reminder|instruction|note)s?|browser_instruction|ide_\w+|[a-z-]+-hook)>"
)
_REMINDER = regex(r"<(/?)(system-reminder)>")
_WORD_END = regex(r"[\w:] ")
_FENCE = regex(r"^ {0,3}(?:```|~~~)", re.MULTILINE)

# The harness hyphenates its tags. Those of HTML and of people's own prompts seldom have a hyphen.
_TAG = r"(?!user-|system-)[a-z]+(?:-[a-z]+)+|channel|tick|wake|relay|ide_\w+"
_OPENING_TAG = regex(rf"<({_TAG})(?:\s[^<>]*)?>")
_CLOSING_TAG = regex(rf"</(?:{_TAG})>")
_NEVER_PASTED = ("<command-", "<local-command-", "<bash-", "<teammate-")
_OWN_TAGS = (*_NEVER_PASTED, "<task-notification", "<ide_")
_POINTER = regex(r"[\w ]+: (?:(?:/|[A-Z]:\\).+|\S+\.\w+)")
_AGENTS_MESSAGE = regex(r"<(?:teammate|agent|cross-session)-message\b[^<>]*>\s*+(?!\{)")
_COMMAND_NAME = regex(r"<command-name>/?([^<\s]+)</command-name>")
_SHELL_INPUT = regex(r"\s*<bash-input>(.*)</bash-input>\s*", re.DOTALL)
_COMMAND = regex(r"(/[\w:.-]+)(?:\s+|\Z)")
_WORDLESS = regex(r"/[\w:.-]+|(?:\[Image #\d+\]\s*)*")
_NOTICE = regex(
    r"""\[Request\ interrupted[^\]]*\]?\Z
    | Caveat:\ The\ messages\ below\ were\ generated\ by\ the\ user
    | \[[A-Z -]+NOT\ USER\ INPUT\]
    | This\ session\ is\ being\ continued(?:\ from|\.)
    | (?:Another\ Claude|A\ peer)\ session\ sent\ a\ message[\w ]*:\n
    | Unknown\ (?:skill|slash\ command):\ \S+\Z
    | (?:\w+\ )?(?:[Oo]peration|Execution)\ (?:stopped|blocked)\ by\ (?:\S+\ )?hook(?::|\Z)
    | [A-Z][\w:]+\ hook\ (?:feedback:\n|blocking\ error|stopped\ continuation)
    """,
    re.VERBOSE,
)
_SETTINGS = frozenset(
    """
    /add-dir /agents /color /compact /config /copy /effort /export /fast /login /mcp /model
    /output-style /permissions /plugin /remote-control /rename /resume /sandbox /theme
    """.split()  # noqa: SIM905
)

_PLAN_OPENING = "Implement the following plan:"
_PLAN_CLOSING = "\nIf you need specific details from before exiting plan mode"
_PLAN_FEEDBACK = "\nUser feedback on this plan:"


class Plan(NamedTuple):
    text: str
    feedback: str
    """What the person typed on accepting it."""


def typed_text(text: str, *, by_keyboard: bool = False) -> str | None:
    """A prompt without the harness's additions, or None if the harness wrote all of it.

    What is known to have come `by_keyboard` is a person's even if it reads like a notice.
    """
    typed = _without(_WRAPPER, text) if "</" in text else text
    bare = typed.strip()
    if text.startswith("<ide_"):
        typed = typed.lstrip()
    if _is_markup(bare) and (not by_keyboard or bare.startswith(_NEVER_PASTED)):
        return _command_with_arguments(bare)
    if _WORDLESS.fullmatch(bare):
        return None
    is_notice = _NOTICE.match(bare) or _is_task_event(bare)
    return None if is_notice and not by_keyboard else typed


def cut_from_within(text: str, typed: str) -> str:
    """The wrappers that stood in or after a long prompt, whose opening they leave unchanged."""
    opening = typed[:IDENTIFYING_CHARACTERS]
    if len(opening) < IDENTIFYING_CHARACTERS or typed == text:
        return ""
    _, found, rest = without_reminders(text).partition(opening)
    if not (found and _WRAPPER.search(rest)) or (found + rest).strip() == typed.strip():
        return ""
    kept = {line.strip() for line in typed.splitlines()}
    return "\n".join(line for line in rest.splitlines()[1:] if line.strip() not in kept) or rest


def is_from_an_agent(text: str) -> bool:
    """Whether the harness's text holds another agent's words, and not only its status as JSON."""
    return bool(_OPENING_TAG.match(text.lstrip()) and _AGENTS_MESSAGE.search(text))


def setting_in(typed: str) -> str | None:
    """The command, if all that was typed is one that sets up Claude Code and asks for no work."""
    command = _COMMAND.match(typed)
    return command[1] if command and command[1] in _SETTINGS else None


def gist(text: str) -> str:
    """What is the same in a message as it was queued and as it was delivered.

    On the way a command gains markup, and its alias becomes its full name.
    """
    if shell := _SHELL_INPUT.fullmatch(text):
        return shell[1].strip()
    typed = (typed_text(text, by_keyboard=True) or "").strip().removeprefix("!").lstrip()
    return typed[command.end() :] if (command := _COMMAND.match(typed)) else typed


def accepted_plan(text: str, stated: str | None = None) -> Plan | None:
    """The plan in the prompt that accepting it writes. Some records have `stated` it apart."""
    if not (stated or text.startswith(_PLAN_OPENING)):
        return None
    plan, closing, rest = text.removeprefix(_PLAN_OPENING).rpartition(_PLAN_CLOSING)
    if stated:
        plan, rest = stated, text.partition(stated.strip())[2] or (rest if closing else "")
    elif not closing:
        return None
    return Plan(plan.strip(), rest.partition(_PLAN_FEEDBACK)[2].strip())


def without_reminders(text: str) -> str:
    """A tool's result without what the harness added to it."""
    return _without(_REMINDER, text) if "<system-reminder>" in text else text


def _is_markup(text: str) -> bool:
    """Whether it is the harness's elements alone. Words beside them are quoting them."""
    if not (opening := _OPENING_TAG.match(text)):
        return False
    if f"</{opening[1]}>" not in text:
        # It was cut short, unless a person is naming the tag in a sentence.
        return text.startswith(_OWN_TAGS) and not text.startswith(tuple(" ,:?"), opening.end())
    between = text.partition(f"</{opening[1]}>")[2].partition("\n")[0]
    if between[:1] == " " and between[1:2].isalpha() and not text.startswith(_OWN_TAGS):
        return False
    rest = _CLOSING_TAG.split(text)[-1].strip()
    # A task's notice ends in a line that says where its output is.
    is_pointer = opening[1] == "task-notification" and _POINTER.fullmatch(rest)
    return not rest or bool(is_pointer)


def _is_task_event(text: str) -> bool:
    """Some versions announce each background task in the queue of prompts, as JSON."""
    return text.startswith("{") and {"task_id", "task_type"} <= as_object(parse_json(text)).keys()


def _command_with_arguments(markup: str) -> str | None:
    head, _, rest = markup.partition("<command-args>")
    name = markup.startswith("<command-") and _COMMAND_NAME.search(head)
    arguments = rest.rpartition("</command-args>")[0].strip()
    return f"/{name[1]} {arguments}" if name and arguments else None


def _without(tags: re.Pattern[str], whole: str) -> str:
    """Drop elements that open or close the text or stand on lines of their own.

    One in the middle of a line or in a code block is being quoted, by a person or by a file.
    """
    text = whole.strip("\r\n")
    kept, kept_from, scanned, fences = [], 0, 0, 0
    opened: dict[str, int] = {}
    for tag in tags.finditer(text):
        if not tag[1]:
            opened[tag[2]] = tag.start()
        elif (start := opened.pop(tag[2], -1)) >= scanned:
            end = tag.end()
            opens = scanned == kept_from and not text[kept_from:start].strip()
            if tags is _WRAPPER:
                fences += len(_FENCE.findall(text, scanned, start))
            own_lines = text[start - 1] == "\n" and text.startswith(("\n", "\r"), end)
            in_sentence = tag[2] != "system-reminder" and _WORD_END.match(text, start - 2, start)
            if opens or (own_lines and fences % 2 == 0) or (end == len(text) and not in_sentence):
                kept.append(text[kept_from:start])
                kept_from = end
            scanned = end
    if not kept:
        return text if "<system-reminder>" in text else whole
    kept.append(text[kept_from:])
    return "\n".join(part.strip("\r\n").rstrip() for part in kept if part.strip())
