"""Gives each past session's first prompt again, with only the earlier sessions known."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import takewhile
from statistics import median_low
from typing import NamedTuple

from hippo_core.app import Hippo
from hippo_core.clock import format_time
from hippo_core.environment import only_variables
from hippo_core.errors import HippoError
from hippo_core.sources import HookCall, HookEvent
from hippo_core.storage import Index, Session, Turn
from hippo_core.text import estimate_tokens, one_line
from hippo_eval.results import Result, share
from hippo_recall.context.choosing import is_hub
from hippo_recall.context.fitting import fit_most
from hippo_recall.context.for_agents import budget_at, parts_at
from hippo_recall.context.parts import Part
from hippo_recall.context.situation import Situation
from hippo_recall.trail import tables
from hippo_recall.trail.reading import Past, Trail
from hippo_recall.trail.updating import catch_up

_EVENTS: tuple[HookEvent, ...] = ("session-start", "prompt")
_FROM_A_SESSION = ("work", "turn", "lesson")
_UNRELATED = (
    "hello",
    "Thanks, that is all for today",
    "What is the capital of Australia?",
    "Write a haiku about autumn rain",
    "How long should I boil an egg?",
    "Translate 'good morning' into Portuguese",
    "Recommend a novel for a long train ride",
    "Explain the difference between a violin and a viola",
    "How many kilometres are in a marathon?",
    "Plan a three-day trip to Lisbon with two children",
    "Draft an email asking my landlord to repair the heating",
    "Why does the moon look larger near the horizon?",
    "Show me how to reverse a linked list in Haskell",
    "My sourdough starter smells odd. Should I throw it away?",
    "List the rules of offside in football",
    "Wie wird morgen das Wetter in Hamburg?",
    "Solve this equation: 3x + 7 = 22",
    "Summarise the causes of the First World War",
    "Which plants grow well on a shady balcony?",
    "Tell me a joke about penguins",
)


class Replayed(NamedTuple):
    session: str
    prompt: str
    text: str
    """All that it would have been handed, at its start and for that prompt."""
    named: dict[str, bool]
    """Each session that the text names, and whether that one is related."""
    had_related: bool


def replay(app: Hippo) -> tuple[list[Replayed], list[Result]]:
    workspace = app.require_workspace()
    project = app.project(workspace.root)
    sessions = [session for session in app.index.sessions() if session.project == project]
    with closing(tables.open_copy(tables.file_of(app, project))) as database:
        catch_up(app, database, project, sessions)
        whole = Trail(app, project, database=database)
        pasts = {past.id: past for s in sessions for past, _ in whole.labelled("member", s.id)}
        files = _without_hubs({past: set(whole.labels(past, "file")) for past in pasts.values()})

        def situation(session: Session | None, branch: str = "") -> Situation:
            id, until = (session.id, session.started) if session else (None, None)
            found = Situation(app, workspace, workspace.root, id)
            found.trail = Trail(app, project, id, until, database)
            found.branch = found.branch._replace(name=branch)
            return found

        replayed = []
        for session in (session for session in reversed(sessions) if session.id in pasts):
            prompt, branch = _opening(app.index, session)
            if prompt and session.started:
                start, own = session.started.timestamp(), files[pasts[session.id]]
                related = {p.id for p in files if p.at <= start and not own.isdisjoint(files[p])}
                related.discard(session.id)
                with only_variables({**os.environ, "HIPPO_NOW": format_time(prompt.ts)}):
                    text, parts = _handed(situation(session, branch), prompt.text, _EVENTS)
                named = {p.ref: p.ref in related for p in parts if p.kind in _FROM_A_SESSION}
                replayed.append(Replayed(session.id, prompt.text, text, named, bool(related)))
        if not replayed:
            raise HippoError("this project has no session to replay; run `hippo ingest`")
        noisy = [p for p in _UNRELATED if _handed(situation(None), p, ["prompt"])[1]]
    silence = {"silence": share(len(_UNRELATED) - len(noisy), len(_UNRELATED))}
    misses = [f"not silent: {prompt}" for prompt in noisy]
    unrelated = Result("replay: unrelated prompts", len(_UNRELATED), silence, misses)
    return replayed, [*_results(replayed), unrelated]


def _without_hubs(files: dict[Past, set[str]]) -> dict[Past, set[str]]:
    changers = Counter(path for paths in files.values() for path in paths)
    hubs = {path for path, sessions in changers.items() if is_hub(sessions, len(files))}
    return {past: paths - hubs for past, paths in files.items()}


def _opening(index: Index, session: Session) -> tuple[Turn | None, str]:
    """Its first prompt or accepted plan, and the branch that it was on then."""
    mentions = sorted(index.mentions(session.id), key=lambda pair: pair[0])
    plans = {ordinal for ordinal, mention in mentions if mention.action == "plan"}
    own = (turn for turn in index.turns(session.id) if turn.is_original)
    # A prompt after the first call would have the session's own work to go by.
    early = takewhile(lambda turn: turn.role != "tool_use", own)
    prompt = next((t for t in early if t.origin == "human" or t.ordinal in plans), None)
    entered = [(at, mention.target) for at, mention in mentions if mention.action == "branch"]
    before = [name for at, name in entered if prompt and at <= prompt.ordinal]
    branch = before[-1] if before else "" if entered else session.branch
    return prompt, "" if branch in (None, "HEAD") else str(branch)


def _handed(
    situation: Situation, prompt: str, events: Sequence[HookEvent]
) -> tuple[str, list[Part]]:
    assert situation.workspace is not None
    call, contexts = HookCall(situation.session or "", situation.cwd, prompt), []
    for event in events:
        parts = situation.given.without_repeats(parts_at(situation, event, call))
        contexts.append(fit_most(parts, budget_at(situation.workspace, event)))
        situation.given.add(contexts[-1].parts)
    text = "\n\n".join(context.text for context in contexts if context.parts)
    return text, [part for context in contexts for part in context.parts]


def _results(replayed: Sequence[Replayed]) -> Iterator[Result]:
    named = [is_related for each in replayed for is_related in each.named.values()]
    yield Result(
        "replay: sessions named",
        len(named),
        {"related": sum(named), "precision": share(sum(named), len(named))},
    )
    possible = [each for each in replayed if each.had_related]
    served = sum(any(each.named.values()) for each in possible)
    figures = {"given one": served, "coverage": share(served, len(possible))}
    yield Result("replay: had a related one", len(possible), figures)
    tokens = [estimate_tokens(each.text) for each in replayed]
    figures = {"median tokens": median_low(tokens), "most tokens": max(tokens)}
    yield Result("replay: first prompts", len(replayed), figures)


def heading_of(replayed: Replayed) -> str:
    verdicts = (f"{id} is {'' if ok else 'not '}related" for id, ok in replayed.named.items())
    return "\n".join([f"{replayed.session}: {one_line(replayed.prompt, 200)}", *verdicts])
