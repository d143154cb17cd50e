"""Tells what a person typed from the text that Codex and its hosts write in their name."""

import re

from hippo_agent_kit.json_values import parse_json, text_at

ID_PREFIX = "codex-"
ACCEPTANCE = "Implement the plan."
# Codex saves a plan for a fresh thread, and a long goal, and sends one sentence that names it.
POINTER = re.compile(
    r"Read the [\w ]+ at .+[/\\]attachments[/\\]([\w-]+)[/\\](approved-plan|goal-objective)\.md"
    r"[\w ]*\."
)

_INJECTED = re.compile(
    r"""\s*(?:
      </?(?:environment_context|user_instructions|user_shell_command|user_action|turn_aborted
        |skill|subagents|subagent_notification|hook_prompt|goal_context|codex_internal_context
        |recommended_plugins|image)[\s>]
    | \#\ AGENTS\.md\ instructions
    | Another\ language\ model\ started\ to\ solve\ this\ problem
    | You\ are\ performing\ a\ CONTEXT\ CHECKPOINT\ COMPACTION
    | Warning:\ (?:apply_patch\ was\ requested|The\ maximum\ number\ of\ unified\ exec)
    )""",
    re.VERBOSE,
)
# People write tags too, so a wrapper is known by a name that says it speaks for a program.
_WRAPPER = re.compile(
    r"""\s*<(
      system[_-](?:instructions?|reminder|prompt|message|context)
    | (?:codex|external_codex|in-app|local-command)[_-][\w-]+
    | [\w-]+[_-](?:notification|delegation)
    | command-(?:name|message) | teammate-message | heartbeat
    )(?:\s[^<>]*)?>""",
    re.VERBOSE,
)
_TAG = re.compile(r"\s*<([a-z]+[_-][\w-]+)(?:\s[^<>]*)?>")
# Nothing in a rollout marks these: `/init`, `/review` and a scheduled run.
_TEMPLATE = re.compile(
    r"Generate a file named AGENTS\.md that serves as a contributor guide for this repository\.\n"
    r"|Review the (?:current )?code changes (?:against the base|introduced by commit|\(staged)"
    r".*[Pp]rovide prioritized(?:, actionable)? findings\.\s*\Z"
    r"|Automation: .*\nAutomation ID: "
)
_INLINE_PLAN = re.compile(
    r"PLEASE IMPLEMENT THIS PLAN:\s|A previous agent produced the plan below to accomplish .*\n"
)
_SECTION = re.compile(r"\s*(?:##? [^\n]+:\r?\n|<[a-z]+[_-])")
_REQUEST = re.compile(r"^## My request(?: for Codex)?:", re.MULTILINE)
_EDITOR_NOTES = "# Context from my IDE setup:"
_COMMENTS = re.compile(r"^# \w+ comments:$", re.MULTILINE)
_COMMENT = re.compile(r"^Comment:\s(.*?)(?=^## |^# [^\n]*:$|^</[\w-]+>$|\Z)", re.M | re.S)


def is_injected(text: str) -> bool:
    """Whether this part of a message is context that Codex itself adds."""
    return bool(_INJECTED.match(text))


def is_one_element(text: str) -> bool:
    """Whether it has the form in which Codex adds context, whatever the tag."""
    return bool((tag := _TAG.match(text)) and text.rstrip().endswith(f"</{tag[1]}>"))


def typed_text(text: str) -> str:
    """A prompt without the harness's additions: empty if the harness wrote all of it."""
    if is_injected(text):
        return ""
    if answers := answers_in(text):
        return answers
    request = request_in(text)
    return "" if _TEMPLATE.match(request) or _INLINE_PLAN.match(request) else request


def request_in(text: str) -> str:
    """What is left without the wrappers, and without the sections that an editor puts first."""
    if not (_SECTION.match(text) and _REQUEST.search(text)):
        text = _unwrapped(text)
    if not _SECTION.match(text):
        return text
    *sections, request = _REQUEST.split(text)
    if not sections:
        return "" if text.startswith(_EDITOR_NOTES) else text
    typed = [_unwrapped(request), *_comments_in("".join(sections))]
    return "\n\n".join(filter(None, map(str.strip, typed)))


def plan_in(text: str) -> str:
    """The plan that an "implement" button sent along, if this is such a prompt."""
    request = request_in(text)
    return request[found.end() :] if (found := _INLINE_PLAN.match(request)) else ""


def answers_in(text: str) -> str:
    """Answers to questions that the agent did not wait for come back as a prompt."""
    if not text.lstrip().startswith("<send_user_message_question_reply>"):
        return ""
    return "\n".join(_listed(text, "send_user_message_question_reply", "answer"))


def _unwrapped(text: str) -> str:
    start = 0
    while (tag := _WRAPPER.match(text, start)) and (end := text.find(f"</{tag[1]}>", start)) > 0:
        start = end + len(f"</{tag[1]}>")
    if not start:
        return text
    # An imported slash command of Claude Code's.
    return text[start:].strip().removeprefix("<command-args>").removesuffix("</command-args>")


def _comments_in(sections: str) -> list[str]:
    """What a person wrote on lines of a diff, on a page or on an earlier answer."""
    heading = _COMMENTS.search(sections)
    comments = _COMMENT.findall(sections, heading.end()) if heading else []
    return [*comments, *_listed(sections, "response-annotations", "annotation")]


def _listed(text: str, tag: str, field: str) -> list[str]:
    """A field of each JSON object inside a tag."""
    rows = parse_json(text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0])
    rows = rows if isinstance(rows, list) else [rows]
    return [value for row in rows if (value := text_at(row, field))]
