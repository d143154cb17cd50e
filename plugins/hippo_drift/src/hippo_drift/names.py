"""Judges identifiers, settings, flags, commands and targets."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from hippo_drift.code.declarations import COMPOSES_FLAGS
from hippo_drift.code.files import is_code
from hippo_drift.code.owning import may_own, owns
from hippo_drift.code.words import checksum, spellings
from hippo_drift.markdown.mention import Kind, Mention
from hippo_drift.markdown.shell import OTHERS_PROGRAMS
from hippo_drift.paths import Paths
from hippo_drift.renaming import new_name
from hippo_drift.repository.past import Edit, Past
from hippo_drift.repository.present import Present
from hippo_drift.repository.reading import Reader
from hippo_drift.verdict import Gone
from hippo_git.landing.program import GitError

_MOST_EDITS, _MOST_GUESSES, _MOST_RENAMES = 25, 5, 10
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
        if self._is_alive(mention) or not (removals := self._removals(mention)):
            return None
        if mention.kind is Kind.COMMAND and not self._is_ours(mention.within):
            return None
        last, forms = removals[0], self._forms(mention)
        now = self._renamed(mention, removals)
        moved = [form for form in forms.moved if self._present.has(form)]
        if not now and moved and self._brought(last.commit, moved):
            return None
        kind = "path" if mention.kind is Kind.PATH else "name"
        return Gone(last.commit, last.path, now, kind)

    def _forms(self, mention: Mention) -> _Forms:
        word = mention.word
        match mention.kind:
            case Kind.FLAG:
                bare = word[2:].removeprefix("no-")
                loose = [f'"{bare}', *(spellings(bare)[:3] if "-" in bare else ())]
                has = [f"--{bare}"] if word.startswith("--no-") else []
                has += loose if self._present.has(COMPOSES_FLAGS) else []
                return _Forms([word], [*has, word.replace("_", "-")], [*loose, bare])
            case Kind.COMMAND:
                had = [f"command {word}", f"case {word}"]
                return _Forms(
                    had, [f"command {spellings(word)[0]}"], [f'"{word}', *spellings(word)]
                )
            case Kind.TARGET:
                last = word.rpartition(":")[2] if mention.within == "rake" else word
                patterns = [f"make {word[: at + 1]}" for at, c in enumerate(word) if c in "-_/"]
                has = {"script": [f"package {word}", f"program {word}"], "make": patterns}
                return _Forms([f"{mention.within} {last}"], has.get(mention.within, []))
            case Kind.WORD:
                had = [f"{kind} {word}" for kind in ("command", *_TARGETS)]
                return _Forms(had, [word, f'"{word}', *spellings(word)])
            case _ if "-" in word and mention.kind is Kind.NAME:
                return _Forms([word], [f"--{word}", spellings(word)[1]], spellings(word))
            case _:
                return _Forms([word], [], spellings(word)[1:] if "_" in word else [])

    def _is_alive(self, mention: Mention) -> bool:
        forms, word = self._forms(mention), mention.word
        if self._present.has(*forms.had, *forms.has):
            return True
        if mention.kind in (Kind.COMMAND, Kind.TARGET):
            return False
        return word in self._paths.words or any(self._compositions(word))

    def _compositions(self, word: str) -> Iterator[bool]:
        """Code may put `SHOP_` before a setting's name, or `--enable-` before a feature's."""
        has = self._present.has
        for joint in re.finditer(r"(?<=[^\W_])[-_]+(?=[^\W_])", word):
            prefix, rest = word[: joint.end()], word[joint.end() :]
            is_prefix = has(prefix) or (
                word.isupper()
                and has(word[: joint.start()], '"' + word[: joint.start()].lower())
                and has("SetEnvPrefix", "envconfig", "auto_envvar_prefix", "with_prefix")
            )
            last = rest.rpartition("__")[2]
            yield is_prefix and has(
                rest, last.lower(), *(spellings(last) if word.isupper() else ())
            )

    def _removals(self, mention: Mention) -> list[Edit]:
        """The edits that took it out of code, newest first. None unless it was the project's own."""
        had, word = self._forms(mention).had, mention.word
        edits = self._past.losing(had)[:_MOST_EDITS]
        if not edits and mention.kind in (Kind.FLAG, Kind.COMMAND):
            # A declaration may span more lines than were changed.
            edits = self._past.losing(spellings(word))[:_MOST_GUESSES]
        wanted = set(map(checksum, had))
        removals = [
            edit
            for edit in edits
            if is_code(edit.path)
            and not wanted.isdisjoint(self._reader.words(edit.path, edit.before))
            and wanted.isdisjoint(self._reader.words(edit.path, edit.after))
        ]
        if mention.kind in (Kind.COMMAND, Kind.TARGET, Kind.WORD):
            return removals
        return removals if any(self._owned(mention, edit) for edit in removals) else []

    def _owned(self, mention: Mention, edit: Edit) -> bool:
        def prove() -> bool:
            code = self._reader.code(edit.path, edit.before).decode(errors="replace")
            if mention.kind is Kind.FLAG and mention.word not in code:
                return True  # It was declared without its hyphens.
            as_type = mention.kind is Kind.TYPE
            return may_own(edit.path, len(code)) and owns(
                edit.path, code, mention.word, as_type=as_type
            )

        return bool(
            self._past.proved(edit.commit, f"{edit.path} owns {mention.kind} {mention.word}", prove)
        )

    def _is_ours(self, program: str) -> bool:
        """Another program's `status` is not the command of that name that ours has lost."""
        if not program or self._present.has(f"program {program}", f"command {program}"):
            return True
        is_named = program in self._paths.words or program == self._paths.project
        return program not in OTHERS_PROGRAMS and (is_named or self._present.has(f'"{program}'))

    def _brought(self, commit: str | None, words: Sequence[str]) -> bool:
        def prove() -> bool:
            for edit in self._past.edits_of(commit):
                code = self._reader.code(edit.path, edit.after) if is_code(edit.path) else b""
                for word in (word for word in words if word.lstrip('"').encode() in code):
                    before, after = (
                        self._reader.words(edit.path, v) for v in (edit.before, edit.after)
                    )
                    if checksum(word) in after and checksum(word) not in before:
                        return True
            return False

        return bool(self._past.proved(commit, f"brought {words}", prove))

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
                return new if redact(f"{new}").text == new else None
        return None

    def _replacement(self, mention: Mention, losing: Sequence[Edit]) -> str | None:
        edits, word = self._past.edits_of(losing[0].commit), mention.word
        if mention.kind not in (Kind.FLAG, Kind.COMMAND, Kind.WORD):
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
