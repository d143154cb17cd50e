"""Which sections are due, and why: drift, a commit that touches them, or a lesson."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from hippo_core.code import Codebase, Drift
from hippo_core.hookspecs import hippo_drift
from hippo_core.notes import Note
from hippo_dream.state import Checked, DreamState
from hippo_dream.upkeep.changed_lines import ChangedLines, Diff, Touch
from hippo_dream.upkeep.overturning import Taught, lessons_against
from hippo_dream.upkeep.sections import Claim, Section, key_of, sections_of
from hippo_dream.window import Window

MOST_COMMITS = 300
_TOUCHES_OF_A_CLAIM, _TOUCHES_OF_A_SECTION = 2, 6
_LEADS_REMEMBERED = 60


class Due(NamedTuple):
    section: Section
    drift: Sequence[Drift]
    touches: Sequence[Touch]
    """The lines that removed the drifted names, and others that bear on it."""
    lessons: Sequence[Taught]
    claims: Sequence[Claim]
    """Its lines that are in doubt."""
    afterwards: Checked

    @property
    def causes(self) -> set[object]:
        return {*(d.name for d in self.drift), *(t.diff for t in self.touches), *self.lessons}


class Leads:
    def __init__(self, window: Window, code: Codebase | None, state: DreamState) -> None:
        self._window, self.code, self._state = window, code, state
        self.commits = code.commits(MOST_COMMITS) if code else ()
        self._ages = {commit.id: age for age, commit in enumerate(self.commits)}
        self._written_in = cache(lambda path: code.written_in(path) if code else {})
        self._diffs = cache(self._diffs_of)

    def due(self, notes: Sequence[Note]) -> list[Due]:
        window, code = self._window, self.code
        sections = [section for note in notes for section in sections_of(note)]
        claims = {s: list(map(Claim.of, s.text.split("\n"))) for s in sections}
        drift: dict[tuple[str, int], list[Drift]] = {}
        asked = (window.app, window.workspace, notes, True)
        for found in window.app.plugins.call(hippo_drift, *asked) if code else ():
            drift.setdefault((found.path, found.line), []).append(found)
        touched, taught = self._touched(claims), lessons_against(window, self._state, sections)
        due = (
            self._due(
                section,
                claims[section],
                [d for line in section.line_numbers for d in drift.get((section.path, line), ())],
                touched.get(section, {}),
                taught.get(section, ()),
            )
            for section in sections
        )
        return list(filter(None, due))

    def _due(
        self,
        section: Section,
        claims: Sequence[Claim],
        drift: Sequence[Drift],
        touched: Mapping[Claim, Sequence[Touch]],
        taught: Sequence[Taught],
    ) -> Due | None:
        seen = self._checked(section).leads
        lessons = [lesson for lesson in taught if lesson.id not in seen]
        leads = [*(key_of(d.name, d.commit) for d in drift), *(lesson.id for lesson in lessons)]
        if not touched and set(leads).issubset(seen):
            return None
        ranked = sorted(
            (-touch.weight / (1 + rank), number, touch)
            for number, own in enumerate(touched.values())
            for rank, touch in enumerate(own)
        )
        touches = [touch for _, _, touch in ranked[:_TOUCHES_OF_A_SECTION]]
        removals = (touch for found in drift for touch in self._removal(found))
        doubted = [*(claims[d.line - section.first_line] for d in drift), *touched]
        kept = tuple(dict.fromkeys([*seen, *leads]))[-max(_LEADS_REMEMBERED, 2 * len(leads)) :]
        checked = Checked(self.code.tip if self.code else None, kept)
        return Due(section, drift, [*removals, *touches], lessons, doubted, checked)

    def _touched(
        self, claims: Mapping[Section, Sequence[Claim]]
    ) -> dict[Section, dict[Claim, list[Touch]]]:
        ages = {section: self._age_of(self._checked(section).commit) for section in claims}
        if not (self.code and any(ages.values())):
            return {}
        every = [claim for section, own in claims.items() if ages[section] for claim in own]
        changed = ChangedLines(self.code, self.commits[: max(ages.values())], every)
        touched: dict[Section, dict[Claim, list[Touch]]] = {}
        for section, own in claims.items():
            # Asking when a line was written costs a run of git, so most files are spared it.
            for claim in (c for c in own if ages[section] and changed.touching(c, ages[section])):
                age = min(ages[section], self._age_of_line(section, claim))
                if touches := _one_for_each_file(changed.touching(claim, age)):
                    touched.setdefault(section, {})[claim] = touches[:_TOUCHES_OF_A_CLAIM]
        return touched

    def _age_of_line(self, section: Section, claim: Claim) -> int:
        """One that has not landed may tell of code that has not either."""
        written = self._written_in(section.path)
        if not written:
            return len(self.commits) if self._checked(section).commit else 0
        return self._age_of(written[claim.text]) if claim.text in written else 0

    def _age_of(self, commit: str | None) -> int:
        return self._ages.get(commit or "", len(self.commits))

    def _checked(self, section: Section) -> Checked:
        own = self._state.sections.get(section.path, {}).get(section.key, Checked())
        return Checked(own.commit or self._state.checked.get(section.path), own.leads)

    def _removal(self, drift: Drift) -> Iterator[Touch]:
        """The line of the commit's diff that best shows the name going."""
        terms = Claim.of(drift.name).terms
        last_word = drift.name.split()[-1].rstrip("/()").rpartition("/")[2].lstrip("-")
        diffs = self._diffs(drift.commit) if drift.commit else []
        places = [
            (diff.path == drift.file, at == 0, len(Claim.of(text).terms & terms), -at, number)
            for number, diff in enumerate(diffs)
            for at, text in enumerate(diff.lines)
            if last_word in text and (text[0] == "-" if at else drift.kind != "name")
        ]
        if places:
            *_, at, number = max(places)
            yield Touch(0, diffs[number], -at)

    def _diffs_of(self, id: str) -> list[Diff]:
        if not (self.code and (commit := self.code.commit(id))):
            return []
        return [Diff.of(commit, patch) for patch in self.code.patches([commit.id])]


def _one_for_each_file(touches: Sequence[Touch]) -> list[Touch]:
    best: dict[str, Touch] = {}
    for touch in touches:
        best.setdefault(touch.diff.path, touch)
    return list(best.values())
