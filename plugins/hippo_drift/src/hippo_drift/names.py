"""Judges identifiers, settings, flags, commands and targets."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from hippo_drift.code.declarations import COMPOSES_FLAGS
from hippo_drift.code.excuses import EVERY_PROGRAMS, OTHERS_PROGRAMS, is_composed, is_everyones
from hippo_drift.code.files import is_code
from hippo_drift.code.owning import Ownership, is_registered, ownership_of
from hippo_drift.code.words import checksum, parts_of, spellings
from hippo_drift.markdown.mention import Kind, Mention
from hippo_drift.paths import Paths
from hippo_drift.renaming import new_name
from hippo_drift.repository.past import Edit, Past
from hippo_drift.repository.present import Present
from hippo_drift.repository.reading import Reader
from hippo_drift.verdict import Gone
from hippo_git.landing.program import GitError

_MOST_EDITS, _MOST_GUESSES, _MOST_RENAMES, _MOST_FILES = 25, 5, 10, 300
_RUN = (Kind.COMMAND, Kind.BRANCH, Kind.TARGET)
_TARGETS = ("script", "make", "just", "rake", "task")


class _Forms(NamedTuple):
    """How the words of code show one name."""

    had: Sequence[str]
    has: Sequence[str]
    """Besides those."""
    moved: Sequence[str] = ()
    """They keep it alive if the commit that took it away brought one of them."""


class Names:
    def __init__(self, reader: Reader, present: Present, past: Past, paths: Paths) -> None:
        self._reader, self._present, self._past, self._paths = reader, present, past, paths

    def judge(self, mention: Mention) -> Gone | None:
        if self._is_alive(mention):
            return None
        if not (removals := self._removals(mention)):
            is_command = mention.kind is Kind.COMMAND
            return self.judge(mention._replace(kind=Kind.BRANCH)) if is_command else None
        if mention.kind in (Kind.COMMAND, Kind.BRANCH) and not self._is_ours(mention):
            return None
        if not (ownership := self._ownership(mention, removals)):
            return None
        last, forms = removals[0], self._forms(mention)
        now = self._renamed(mention, removals)
        moved = [form for form in forms.moved if self._present.has(form)]
        if not now and moved and self._brought(last, moved):
            return None
        kind = "path" if mention.kind is Kind.PATH else "name"
        is_doubtful = mention.kind is Kind.NAME and not (now or ownership is Ownership.DEFINED)
        return Gone(last.commit, last.path, now, kind, is_doubtful)

    def _forms(self, mention: Mention) -> _Forms:
        word = mention.word
        match mention.kind:
            case Kind.FLAG:
                bare = word[2:].removeprefix("no-")
                loose = [f'"{bare}', *(spellings(bare)[:3] if "-" in bare else ())]
                has = [f"--{bare}"] if word.startswith("--no-") else []
                if self._present.has(COMPOSES_FLAGS):
                    has += loose
                elif "-" in bare:
                    has.append(f'"{bare}')
                return _Forms([word], [*has, word.replace("_", "-")], [*loose, bare])
            case Kind.COMMAND | Kind.BRANCH:
                had = f"{'command' if mention.kind is Kind.COMMAND else 'case'} {word}"
                has = [f"command {spellings(word)[0]}"]
                return _Forms([had], has, [f'"{word}', *spellings(word)])
            case Kind.TARGET:
                last = word.rpartition(":")[2] if mention.within == "rake" else word
                patterns = [f"make {word[: at + 1]}" for at, c in enumerate(word) if c in "-_/"]
                has = {"script": [f"package {word}", f"program {word}"], "make": patterns}
                return _Forms([f"{mention.within} {last}"], has.get(mention.within, []))
            case Kind.WORD:
                kinds = [mention.within] if mention.within else ["command", "program", *_TARGETS]
                had = [f"{kind} {word}" for kind in kinds]
                return _Forms(had, [word, f'"{word}', *spellings(word)])
            case _ if "-" in word and mention.kind is Kind.NAME:
                return _Forms(
                    [word],
                    [f"--{word}", word.title(), word.lower(), spellings(word)[1]],
                    spellings(word),
                )
            case _:
                return _Forms([word], [], spellings(word)[1:] if "_" in word else [])

    def _is_alive(self, mention: Mention) -> bool:
        forms, word = self._forms(mention), mention.word
        if self._present.has(*forms.had, *forms.has):
            return True
        if mention.kind in _RUN:
            return False
        if is_everyones(word) or word in self._paths.words:
            return True
        return is_composed(word, self._present.has)

    def _removals(self, mention: Mention) -> list[Edit]:
        """The edits that took it out of code, newest first."""
        had, word = self._forms(mention).had, mention.word
        edits = self._past.losing(had)[:_MOST_EDITS]
        if not edits and mention.kind in (Kind.FLAG, Kind.COMMAND, Kind.BRANCH):
            # A declaration may span more lines than were changed.
            edits = self._past.losing(spellings(word))[:_MOST_GUESSES]
        wanted = set(map(checksum, had))
        return [
            edit
            for edit in edits
            if is_code(edit.path)
            and not wanted.isdisjoint(self._reader.words(edit.path, edit.before))
            and wanted.isdisjoint(self._reader.words(edit.path, edit.after))
        ]

    def _ownership(self, mention: Mention, removals: Sequence[Edit]) -> Ownership:
        if mention.kind in (*_RUN, Kind.WORD):
            return Ownership.DEFINED

        def of(edit: Edit) -> Ownership:
            code = self._reader.code(edit.path, edit.before).decode(errors="replace")
            if mention.kind is Kind.FLAG and mention.word not in code:
                return Ownership.DEFINED  # It was declared without its hyphens.
            return ownership_of(edit.path, code, mention.word, as_type=mention.kind is Kind.TYPE)

        claim = f"owned {mention.kind} {mention.word} {len(removals)}"
        return Ownership(
            self._past.proved(removals[0].commit, claim, lambda: max(map(of, removals)))
        )

    def _is_ours(self, command: Mention) -> bool:
        """Another program's `status`, or an argument, is not the command that ours has lost."""
        program, has = command.within, self._present.has
        above = [word for word in command.lead.split()[1:] if word[0] != "-"] if program else []
        if not all(has(f"command {word}", f"case {word}") for word in above):
            return False
        if not program or has(f"program {program}", f"command {program}"):
            return True
        is_telling = command.kind is Kind.COMMAND and command.word not in EVERY_PROGRAMS
        return program not in OTHERS_PROGRAMS and (is_telling or self._paths.is_program(program))

    def _brought(self, removal: Edit, words: Sequence[str]) -> bool:
        """Whether the commit declared it anew, in its own file or in one that lacked the word."""

        def declares(edit: Edit, word: str) -> bool:
            code, bare = self._reader.code(edit.path, edit.after), word.lstrip('"')
            if bare.encode() not in code or checksum(word) not in self._reader.words(
                edit.path, edit.after
            ):
                return False
            is_new = checksum(word) not in self._reader.words(edit.path, edit.before)
            text = code.decode(errors="replace")
            if is_new and len(parts_of(bare)) > 1:
                return True
            return (is_new or edit == removal) and is_registered(text, bare, or_defined=is_new)

        def prove() -> bool:
            edits = [edit for edit in self._past.edits_of(removal.commit) if is_code(edit.path)]
            return any(declares(edit, word) for edit in edits[:_MOST_FILES] for word in words)

        return bool(self._past.proved(removal.commit, f"brought {removal.path} {words}", prove))

    def _renamed(self, mention: Mention, removals: Sequence[Edit]) -> str | None:
        for _ in range(_MOST_RENAMES):
            commit = removals[0].commit
            claim = f"renamed {mention.kind} {mention.within} {mention.word}"
            new = self._past.proved(commit, claim, lambda: self._new_name(mention, removals))
            if not new:
                return None
            mention = mention._replace(word=new)
            if self._present.has(*self._forms(mention).had):
                return str(new)
            if not (removals := self._removals(mention)):
                return None
        return None

    def _new_name(self, mention: Mention, removals: Sequence[Edit]) -> str | None:
        """The last uses may have been changed some commits after the name itself."""
        commits = list(dict.fromkeys(edit.commit for edit in removals))[:_MOST_GUESSES]
        agreed = None
        for commit in commits:
            losing = [edit for edit in removals if edit.commit == commit]
            new = self._replacement(mention, losing)
            if not new or new != (agreed or new):
                return None
            agreed = new
            if self._is_fresh(mention._replace(word=new), losing):
                from hippo_core.redaction import redact

                # A key that was changed for another looks like a rename.
                return new if redact(new) == new else None
        return None

    def _replacement(self, mention: Mention, losing: Sequence[Edit]) -> str | None:
        edits, word = self._past.edits_of(losing[0].commit), mention.word
        if mention.kind not in (Kind.FLAG, Kind.COMMAND, Kind.BRANCH, Kind.WORD):
            return new_name(self._reader, edits, losing, word)
        codes = b"\n".join(self._reader.code(edit.path, edit.before) for edit in losing)
        dashes = "--" if mention.kind is Kind.FLAG else ""
        for spelt in dict.fromkeys((word, *spellings(word))):
            if spelt.encode() in codes and (new := new_name(self._reader, edits, losing, spelt)):
                return new if spelt == word else dashes + spellings(new)[0]
        return None

    def _is_fresh(self, new: Mention, losing: Sequence[Edit]) -> bool:
        """Whether the commit made it. Calls that turn to a function which was there rename nothing."""
        commit, forms = losing[0].commit, set(map(checksum, self._forms(new).had))

        def holds(path: str, version: str) -> bool:
            return is_code(path) and not forms.isdisjoint(self._reader.words(path, version))

        heirs = [e for e in self._past.edits_of(commit) if e in losing or not e.before]
        if not any(holds(edit.path, edit.after) for edit in heirs):
            return False
        if any(holds(edit.path, edit.before) for edit in losing):
            return False
        if new.kind not in (Kind.NAME, Kind.TYPE):
            return True
        parent, files = self._past.parent_of(commit), []
        with suppress(GitError):  # Its status is 1 if no file has it.
            files += self._reader.git.lines("grep", "-lIwF", "-e", new.word, parent, "--")
        return not any(holds(file.partition(":")[2], file) for file in files)
