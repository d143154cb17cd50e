"""Finds the request that led to an edit, and what the agent said on the way."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import evolve

from hippo_core.assent import ASSENT
from hippo_core.file_history.records import Request
from hippo_core.letters import whole_words
from hippo_core.prose import opening, passages, sentences
from hippo_core.storage import Index, Turn
from hippo_core.work import Edit, Family

_REQUEST_CHARACTERS = 300
_BRIEF_WORDS = 12
_TURNS_OF_AN_ASIDE = 30
_ASSENTING = """oki okey resume does doki fix start begin execute plan fixes suggestion suggestions
recommended described proposed suggested left off where from your s mach vas
continuez accord dale adelante pode da давай"""
_ASSENT = ASSENT | frozenset(_ASSENTING.split())
"""A short message of nothing but these asks for nothing new."""
_ANSWERING = ("yes", "yeah", "yep", "no", "sure")
_REFERRING = ("it", "that", "this", "them", "those", "these", "both", "again", "same", "option")
_OFFER = re.compile(r"[?\uff1f]|\b(?:I can|I could|I(?:'|\u2019)d|I would|if you want)\b")
_PROSE = re.compile(r"(?=.{12,200}$)(?:[^\W\d]+[,'\u2019]?\w{0,2} ){3}[^{}<>=$|]*")
# A command that a person typed without arguments is stored as the harness's own text.
_COMMAND = re.compile(r"<command-message>.*?<command-name>(/[^<\s]+)", re.DOTALL)


class Said(NamedTuple):
    turn: Turn
    is_lead_in: bool = False
    """The last thing said before one of the edits."""
    is_answer: bool = False
    """The agent stopped here, with the edits made."""
    is_proposal: bool = False
    """A person approved it."""
    distance: int = 0
    """In turns, to the nearest of the edits."""


class Conversation:
    def __init__(self, index: Index, family: Family) -> None:
        self._index, self._head = index, family[0].id
        self._turns: dict[str, list[Turn]] = {}
        self._spoken: dict[str, list[Turn]] = {}
        self._plans = {at for at, mention in index.mentions(self._head) if mention.action == "plan"}
        self._prompts: list[Turn] = []
        self._requests: list[Request | None] = []
        self._cut_into: dict[int, str] = {}
        self._take_prompts()

    def request_for(self, edit: Edit) -> Request | None:
        at = self._prompt_before(edit)
        asked = self._requests[at] if at >= 0 else None
        # Long after a remark that cut into its work, an agent is mostly back at the earlier task.
        if asked and asked.turn in self._cut_into and edit.turn - asked.turn > _TURNS_OF_AN_ASIDE:
            return evolve(asked, following=self._cut_into[asked.turn])
        return asked

    def around(self, edits: Sequence[Edit]) -> Iterator[Said]:
        """From their request to the next, with the proposal that the request took up."""
        first, last = self._prompt_before(edits[0]), self._prompt_before(edits[-1])
        asked = self.request_for(edits[0])
        start = asked.turn if asked else 0
        stop = self._prompts[last + 1].ordinal if last + 1 < len(self._prompts) else 2**31
        spoken = self._agents(self._head)
        ordinals = [turn.ordinal for turn in spoken]
        approved = set()
        taken_up = self._requests[first] if asked else None
        if taken_up and (taken_up.following or taken_up.agreed_to):
            approved.add(bisect_left(ordinals, self._prompts[first].ordinal) - 1)
        if asked and asked.is_plan:
            plan = next(turn for turn in self._prompts if turn.ordinal == asked.turn)
            yield Said(plan, is_proposal=True)
        for session in dict.fromkeys([*(edit.session for edit in edits), self._head]):
            is_head, turns = session == self._head, self._agents(session)
            ordinals = [turn.ordinal for turn in turns]
            own = [edit.turn for edit in edits if edit.session == session]
            places = range(len(turns))
            if is_head:
                places = range(bisect_left(ordinals, start), bisect_left(ordinals, stop))
            leads = {bisect_left(ordinals, turn) - 1 for turn in own}
            for place in sorted({*places, *(approved if is_head else ())} - {-1}):
                is_last = place == places.stop - 1 and turns[place].ts >= edits[-1].at
                is_proposal = is_head and place in approved
                gap = _distance(own, ordinals[place]) if own and not is_proposal else 0
                yield Said(turns[place], place in leads, is_last, is_proposal, gap)

    def _prompt_before(self, edit: Edit) -> int:
        if edit.session == self._head:
            return bisect_right(self._prompts, edit.turn, key=lambda turn: turn.ordinal) - 1
        # A sub-agent works on what was asked when it was started.
        began = next(iter(self._of(edit.session)), None)
        return bisect_right(self._prompts, began.ts if began else edit.at, key=lambda t: t.ts) - 1

    def _of(self, session: str) -> list[Turn]:
        if session not in self._turns:
            self._turns[session] = list(self._index.turns(session))
        return self._turns[session]

    def _agents(self, session: str) -> list[Turn]:
        if session not in self._spoken:
            said = (turn for turn in self._of(session) if turn.role == "assistant")
            self._spoken[session] = [t for t in said if t.origin == "agent" and t.text.strip()]
        return self._spoken[session]

    def _take_prompts(self) -> None:
        """Each time that the person spoke, with the request that stood from then on."""
        standing: Request | None = None
        answer = ""
        for turn in self._of(self._head):
            command = _COMMAND.match(turn.text) if turn.origin == "system" else None
            if turn.ordinal in self._plans:
                standing = Request(_plan_in_brief(turn.text), turn.ordinal, is_plan=True)
            elif command:
                standing = Request(command[1], turn.ordinal)
            elif turn.origin == "human" and not turn.tool_name:
                if standing and not answer:
                    self._cut_into[turn.ordinal] = standing.following or standing.text
                standing = _after(standing, turn, answer)
            else:
                if turn.origin != "system" and turn.text.strip():
                    answer = turn.text if turn.role == "assistant" else ""
                continue
            answer = ""
            self._prompts.append(turn)
            self._requests.append(standing)


def _distance(ordinals: Sequence[int], ordinal: int) -> int:
    at = bisect_left(ordinals, ordinal)
    return min(abs(other - ordinal) for other in ordinals[max(at - 1, 0) : at + 1])


def _after(standing: Request | None, turn: Turn, answer: str) -> Request | None:
    """The request that stands once a person has said this, in reply to the agent's `answer`."""
    words = whole_words(turn.text[:400].casefold())
    is_brief = len(words) <= _BRIEF_WORDS
    if is_brief and all(word in _ASSENT or word.isdigit() for word in words):
        offer = _offer_in(answer)
        return evolve(standing, agreed_to=offer) if standing and offer else standing
    text = _in_brief(turn.text)
    edges = words[:4] + words[-1:] if is_brief else []
    leans = words[0] in _ANSWERING or any(word in _REFERRING or word.isdigit() for word in edges)
    before = (standing.following or standing.text) if standing else None
    return Request(text, turn.ordinal, following=before if leans else None)


def _in_brief(message: str) -> str:
    """Its start, and its end too: after a pasted log or report, that says what is wanted."""
    start = opening(message, _REQUEST_CHARACTERS)
    last = sentences(" ".join(message.strip().rpartition("\n")[2].split()))[-1:]
    if last and last[0] not in start and _PROSE.fullmatch(last[0]):
        return f"{start} […] {last[0]}"
    return start


def _offer_in(answer: str) -> str | None:
    closing = [s for passage in passages(answer)[-2:] for s in sentences(passage)]
    offers = [sentence for sentence in closing if _OFFER.search(sentence)]
    return opening(offers[-1], _REQUEST_CHARACTERS) if offers else None


def _plan_in_brief(plan: str) -> str:
    title = re.search(r"^#+ *(?:Plan: )?(.+)", plan, re.MULTILINE)
    body = passages(plan[title.end() :] if title else plan)
    heading = f"{title[1].strip().rstrip('.')}. " if title else ""
    return opening(heading + " ".join(body[:1]), _REQUEST_CHARACTERS + len(heading))
