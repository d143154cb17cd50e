"""A name in a note."""

from enum import Enum
from typing import NamedTuple


class Kind(Enum):
    NAME = "name"
    TYPE = "type"
    """It counts only if the code defined a type of that name."""
    STAND_IN = "stand-in"
    """A sample may have made it up, so the code must have defined it at the top of a file."""
    WORD = "word"
    """It counts only if it was a command or a script, and the code has no such word left."""
    FLAG = "flag"
    COMMAND = "command"
    BRANCH = "branch"
    """A subcommand that no library declares: the code compares an argument with it."""
    TARGET = "target"
    PATH = "path"
    LINK = "link"


IMPORTABLE = (Kind.NAME, Kind.TYPE)


class Mention(NamedTuple):
    kind: Kind
    word: str
    """The part that is looked up."""
    lead: str = ""
    """What is written before it, and reported with it, as in `make ` or `config.`."""
    within: str = ""
    """A command's program, a target's kind of build file, the folders above a tree's entry, or
    the package from which a sample imports it."""
    is_sample: bool = False
    """It stands in a block that may hold anything, such as a program's output."""

    @property
    def written(self) -> str:
        return self.lead + self.word
