"""A note and its sections."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from hippo_core.errors import HippoError
from hippo_core.files import encoding_of
from hippo_core.lazy import regex
from hippo_core.text import cr_as_lf, usual_line_end, with_lf
from hippo_core.workspace import Workspace

MAX_NOTE_BYTES = 2 * 1024 * 1024
_SECTION_CHARACTERS = 1200

_FRONT_MATTER = regex(
    r"\s*---[ \t]*\r?\n(.*?)^(?:---|\.\.\.)[ \t]*\r?$\n?", re.DOTALL | re.MULTILINE
)
_FENCE = regex(r"[ \t]*(`{3,}+(?!.*`)|~{3,})")
_HEADING = regex(r"(#{1,6})[ \t]+(\S.*)")


class Section(NamedTuple):
    heading: str
    text: str


class Note(NamedTuple):
    path: str
    text: str
    """With the file's own line ends, except that LF stands for a CR alone."""
    encoding: str = "utf-8"
    saved: str = ""
    """The file's own characters, where they differ from `text`."""

    @property
    def data(self) -> bytes:
        """The file's bytes. A copy with another text keeps the file's BOM and line ends."""
        text = self.saved or self.text
        if self.saved and cr_as_lf(self.saved) != self.text:
            text = with_lf(self.text).replace("\n", usual_line_end(self.saved))
        return text.encode(self.encoding)

    @property
    def digest(self) -> str:
        """Tells the gate which state of the file a proposer saw."""
        from hashlib import sha256

        return sha256(self.data).hexdigest()

    @property
    def front_matter(self) -> str:
        found = _FRONT_MATTER.match(self.text)
        return found[1] if found else ""

    @property
    def body_start(self) -> int:
        found = _FRONT_MATTER.match(self.text)
        return found.end() if found else 0

    @property
    def body(self) -> str:
        return with_lf(self.text[self.body_start :])

    @property
    def name(self) -> str:
        return posixpath.splitext(posixpath.basename(self.path))[0]

    @property
    def title(self) -> str:
        titles = (
            line[2:].strip() for line, code in lines(self.body) if not code and line[:2] == "# "
        )
        return next(titles, None) or self.name

    @property
    def opening(self) -> str:
        """The body up to its first `## ` heading."""
        kept = []
        for line, code in lines(self.body):
            if not code and line.startswith("## "):
                break
            kept.append(line)
        return "\n".join(kept).strip()

    def sections(self) -> list[Section]:
        """The body by heading. A long section is cut between paragraphs or list items."""
        found: list[tuple[str, list[str]]] = [("", [])]
        size = 0
        for line, code in lines(self.body):
            heading = None if code else _HEADING.match(line)
            may_cut = not code and (not line or line.startswith(("- ", "* ", "|")))
            if heading or (may_cut and size > _SECTION_CHARACTERS):
                found.append((heading[2].strip() if heading else found[-1][0], []))
                size = 0
            if not heading:
                found[-1][1].append(line)
                size += len(line)
        sections = [Section(heading, "\n".join(kept).strip()) for heading, kept in found]
        return [section for section in sections if section.text]


def lines(markdown: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it belongs to a fenced code block."""
    fence = ""
    for line in cr_as_lf(markdown).split("\n"):
        mark = _FENCE.match(line)
        yield line, bool(fence or mark)
        if mark and not fence:
            fence = mark[1]
        elif mark and mark[1].startswith(fence) and not line[mark.end() :].strip():
            fence = ""


def read_note(workspace: Workspace, path: str) -> Note | None:
    """The note at `path`, or None if no note is there. One that is unreadable raises."""
    data = workspace.store.read(path) if workspace.is_note(path) else None
    return None if data is None else decode_note(path, data)


def decode_note(path: str, data: bytes) -> Note:
    """Raises `HippoError` if these bytes are too many or not UTF-8."""
    if len(data) > MAX_NOTE_BYTES:
        raise HippoError(f"{path} is over {MAX_NOTE_BYTES >> 20} MiB; split it")
    # English in UTF-16 can also be valid UTF-8, with a NUL beside each letter.
    if b"\0" in data[:2]:
        raise HippoError(f"{path} is not UTF-8 (line 1); save it as UTF-8")
    try:
        saved = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise HippoError(f"{path} is not UTF-8 (line {line}); save it as UTF-8") from None
    text = cr_as_lf(saved)
    return Note(path, text, encoding_of(data), "" if text == saved else saved)


def read_notes(workspace: Workspace, warn: Callable[[str], None]) -> Iterator[Note]:
    for path in workspace.note_paths():
        try:
            note = read_note(workspace, path)
        except HippoError as error:
            warn(str(error))
        else:
            if note:
                yield note
