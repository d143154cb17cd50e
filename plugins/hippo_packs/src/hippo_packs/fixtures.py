"""Runs fixture cases through the real dream, with a stand-in model and reviewer."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from pathlib import PurePosixPath
from typing import Any

from hippo_cli.output import say, style
from hippo_core.errors import HippoError
from hippo_core.models import Reply, Request
from hippo_core.testing import Dreamed, Scratch, ScriptedModel, scratch_machine
from hippo_dream.core_pack import PACKS
from hippo_dream.reading.mark import is_reading
from hippo_packs.cases import Case
from hippo_packs.checking import Pack

# No cap of a real run should decide how a fixture ends.
_UNCAPPED = {"max_model_calls": 10_000, "max_model_tokens": 10**9}


class _StandIn(ScriptedModel):
    """A case is about its pass, so a reading call gets no digest and is not kept."""

    def complete(self, request: Request) -> Reply:
        return Reply("[]") if is_reading(request) else super().complete(request)


def run_cases(pack: Pack, cases: Sequence[Case]) -> None:
    """Prints how each ends, and raises `HippoError` if any fails."""
    failed = 0
    for case in cases:
        if faults := _run_case(pack, case):
            failed += 1
            for fault in faults:
                say(style(f"fail {case.name}: {fault}", fg="red"))
        else:
            say(f"ok {case.name}")
    if failed:
        raise HippoError(f"{failed} of the {len(cases)} cases of {pack.name} failed")


def _run_case(pack: Pack, case: Case) -> list[str]:
    """How the run differs from what the case expects."""
    script, expected = case.settings.get("model", {}), case.settings.get("expect", {})
    model = _StandIn(script.get("reply", "[]"))
    files = {f"{PACKS}/{pack.name}/{path}": text for path, text in pack.files.items()}
    now = case.last_turn and case.last_turn + timedelta(minutes=1)
    with scratch_machine({**files, **case.notes}, now=now) as scratch:
        scratch.configure(**_UNCAPPED)
        scratch.model = model
        scratch.reviewer_model = ScriptedModel(
            {"verdict": script.get("verdict", "confirm"), "notes": "A stand-in's verdict."}
        )
        try:
            dreamed = _dream(scratch, case)
        except HippoError as error:
            return [str(error)]
        return [
            *(f"the dream failed: {failure}" for failure in dreamed.failures),
            *_count_faults(expected, dreamed, model),
            *_text_faults(expected, scratch, model),
        ]


def _dream(scratch: Scratch, case: Case) -> Dreamed:
    for path, text in case.transcripts.items():
        (scratch.transcripts / PurePosixPath(path).name).write_text(text, encoding="utf-8")
    if case.transcripts and not scratch.ingest():
        raise HippoError("its transcripts gave no turn; is Claude Code's source installed?")
    for session in case.settings.get("session", ()):
        scratch.declare(
            session["id"],
            agent=session.get("tool", "claude-code"),
            notes=session.get("notes", ()),
            handoff=session.get("handoff"),
        )
    return scratch.dream(case.settings["pass"])


def _count_faults(
    expected: Mapping[str, Any], dreamed: Dreamed, model: ScriptedModel
) -> Iterator[str]:
    outcomes = dreamed.outcomes
    valid = outcomes.total() - outcomes["refused"]
    found = {
        "calls": len(model.requests),
        "proposals": valid,
        "validation_failures": outcomes["refused"],
        "confirmed": valid - outcomes["rejected"],
        "rejected": outcomes["rejected"],
        "applied": outcomes["applied"],
    }
    for key, number in found.items():
        if expected.get(key, number) != number:
            why = f" ({'; '.join(dreamed.details)})" if dreamed.details and key != "calls" else ""
            yield f"{key} is {number}, not {expected[key]}{why}"


def _text_faults(
    expected: Mapping[str, Any], scratch: Scratch, model: ScriptedModel
) -> Iterator[str]:
    prompts = "\n".join(request.prompt for request in model.requests)
    # Turns stand in a prompt as JSON, where quotes and line ends are escaped.
    prompts += prompts.replace('\\"', '"').replace("\\n", "\n").replace("\\\\", "\\")
    checks = [("the prompts", prompts, "prompt_contains", "prompt_excludes", expected)]
    for note in expected.get("note", ()):
        text = (scratch.root / note["path"]).read_text(encoding="utf-8")
        checks.append((note["path"], text, "contains", "excludes", note))
    for name, text, present, absent, wanted in checks:
        yield from (f"{t!r} is not in {name}" for t in wanted.get(present, ()) if t not in text)
        yield from (f"{t!r} is in {name}" for t in wanted.get(absent, ()) if t in text)
