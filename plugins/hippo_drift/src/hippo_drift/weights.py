"""How surely a mention means the thing that is gone, before its document's past is asked."""

import re
from collections.abc import Iterable
from posixpath import basename

from hippo_drift.code.manifests import manifest_kind
from hippo_drift.code.owning import Ownership
from hippo_drift.code.words import parts_of
from hippo_drift.markdown.mention import Kind, Mention
from hippo_git.code_files import DATA, extension, is_code

ENOUGH = 3
"""A mention is drift at this weight, once `testimony` has added to it or taken from it."""
OF_A_STRANGER, OF_A_DEPENDENCY = -1, -2
"""For a name that a sample imports from an unknown package, or from one that a manifest lists."""
_LISTS_VARIABLES = re.compile(r"\.?env\.|.*\.env$|Dockerfile")
_MODELS = re.compile(r"(?:^|/)(?:tests?|specs?|e2e|templates?|scaffolds?)/")
"""Such folders hold a model of the reader's project."""
_EVERY_PROJECTS = ("main", "index", "app", "lib", "src", "config", "utils", "helpers", "test")


def of_name(mention: Mention, ownership: Ownership, now: str | None) -> int:
    word = mention.word
    is_compound = len(parts_of(word)) > 1
    match mention.kind:
        case Kind.TARGET:
            return ENOUGH + 1
        case Kind.COMMAND:
            return ENOUGH
        case Kind.BRANCH:  # After a subcommand, the word may be an argument.
            return int(len(mention.lead.split()) < 2 or not mention.within) + is_compound
        case Kind.WORD:
            return 1 + is_compound
        case Kind.PATH:
            return 1
        case Kind.STAND_IN:
            return 0
    if "-" in word[2:] and ownership is Ownership.HELD and _is_a_value(mention):
        return 0
    is_variable = word.isupper() and (is_compound or not mention.is_sample)
    # One word is easily another's, unless a rename shows that it was the project's to change.
    return max(int(ownership), 2 * is_variable) - (not (is_compound or now))


def _is_a_value(mention: Mention) -> bool:
    """Such as another program's argument, or the name of a model or a release."""
    return mention.is_sample or bool(re.search(r"-\d", mention.word))


def is_only_set(mention: Mention, paths: Iterable[str]) -> bool:
    """What these files set and no program of ours read is another's, which may still read it."""
    return mention.kind in (Kind.NAME, Kind.PATH) and all(
        extension(path) in DATA or manifest_kind(path) or _LISTS_VARIABLES.match(basename(path))
        for path in paths
    )


def of_path(mention: Mention, ending: str, omitted: str, *, is_folder: bool) -> int:
    """`omitted` are the folders above `ending`, unless it starts at the root or the document."""
    is_exact = not omitted
    if omitted and is_code(ending) and (_MODELS.search(omitted) or ending[0] == "."):
        return 0
    if ending[0] == "." and not ending.startswith(".github/"):
        # Tools keep such files in the reader's project too.
        return int(not is_folder)
    if "/" in ending and is_exact:
        return ENOUGH
    stem = basename(ending).partition(".")[0]
    if stem in _EVERY_PROJECTS and not is_exact:
        return 0
    is_compound = len(parts_of(stem)) > 1
    if extension(ending) in DATA and not (is_exact or is_compound or "/" in ending):
        return 0
    return min(2, ("/" in ending) + is_compound + (is_exact or not mention.is_sample))
