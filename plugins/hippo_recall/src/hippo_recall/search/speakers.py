"""Puts what people and agents said above what tools printed, unless only a tool has the answer."""

from collections.abc import Callable, Mapping, Sequence
from math import inf, prod

from hippo_core.storage import Turn
from hippo_recall.meaning import is_brief
from hippo_recall.search.hits import Hit
from hippo_recall.search.wordings import Wording, Wordings, verbatim

_ERROR, _OUTPUT, _ASIDE = "a tool's error", "a tool's text", "an aside before a tool call"
_FOLLOWING = "following what was said"
_FACTORS = {_ERROR: 0.6, _OUTPUT: 0.5, _ASIDE: 0.6}
_JUST_BELOW = 0.98


def speakers_share(hit: Hit) -> float:
    """How much the hit counts for who wrote it."""
    return prod(hit.factors.get(reason, 1) for reason in (*_FACTORS, _FOLLOWING))


def by_speaker(
    hits: Sequence[Hit],
    wordings: Wordings,
    weights: Mapping[str, float],
    next_role: Callable[[Turn], str | None],
) -> list[Hit]:
    """The hits of turns, each with the factors for who wrote it and for its exact wording."""
    found = [(hit, hit.turn, wordings.held(hit, weights)) for hit in hits if hit.turn]
    spoken = {each for _, turn, held in found if turn.is_prose for each in held}
    printed = {each for _, turn, held in found if not turn.is_prose for each in held}
    # A name that was spoken of is a word like any other, and so are a few words that no error has.
    plain = {w for w in spoken if w.kind == "name" or (w.kind == "short" and w not in printed)}
    remarks, others = [], []
    for hit, turn, held in found:
        if turn.is_prose:
            is_aside = is_brief(turn) and next_role(turn) == "tool_use"
            hit = hit.scaled(_ASIDE, _FACTORS[_ASIDE] if is_aside else 1)
            remarks.append((verbatim(hit, held - plain, weights), held))
    weakest_first = sorted(remarks, key=lambda remark: remark[0].score)
    for hit, turn, held in found:
        if not turn.is_prose:
            hit = verbatim(hit, held - plain, weights)
            if held <= spoken:
                reason = _ERROR if turn.failed else _OUTPUT
                hit = hit.scaled(reason, _FACTORS[reason])
                # One that names a pull request is ranked by what its session did with that.
                if hit.matches.keys() <= weights.keys():
                    hit = _after(weakest_first, hit, held)
            others.append(hit)
    return [hit for hit, _ in remarks] + others


def _after(remarks: Sequence[tuple[Hit, set[Wording]]], hit: Hit, held: set[Wording]) -> Hit:
    """A tool's hit comes after each remark that has as much of the query. The weakest is first."""
    ahead = (r for r, has in remarks if r.matches.keys() >= hit.matches.keys() and has >= held)
    ceiling = _JUST_BELOW * next((remark.score for remark in ahead), inf)
    return hit.scaled(_FOLLOWING, ceiling / hit.score) if ceiling < hit.score else hit
