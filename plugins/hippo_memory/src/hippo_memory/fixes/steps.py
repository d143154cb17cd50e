"""A stretch of a session as calls with their outcomes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hippo_core.shell import is_shell
from hippo_core.storage import Mention, Turn
from hippo_core.work import Edit, edits_in, paired
from hippo_memory.failures import bare_call
from hippo_memory.fixes.commands import Script

_POLL = "write_stdin"


class Step(NamedTuple):
    call: Turn
    results: Sequence[Turn]
    """Several where the agent went back for the rest of a slow command's output."""
    script: Script
    edits: Sequence[Edit]
    in_doubt: bool
    """Calls ran side by side and only some failed. Turns do not say whose result is which."""

    @property
    def output(self) -> str:
        return "\n".join(result.text for result in self.results)

    @property
    def failed(self) -> bool:
        return any(result.failed for result in self.results)


def steps_in(turns: Sequence[Turn], mentioned: Mapping[int, Sequence[Mention]]) -> list[Step]:
    pairs = list(paired(turns, mentioned))
    doubted = _doubted(pairs)
    steps: list[Step] = []
    polled: dict[str, int] = {}
    for call, result in pairs:
        text, in_doubt = bare_call(call.text), result.ordinal in doubted
        if call.tool_name != _POLL:
            paths = [m.target for m in mentioned.get(result.ordinal, ()) if m.action == "edit"]
            edits = edits_in(call.text, paths, result.text) if paths else []
            script = Script.of(text) if is_shell(call.tool_name) else Script(text, ())
            steps.append(Step(call, [result], script, edits, in_doubt))
            continue
        process, taken = text.partition("\n")[0], polled.values()
        free = [at for at, step in enumerate(steps) if step.script.runs and at not in taken]
        if process in polled or free:
            step = steps[at := polled.setdefault(process, free[-1] if free else 0)]
            steps[at] = step._replace(
                results=[*step.results, result], in_doubt=step.in_doubt or in_doubt
            )
    return steps


def _doubted(pairs: Sequence[tuple[Turn, Turn]]) -> set[int]:
    batches: dict[str | None, list[list[Turn]]] = defaultdict(list)
    for call, result in pairs:
        of_tool = batches[call.tool_name]
        if not of_tool or of_tool[-1][-1].ordinal < call.ordinal:
            of_tool.append([])
        of_tool[-1].append(result)
    mixed = (b for each in batches.values() for b in each if len({r.failed for r in b}) > 1)
    return {result.ordinal for batch in mixed for result in batch}
