"""Secrets that only the turn before names: the answer to a question, or a command's output."""

from collections.abc import Iterator, Mapping

from hippo_core.redaction import values as judge
from hippo_core.redaction.asking import FILE, NO_SECRET, PRINTS, QUESTION
from hippo_core.redaction.languages import PASSWORDS
from hippo_core.redaction.names import PASSWORD
from hippo_core.redaction.syntax import compiled

_REPLY = ""
"""Stands among the ids of calls for the person's next message."""
_LONGEST_CALL, _LONGEST_QUESTION, _LONGEST_ANSWER = 1000, 400, 2000
_MOST_LINES = 20
_MOST_AWAITED = 200

_CALL = rf"{PRINTS}|\A[^\n ]*{FILE}(?:\n|$)|\A(?:/|[A-Z]:\\)[^\n]*{FILE}(?:\n|$)"
_QUESTION = rf"{QUESTION}|(?i:{PASSWORDS})[^\n.?]{{0,60}}[?\x{{ff1f}}]"
# Most turns hold none of these, and are spared the patterns.
_CUES = ("pass", "pw", "psk", "secret", "token", "key", "auth", "decrypt", "?", "\uff1f")
# Viewers number the lines of a file, and agents add notes to a result.
_LINE = r"(?m)^(?: *\d+(?:\t|→|: |\. ))?[ \t]*(\S(?:.*\S)?)"
_NOTES = "<system-reminder>"
_WORD = r"""[^\s"'`]*[^\s"'`.,;:]"""
_WRAPPING = b"\"'`"


class Neighbours:
    """Follows one transcript, turn by turn."""

    def __init__(self, awaited: Mapping[str, str] | None = None) -> None:
        self.awaited = dict(awaited or {})
        """The kind of secret that each open call or question will get. It holds no value."""

    def answers(self, role: str, origin: str, call: str | None, text: str) -> dict[str, str]:
        """The kind of each secret in this turn that an earlier one asked for."""
        kind = None
        if role == "tool_use":
            self._await(f"call {call}", _CALL, text[:_LONGEST_CALL])
        elif role == "assistant":
            self.awaited.pop(_REPLY, None)  # A person answers what was said last.
            self._await(_REPLY, _QUESTION, text[-_LONGEST_QUESTION:].rstrip())
        elif role == "tool_result":
            kind = self.awaited.pop(f"call {call}", None)
        elif origin == "human":
            kind = self.awaited.pop(_REPLY, None)
        return dict.fromkeys(_values(text.partition(_NOTES)[0]), kind) if kind else {}

    def forget_calls(self) -> None:
        self.awaited = {key: kind for key, kind in self.awaited.items() if key == _REPLY}

    def _await(self, answer: str, pattern: str, text: str) -> None:
        lowered = text.lower()
        if not any(cue in lowered for cue in _CUES):
            return
        data = text.encode(errors="replace")
        if not compiled(pattern).search(data):
            return
        if asked := compiled(pattern).search(compiled(NO_SECRET).sub(b"", data)):
            is_password = compiled(f"{PASSWORD}|(?i:{PASSWORDS})").search(asked[0])
            self.awaited[answer] = "password" if is_password else "secret"
            if len(self.awaited) > _MOST_AWAITED:
                del self.awaited[next(iter(self.awaited))]


def _values(answer: str) -> Iterator[str]:
    """The more an answer holds, the more a value must stand out."""
    if len(answer) > _LONGEST_ANSWER:
        return
    lines = compiled(_LINE).findall(answer.lstrip("\ufeff").encode(errors="replace"))
    if len(lines) > _MOST_LINES:
        return
    for line in lines:
        whole = line.strip(_WRAPPING).decode()
        if (judge.answer if len(lines) == 1 else judge.listed)("", whole, ""):
            yield whole
        else:
            words = (word.decode() for word in compiled(_WORD).findall(line))
            yield from (word for word in words if judge.among_words("", word, ""))
