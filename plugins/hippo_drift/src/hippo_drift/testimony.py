"""Whether a line means the thing that is gone, or a namesake. The repository's past tells."""

from functools import cache

from hippo_drift.code.comments import without_comments
from hippo_drift.markdown.mention import Kind, Mention
from hippo_drift.repository.document_past import PROSE, DocumentPast, has_whole
from hippo_drift.repository.past import Past
from hippo_drift.repository.reading import Reader
from hippo_drift.verdict import Gone
from hippo_drift.weights import ENOUGH
from hippo_git.code_files import NO_CODE, extension, is_code, is_written

_DAY = 86400
_SOON, _RECENT, _LONG, _YEAR = (days * _DAY for days in (14, 60, 180, 365))
_TENDED, _MOST_FILES, _MOST_USES = 3, 10, 2
_WITNESSED = 2
"""For a line that was there while the code had the name."""
_SHORT_HISTORY = 50
"""So few commits have lost too few names for a line to meet a namesake by chance."""
_ASIDE = "*[Tt]est* *spec* *e2e/* *[xs]ample* *demo* *fixture* *generated* *-lock.* .github/*"
"""Where such uses lie. Searching all of a tree for each name would take as long as its history."""
_PLAIN_WORDS = (Kind.COMMAND, Kind.BRANCH, Kind.TARGET)


class Testimony:
    def __init__(self, reader: Reader, past: Past) -> None:
        self._reader, self._past, self._tip = reader, past, past.tip or ""
        self._documents = DocumentPast(reader, past)
        self._is_short = past.length < _SHORT_HISTORY
        self._uses = cache(self._uses_elsewhere)

    def confirms(self, document: str, line: str, mention: Mention, gone: Gone) -> bool:
        if gone.weight is None:
            return True
        if not gone.commit:
            return gone.weight + _WITNESSED * (1 + self._is_short) >= ENOUGH
        weight = gone.weight + self._of_line(document, line.strip(), mention, gone.commit)
        is_open = ENOUGH <= weight < ENOUGH + _MOST_USES
        if is_open and mention.kind not in _PLAIN_WORDS and not _was_tracked(mention, gone):
            weight -= self._uses(mention.word)
        return weight >= ENOUGH

    def _of_line(self, document: str, line: str, mention: Mention, commit: str) -> int:
        """For a line that knew the code with the name, and against one that outlasts it."""
        past, name = self._documents, mention.written
        gone_at, now = past.time(commit), past.time(self._tip)
        stay = past.stay(document, name, commit)
        since = past.time(stay.written) if stay and stay.written else gone_at
        if past.had(document, line, commit):
            weight = _WITNESSED
        elif self._is_short and (not stay or since - gone_at < _RECENT):
            weight = 1
        elif (not stay or stay.is_new_file) and past.any_had(line, mention.word, commit):
            weight, since = _WITNESSED, gone_at  # It has moved here from another document.
        elif (not stay or stay.written) and past.once_had(document, line, commit):
            weight = _WITNESSED  # An old version was put back.
        elif not stay:
            weight = _WITNESSED if now - gone_at < _RECENT else 1
        elif stay.written == commit:
            weight = -2  # Whoever removed the name wrote this, and knew.
        elif past.had(document, name, commit) or since - gone_at < _SOON:
            weight = 1
        else:
            weight = -(since - gone_at > _LONG)
        doubt = _doubt(now - since, stay.edits) if stay else 0
        if self._is_short and weight > 0:
            return 2 * _WITNESSED - doubt
        return weight - doubt - (mention.is_sample and weight - doubt < _WITNESSED)

    def _uses_elsewhere(self, name: str) -> int:
        """Tests, examples and generated files that still work with it have it from somewhere."""

        def count() -> int:
            others = [*_ASIDE.split(), *(f":(exclude){pattern}" for pattern in PROSE)]
            rows = self._reader.grep("-l", name, self._tip, others)
            paths = [row.partition(":")[2] for row in rows if extension(row) not in NO_CODE]
            return min(_MOST_USES, sum(map(uses, paths[:_MOST_FILES])))

        def uses(path: str) -> bool:
            data = self._reader.data(f"{self._tip}:{path}")
            is_judged = is_code(path) and is_written(data)
            return not is_judged and has_whole(without_comments(path, data), name)

        return int(self._past.proved(self._tip, f"uses of {name}", count))


def _was_tracked(mention: Mention, gone: Gone) -> bool:
    """A file that the repository held is gone, whatever still spells its name."""
    return gone.kind == "path" and mention.word.rstrip("/").endswith(gone.file.rpartition("/")[2])


def _doubt(kept: int, edits: int) -> int:
    """Readers report what is false and editors mend it, so what lasts is likely to be right."""
    spans = sum(kept > span for span in (_LONG, _YEAR, 2 * _YEAR))
    return spans if edits >= _TENDED else min(spans, 1 + bool(edits)) * (kept > _YEAR)
