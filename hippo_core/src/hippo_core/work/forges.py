"""What the arguments of `git`, `gh` and `glab` ask for."""

from collections.abc import Container, Sequence
from itertools import pairwise

from hippo_core.shell import Command

PULL_ACTIONS = frozenset(
    {"checkout", "close", "comment", "edit", "merge", "note", "ready", "reopen", "review", "update"}
)
"""What counts as working on a pull request that exists. Looking at one does not."""
_PULL_OPTIONS = (
    *("-R", "--repo", "--json", "-q", "--jq", "-t", "--template", "--title", "--subject"),
    *("-b", "--body", "-F", "--body-file", "-B", "--base", "--message", "--output"),
)


def operands(words: Sequence[str], options_with_value: Container[str]) -> list[str]:
    return [
        word
        for before, word in zip(("", *words), words, strict=False)
        if not word.startswith("-") and before not in options_with_value
    ]


def pull_action(command: Command) -> tuple[str | None, str | None]:
    """What it does to a pull request, and to which if not to that of the current branch."""
    if command.words[:2] not in (["gh", "pr"], ["glab", "mr"]):
        return None, None
    action, chosen, *_ = [*operands(command.words[2:], _PULL_OPTIONS), None, None]
    return "create" if action == "new" else action, chosen


def branch_entered(command: Command) -> str | None:
    """Only where the word cannot be a file or a commit."""
    words = command.words[1:]
    if words[:1] in (["checkout"], ["switch"], ["worktree"]):
        for option, name in pairwise(words):
            if option in ("-b", "-B", "-c", "-C", "--create") and "$" not in name:
                return name
    is_plain_switch = len(words) == 2 and words[0] == "switch" and words[1][:1] not in "-$"
    return words[1] if is_plain_switch else None
