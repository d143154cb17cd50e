"""Reads what a session did to its repository in the output of `git` and of hosting sites' tools."""

import re
from collections.abc import Iterator
from functools import lru_cache

from hippo_core.shell import commands_in, is_shell
from hippo_core.sources import Entry
from hippo_core.storage import Mention
from hippo_core.work.forges import PULL_ACTIONS, pull_action
from hippo_core.work.pulls import PULL_URL

_COMMITTING = frozenset({"commit", "ci", "cherry-pick", "revert", "rebase", "merge"})
_GIT = re.compile(rf"git [^\n]{{0,300}}?\b(?:push|{'|'.join(_COMMITTING)})\b")
_PULL_TOOL = re.compile(r"(?:create|update|merge)_?(?:pull|merge)_?request$", re.IGNORECASE)
# They give what a command printed after its own call had returned.
_POLLING_TOOLS = frozenset({"write_stdin", "BashOutput", "TaskOutput", "process"})

_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_START = r"^(?:(?:Output|Stdout|Stderr): )?"
# Between the branch and the id, git says "(root-commit)" or the like in the person's language.
_COMMIT = re.compile(
    rf"{_START}\[([^\[\n]+?) ([0-9a-f]{{7,64}})\] ?(.*)(?=(\n ?(?:\d+|Date:|Author:) )?)", re.M
)
_LOGIN = re.compile(r"(?<=://)[^/]*@|^[^/]*@")
_REMOTE = re.compile(rf"{_START}To (\S*[:/]\S+)$", re.MULTILINE)
_PULL_ALONE = re.compile(rf"{_START}[ \t]*({PULL_URL})(?:#\S+)?[ \t]*$", re.MULTILINE)
_PULL_PUSHED = re.compile(rf"^remote: +({PULL_URL})[ \t]*$", re.MULTILINE)
_PULL_FIELD = re.compile(
    rf"""(?:\b(?:html_|web_|display_)?url\\?"?|GitHub|GitLab):\s*\\?"?({PULL_URL})(?![#/])"""
)


def verbs_of(call: Entry) -> str:
    """What the call may do to a repository. A bookmark keeps this until the result comes."""
    verbs = _verbs_of_tool(call.tool_name)
    if verbs is not None:
        return verbs
    text = call.text
    if call.edits or not ("gh " in text or "glab " in text or _GIT.search(text)):
        return ""
    found = set()
    for command in commands_in(text, call.cwd or "/"):
        program, verb = [*command.words, ""][:2]
        action, chosen = pull_action(command)
        if program == "git" and verb in _COMMITTING:
            found.add("commit")
        elif program == "git" and verb == "push":
            # A remote tells which project a session is of, so another folder's would mislead.
            found.update(["push"] if _is_near(command.folder, call.cwd or "/") else [])
        elif action == "create" or action in PULL_ACTIONS:
            found.add("pull")
        elif action == "view" and not chosen:
            found.add("describe")
    return " ".join(sorted(found))


@lru_cache(1024)
def _verbs_of_tool(tool: str | None) -> str | None:
    """None for a shell, where it depends on the command."""
    if tool in _POLLING_TOOLS:
        return "poll"
    if _PULL_TOOL.search(tool or ""):
        return "describe"
    if (tool or "").endswith("git_commit"):
        return "commit"
    return None if is_shell(tool) or not tool else ""


def _is_near(folder: str | None, cwd: str) -> bool:
    if folder is None or cwd == "/":
        return folder == cwd
    return f"{folder}/".startswith(f"{cwd}/") or cwd.startswith(f"{folder}/")


def work_in(verbs: str, output: str) -> Iterator[Mention]:
    """`output` is the redacted result of a call with these verbs, even of one that failed."""
    polled = verbs == "poll"
    if polled and " changed" not in output and "://" not in output[:200]:
        return
    if "\x1b" in output:
        output = _COLOUR.sub("", output)
    output = output.replace("\r\n", "\n").replace("\r", "\n")
    if "commit" in verbs or polled:
        for branch, id, subject, summary in _COMMIT.findall(output):
            # A hook's log has such lines too, with a level or a date and then a number.
            is_log = id.isdigit() and (branch.isupper() or branch[0].isdigit())
            if summary or not (polled or is_log):
                yield Mention("commit", f"{id} {subject.strip()}")
    urls = []
    if "push" in verbs:
        yield from (Mention("remote", _LOGIN.sub("", url)) for url in _REMOTE.findall(output))
        urls += _PULL_PUSHED.findall(output)
    if "pull" in verbs or (polled and output.strip().count("\n") < 4):
        urls += _PULL_ALONE.findall(output)
    if "describe" in verbs:
        # Its description, which follows, may name others.
        urls += (_PULL_FIELD.findall(output) or _PULL_ALONE.findall(output))[:1]
    yield from (Mention("pull", url) for url in dict.fromkeys(urls))
