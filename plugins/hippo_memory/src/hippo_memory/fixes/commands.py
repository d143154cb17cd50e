"""What a shell's input does: whether it only looks, checks, or repeats an earlier one."""

import re
from itertools import pairwise
from typing import NamedTuple

from hippo_core.shell import commands_in

_LOOKING = re.compile(
    r"""(?:\[+|awk|basename|cat|column|cut|date|df|diff|dirname|done|du|echo|fi|file|find|for
    |[ef]?grep
    |head|jq|less|ls|lsof|nl|od|printenv|printf|ps|pwd|readlink|realpath|rg|sed(?!.*\ -i)|set|sleep
    |sort|stat
    |tail|tee|test|tr|tree|type|uniq|wc|which|xxd|curl|command\ -v|env$|go\ (?:doc|env(?!\ -w))
    |git\ (?:blame|branch|cat-file|check-ignore|diff|grep|log|ls-\w+|merge-base|remote|rev-\w+|show
        |status)
    |\S+\ (?:\S+\ )?(?:--version|--help|version|help|list|ls|show|freeze|view|info|why|status
        |logs))(?:\ |$)""",
    re.VERBOSE,
)
# These run the code or record it, and leave what made it fail as it is.
_CHECKING = re.compile(
    r"""git\ (?:add|commit|push|fetch)\b|gh\ (?:pr|run|api|issue)\b|go\ (?:build|run)\b
    |cargo\ (?:build|run)\b
    |\S+\ (?:run\ )?(?:-[ce]|-|--eval|/tmp/\S+)(?:\ |$)
    |(?!.*\b(?:install|add|get|fix|write|update|clean|rm|mv|cp|mkdir|chmod|touch|sed|checkout
        |restore
        |up|start|setup|generate|migrate|create\w*|reset|seed|prepare|export|source)\b)
     .*(?:(?<!la)test|lint|check|verify|\b(?:tsc|vet|mypy|clippy|jest|rspec|tox|gofmt\ -[ld])\b)""",
    re.VERBOSE,
)
_LAUNCHER = re.compile(
    r"^(?:(?:env(?: \w+=\S*)*|time|timeout \S+|npx|bunx|python3? -m|(?:uv|poetry) run) )+"
)
_RUN = re.compile(r"^(npm|pnpm|yarn|bun) run (?!test\b)")
_PIPED = re.compile(r"(?<!\|)\| *(\w+)")
_HUSHED = re.compile(r"\|\||[;\n]\s*\S|&\s*$|> ?/dev/null|\nrun_in_background: ")
# What makes a check pass by not making it, or cannot be undone, is never passed on.
_EVASION = re.compile(
    r"--(?:no-verify|skip|ignore|deselect|exclude|passWithNoTests|exit-zero|dry-run|help|admin)"
    r"|\b(?:SKIP|HUSKY)\w*=|\bpush\b.* (?:-f|--force)|-DskipTests|reset --hard| -x test"
)
_SELECTING = re.compile(r"-[kmpt]$|-run|--(?:filter|grep|test|only|package|workspace)")


class Script(NamedTuple):
    text: str
    runs: tuple[str, ...]
    """Its simple commands that do more than look."""

    @classmethod
    def of(cls, text: str) -> "Script":
        runs = []
        for command in commands_in(text, None):
            run = _RUN.sub(r"\1 ", _LAUNCHER.sub("", " ".join(command.words)))
            writes = command.output and not command.output.startswith(("/dev/", "/tmp/"))
            if writes and command.words[0] in ("cat", "echo", "printf"):
                runs.append(f"write {command.output}")
            elif not _LOOKING.match(run):
                runs.append(run)
        return cls(text, tuple(runs))

    @property
    def changes(self) -> list[str]:
        return [run for run in self.runs if not _CHECKING.match(run)]

    @property
    def is_piped(self) -> bool:
        """If so, its status is that of the pipe's end."""
        return bool(_PIPED.search(self._unquoted))

    @property
    def hides_failure(self) -> bool:
        """Whether a failure might show neither in its status nor at the end of its output."""
        filters = set(_PIPED.findall(self._unquoted))
        return bool(_HUSHED.search(self._unquoted) or filters - {"tail", "tee", "cat"})

    @property
    def evades(self) -> bool:
        return bool(_EVASION.search(self.text))

    @property
    def _unquoted(self) -> str:
        return re.sub(r"""'[^']*'|"[^"]*\"""", "''", self.text)

    def repeats(self, other: "Script") -> bool:
        return set(other.runs) <= set(self.runs)

    def rewords(self, other: "Script", message: str) -> bool:
        """Whether it asks for the same by another program, option or setting, and for no less."""
        old, new = other._words, self._words
        dropped, added = ([w for w in a if w not in b] for a, b in ((old, new), (new, old)))
        if not (dropped or added) or len(dropped) > 2 or len(added) > 4:
            return False
        kept = [word for word in new if word in old]
        leading = {*old[: old.index(kept[0])], *new[: new.index(kept[0])]} if kept else set()
        values = {b for a, b in pairwise(new) if a in added and a[0] == "-"}
        return (
            bool(kept)
            and all(word in leading or word in message for word in dropped)
            and all(word in leading | values or word[0] == "-" or "=" in word for word in added)
            and not any(map(_SELECTING.match, added))
        )

    @property
    def _words(self) -> list[str]:
        return _PIPED.split(self._unquoted)[0].split()
