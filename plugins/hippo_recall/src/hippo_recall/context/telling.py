"""Words exchanges and lessons for an agent: each with its source, its age and its standing."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TypeVar

from hippo_core import clock
from hippo_core.errors import HippoError
from hippo_core.history import find_turn
from hippo_core.prose import opening
from hippo_core.quoting import without_tool_text
from hippo_core.storage import Index, Session
from hippo_recall.context.given import gist_of
from hippo_recall.context.parts import RECALLED, Part
from hippo_recall.context.situation import Situation
from hippo_recall.trail.names import name_of
from hippo_recall.trail.reading import Finding
from hippo_recall.trail.standing import Standing, standings_in
from hippo_recall.trail.wording import conclusion, request, without_lead_ins

_ANSWER_CHARACTERS = 380
_FILES = 3
# With fewer, the agent only reported what a tool printed.
_WORDS_BESIDE_A_QUOTE = 10
_REVERSING_SHARE, _REVERSING_WORDS = 0.4, 2
_TEAM_SECONDS = 2.5
_Result = TypeVar("_Result")


def told(
    situation: Situation, findings: Sequence[Finding], files: Collection[str] = ()
) -> list[Part]:
    """`files` are those that the task names. The first finding is the strongest."""
    if not findings:
        return []

    def tell() -> list[Part]:
        pasts = list({each.session for each in findings})
        standings = standings_in(situation.trail, pasts, situation.copy)
        first = next((each for each in findings if not each.is_lesson), None)
        parts: list[Part] = []
        for each in findings:
            standing = standings[each.session.id]
            if part := _part(situation, each, standing, files, brief=each != first):
                part = _with_reversal(situation, each, part, parts)
                parts.append(part._replace(strength=2 - len(parts) / 100))
        return parts

    return in_time(situation.app.index, tell)


def _part(
    situation: Situation,
    finding: Finding,
    standing: Standing,
    files: Collection[str],
    *,
    brief: bool,
) -> Part | None:
    if not (session := situation.app.index.session(finding.session.id)):
        return None
    if finding.is_lesson:
        lines = [finding.text]
        label = f"A model's lesson ({finding.kind}) from session {source(session, standing)}"
    else:
        lines = exchange_lines(situation.app.index, finding, files, brief=brief)
        label = f"Session {source(session, standing)}"
    if not lines:
        return None
    turn = finding.ask if finding.answer is None else finding.answer
    lines.insert(0, f"\n{label}{'' if turn is None else f', turn {turn}'}:")
    # A reversal has the words of what it reverses.
    keys = [finding.id, *(() if finding.kind == "reversal" else gist_of(finding.text))]
    kind = "lesson" if finding.is_lesson else "turn"
    return Part(kind, session.id, "\n".join(lines), RECALLED, keys=tuple(keys))


def source(session: Session, standing: Standing) -> str:
    age = clock.age(session.ended) if session.ended else ""
    facts = ", ".join(filter(None, [session.owner, session.agent, age]))
    return f"{session.id} ({'; '.join([facts, *standing.remarks])})"


def exchange_lines(
    index: Index, exchange: Finding, files: Collection[str] = (), *, brief: bool = False
) -> list[str]:
    ask, reply, answer = (
        None if at is None else find_turn(index, exchange.session.id, at)
        for at in (exchange.ask, exchange.reply, exchange.answer)
    )
    lines, room = [], _ANSWER_CHARACTERS // (2 if brief else 1)
    if ask:
        asked = request(ask.text)
        asked = opening(asked, room) if brief and answer else asked
        lines.append(f"{'A person said' if ask.origin == 'human' else 'The plan'}: {asked}")
    if reply and not brief:
        lines.append(f"And then: {request(reply.text)}")
    if answer and (said := conclusion(answer.text, room, [*map(name_of, files)])):
        kept = without_tool_text(index, answer, said).split("\n")
        whole = said.split("\n")
        kept = [
            line for line in kept if line in whole or len(line.split()) >= _WORDS_BESIDE_A_QUOTE
        ]
        kept = without_lead_ins(kept)
        # No line of an answer may pass for one of hippo's, such as "A person said".
        kept[1:] = (f"  {line}" for line in kept[1:])
        if own := "\n".join(kept):
            gap = "\n  " if own.startswith("- ") else " "
            lines.append(f"The agent concluded:{gap}{own}")
    if lines and exchange.files:
        lines.append(f"It changed {listed(exchange.files, files, 1 if brief else _FILES)}.")
    return lines


def listed(paths: Iterable[str], first: Collection[str] = (), most: int = _FILES) -> str:
    paths = sorted(paths, key=lambda path: (path not in first, path[0] == ".", "test" in path))
    more = f" and {len(paths) - most} more" if len(paths) > most else ""
    return " ".join(", ".join(paths[:most]).split()) + more


def _reversal(situation: Situation, finding: Finding) -> Finding | None:
    """The latest item that takes something back, and is mostly in the words of this one."""
    trail = situation.trail
    if not (later := trail.reversals_after(finding)):
        return None
    own, said = trail.words_of(finding), trail.words_of(finding, least=1)
    for each in reversed(later):
        theirs = trail.words_of(each, least=1)
        if len(shared := theirs & own) >= _REVERSING_WORDS and shared & said:
            weights = [
                sum(trail.rarity(trail.frequency(w)) for w in words)
                for words in (shared, theirs, own)
            ]
            if weights[0] >= _REVERSING_SHARE * min(weights[1:]):
                return each
    return None


def _with_reversal(
    situation: Situation, finding: Finding, part: Part, earlier: Sequence[Part]
) -> Part:
    """Several items may have one reversal, whose words come once."""
    if not (later := _reversal(situation, finding)):
        return part
    verb = "reversed" if later.is_lesson else "seems to have reversed"
    words = [f"Session {later.session.id} ({clock.age(later.session.ended)}) {verb} this."]
    if not (later.id in situation.given or any(later.id in each.keys for each in earlier)):
        asked = later._replace(answer=None, files=[])
        words += (
            [later.text]
            if later.is_lesson
            else exchange_lines(situation.app.index, asked, brief=True)
        )
    return part._replace(text=f"{part.text}\n{' '.join(words)}", keys=(*part.keys, later.id))


def in_time(index: Index, work: Callable[[], _Result]) -> _Result:
    """A hook has five seconds, and a silent server must not cost the session its notes."""
    if not index.team:
        return work()
    from queue import Empty, SimpleQueue
    from threading import Thread

    answers: SimpleQueue[_Result | Exception] = SimpleQueue()

    def run() -> None:
        try:
            answers.put(work())
        except Exception as error:
            answers.put(error)

    Thread(target=run, daemon=True).start()
    try:
        answer = answers.get(timeout=_TEAM_SECONDS)
    except Empty:
        raise HippoError("the team's index did not answer in time; see `hippo doctor`") from None
    if isinstance(answer, Exception):
        raise answer
    return answer
