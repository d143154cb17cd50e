"""Judges identifiers, settings, flags, commands and targets."""

from collections.abc import Sequence

from hippo_drift import weights
from hippo_drift.code.declarations import COMPOSES_FLAGS, declared
from hippo_drift.code.excuses import EVERY_PROGRAMS, OTHERS_PROGRAMS, is_composed, is_everyones
from hippo_drift.code.owning import Ownership, is_registered, ownership_of
from hippo_drift.code.words import parts_of, plain_words, spellings
from hippo_drift.forms import forms_of
from hippo_drift.markdown.mention import IMPORTABLE, Kind, Mention
from hippo_drift.paths import Paths
from hippo_drift.repository.past import Edit, Past
from hippo_drift.repository.present import Present
from hippo_drift.repository.reading import Reader
from hippo_drift.succession import Succession
from hippo_drift.verdict import Gone
from hippo_git.code_files import is_code

_MOST_FILES = 300
_LIBRARIES_COMMANDS = ("help", "completion", "main")
"""Libraries add these by themselves, or run them without a word."""
_RUN = (Kind.COMMAND, Kind.BRANCH, Kind.TARGET)


class Names:
    def __init__(self, reader: Reader, present: Present, past: Past, paths: Paths) -> None:
        self._reader, self._has, self._past, self._paths = reader, present.has, past, paths
        self._succession = Succession(reader, present, past)

    def judge(self, mention: Mention) -> Gone | None:
        if self._is_alive(mention):
            return None
        if not (removals := self._succession.removals(mention)):
            is_command = mention.kind is Kind.COMMAND
            return self.judge(mention._replace(kind=Kind.BRANCH)) if is_command else None
        if mention.kind is Kind.TARGET and self._has(f"program {mention.within}"):
            return None  # The runner's own manual, whose targets are examples.
        if mention.kind in (Kind.COMMAND, Kind.BRANCH) and not self._is_ours(mention):
            return None
        ownership = self._ownership(mention, removals)
        if ownership < (Ownership.DEFINED if mention.kind is Kind.STAND_IN else Ownership.HELD):
            return None
        last, now = removals[0], self._succession.name_now(mention, removals)
        moved = [form for form in forms_of(mention).moved if self._has(form)]
        if moved and not now:
            is_composed_flag = mention.kind is Kind.FLAG and self._has(COMPOSES_FLAGS)
            if (is_composed_flag and moved != [mention.word[2:]]) or self._brought(last, moved):
                return None
        kind = "path" if mention.kind is Kind.PATH else "name"
        weight = self._of_import(mention) or weights.of_name(mention, ownership, now)
        if not now and weights.is_only_set(mention, (edit.path for edit in removals)):
            weight = 0
        return Gone(last.commit, last.path, now, kind, weight)

    def _of_import(self, mention: Mention) -> int | None:
        """Its weight, if a sample imports it from a package that is not of this repository."""
        if mention.kind not in IMPORTABLE or not mention.within:
            return None
        names = (mention.within, *spellings(mention.within)[:2])
        if any(self._has(f"program {name}") for name in names):
            return None
        if self._has(f"package {mention.within}"):
            return weights.OF_A_DEPENDENCY
        return weights.OF_A_STRANGER if self._paths.words.isdisjoint(names) else None

    def _is_alive(self, mention: Mention) -> bool:
        forms, word = forms_of(mention), mention.word
        if self._has(*forms.had, *forms.has):
            return True
        return mention.kind not in _RUN and (
            is_everyones(word) or word in self._paths.words or is_composed(word, self._has)
        )

    def _ownership(self, mention: Mention, removals: Sequence[Edit]) -> Ownership:
        if mention.kind in (*_RUN, Kind.WORD):
            return Ownership.DEFINED

        def of(edit: Edit) -> Ownership:
            code = self._reader.text(edit.path, edit.before)
            if mention.kind is Kind.FLAG:
                raw = code.encode()
                if mention.word.encode() in declared(edit.path, raw, plain_words(raw)):
                    return Ownership.DEFINED
            return ownership_of(edit.path, code, mention.word, as_type=mention.kind is Kind.TYPE)

        prefix = mention.word.partition("_")[0]
        is_prefixed = prefix.isupper() and self._has(f"program {prefix.lower()}")
        claim = f"owned {mention.kind} {mention.word} {len(removals)}"
        strongest = self._past.proved(removals[0].commit, claim, lambda: max(map(of, removals)))
        return Ownership.DEFINED if strongest and is_prefixed else Ownership(strongest)

    def _is_ours(self, command: Mention) -> bool:
        """Another program's `status`, or an argument, is not the command that ours has lost."""
        program, has = command.within, self._has
        above = [word for word in command.lead.split()[1:] if word[0] != "-"] if program else []
        if command.word in _LIBRARIES_COMMANDS:
            return False
        if command.kind is Kind.BRANCH and any(has(f"command {word}") for word in above):
            return False  # Below a declared command, such a string is an argument's value.
        if not all(has(f"command {word}", f"case {word}") for word in above):
            return False
        if command.kind is Kind.BRANCH and program in OTHERS_PROGRAMS:
            return False  # A wrapper of that program compares its words too.
        if not program or has(f"program {program}"):
            return True
        is_telling = command.kind is Kind.COMMAND and command.word not in EVERY_PROGRAMS
        is_telling = is_telling and program.islower() and not command.is_sample
        is_named = has(f"command {program}") or self._paths.is_program(program)
        return program not in OTHERS_PROGRAMS and (is_telling or is_named)

    def _brought(self, removal: Edit, words: Sequence[str]) -> bool:
        """Whether the commit declared it anew, in its own file or in one that lacked the word."""
        reader = self._reader

        def declares(edit: Edit, word: str) -> bool:
            code, bare = reader.text(edit.path, edit.after), word.lstrip('"')
            if bare not in code or not reader.holds(edit.path, edit.after, [word]):
                return False
            if reader.holds(edit.path, edit.before, [word]):
                return edit == removal and is_registered(code, bare, or_defined=False)
            return len(parts_of(bare)) > 1 or is_registered(code, bare, or_defined=True)

        def prove() -> bool:
            edits = [edit for edit in self._past.edits_of(removal.commit) if is_code(edit.path)]
            return any(declares(edit, word) for edit in edits[:_MOST_FILES] for word in words)

        return bool(self._past.proved(removal.commit, f"brought {removal.path} {words}", prove))
