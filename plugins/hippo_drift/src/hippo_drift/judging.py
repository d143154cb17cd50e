"""Judges notes against one state of a repository."""

import re
from functools import cache
from posixpath import dirname, join

from hippo_core.code import Drift
from hippo_core.lazy import regex
from hippo_core.notes import Note
from hippo_drift.markdown.mention import Kind, Mention
from hippo_drift.markdown.mentions import mentions_in
from hippo_drift.markdown.tense import is_past
from hippo_drift.names import Names
from hippo_drift.paths import Paths
from hippo_drift.places import is_hosted_as, judge_link, judge_path
from hippo_drift.repository.clone import Clone
from hippo_drift.repository.past import Past
from hippo_drift.repository.present import Present
from hippo_drift.repository.reading import Reader
from hippo_drift.testimony import Testimony
from hippo_drift.verdict import Gone
from hippo_git.code_files import EXTENSIONS, SOURCE, extension, is_others

_LONGEST_HURRIED = 300_000
_EXAMPLE = regex(
    r"(?i)\b(?:e\.g\.|for (?:example|instance)|such as|let's say|suppose|imagine|your (?:own )?`)"
)
_IN_A_REPOSITORY = regex(
    r"`? (?:of|in|from) (?:(?:an?other|a separate|a different)|the `(?:[\w.-]+/)?([\w.-]+)`)"
    r" repo(?:sitory)?\b"
)
_CONSTANT = regex(r"(?!(?:application|text|image|audio|video)/)[a-z][\w-]*(?:/[\w-]+)+")
"""It looks like a path, and may be the name of a branch, a queue or a topic."""
_FIRST = (Kind.LINK, Kind.TARGET, Kind.COMMAND)
"""These say more than the bare name that the same words also give."""


class Judge:
    def __init__(self, reader: Reader, present: Present, past: Past, clone: Clone) -> None:
        self.paths = Paths(reader, present, past, clone.root)
        self._reader, self._remotes, self._folder = reader, clone.settings, clone.root.name
        self._testimony = Testimony(reader, past)
        self._name = cache(Names(reader, present, past, self.paths).judge)
        self._path = cache(self._judge_path)

    def drift_in(self, note: Note, document: str) -> list[Drift]:
        """`document` is its path in the repository."""
        if self._reader.hurried and len(note.text) > _LONGEST_HURRIED:
            raise TimeoutError
        found: dict[tuple[int, str], Drift] = {}
        lines = re.split(r"\r\n?|\n", note.text)
        mentions = sorted(
            () if is_others(document) else mentions_in(note),
            key=lambda each: each[1].kind not in _FIRST,
        )
        for line, mention, sentence in mentions:
            self._reader.git.check_time()
            if mention.kind is Kind.LINK:
                gone = judge_link(self.paths, document, mention, self._remotes)
            elif mention.kind is Kind.PATH:
                gone = self._path(join(dirname(document), ""), mention)
            else:
                gone = self._name(mention)
            if gone is None or (line, mention.word) in found:
                continue
            if mention.kind is not Kind.LINK and _tells_of_the_change(sentence, gone):
                continue
            if self._is_said_to_be_elsewhere(sentence, mention):
                continue
            if gone.weight and _is_an_example(sentence, mention):
                gone = gone._replace(weight=gone.weight - 1)
            if not self._testimony.confirms(document, lines[line - 1], mention, gone):
                continue
            now = gone.now and mention.lead + gone.now
            drift = Drift(
                note.path, line, mention.written, gone.commit, now, "", gone.file, gone.kind
            )
            found[line, mention.word] = drift
        return sorted(found.values(), key=lambda drift: drift.line)

    def _is_said_to_be_elsewhere(self, sentence: str, mention: Mention) -> bool:
        """What was split off into a repository of its own is gone from this one, and still true."""
        said = _IN_A_REPOSITORY.match(" ".join(sentence.split()).partition(mention.word)[2])
        if not (said and said[1]):
            return bool(said)
        is_this_folder = said[1].casefold() == self._folder.casefold()
        return not (is_this_folder or is_hosted_as(said[1], self._remotes))

    def _judge_path(self, document: str, mention: Mention) -> Gone | None:
        if gone := judge_path(self.paths, document, mention):
            return gone
        if _CONSTANT.fullmatch(mention.word) and not self.paths.ending_in(mention.word):
            return self._name(mention._replace(kind=Kind.NAME))
        # A file that the code wrote or read was never in the repository, but its name was.
        folder, slash, name = mention.word.rpartition("/")
        is_file = extension(name) in EXTENSIONS - SOURCE and not re.fullmatch(r"[a-z]+\.md", name)
        if not is_file or self.paths.deletions(name) or self.paths.ending_in(name):
            return None
        return self._name(Mention(Kind.PATH, name, folder + slash))


def _is_an_example(sentence: str, mention: Mention) -> bool:
    return bool(_EXAMPLE.search(sentence.partition(mention.word)[0]))


def _tells_of_the_change(sentence: str, gone: Gone) -> bool:
    is_beside = gone.now and f"`{gone.now}`" in sentence and ("→" in sentence or "->" in sentence)
    return bool(is_beside) or is_past(sentence)
