"""The documents from which a session may be handed a passage unasked."""

from collections.abc import Callable, Container, Iterator

from hippo_core.notes import AGENTS_FOLDER, Note, documents_beside_notes, is_record_of_the_past
from hippo_core.workspace import Workspace

# An agent waits. Of more, those nearest to the root are looked at, and `recall` searches all.
_MOST_DOCUMENTS, _MOST_CHARACTERS = 300, 2_000_000


def offered_documents(
    workspace: Workspace, loaded: Container[str], warn: Callable[[str], None]
) -> Iterator[Note]:
    left = _MOST_CHARACTERS
    documents = documents_beside_notes(workspace, warn)
    for _, document in zip(range(_MOST_DOCUMENTS), documents, strict=False):
        left -= len(document.text)
        if left < 0:
            return
        path = document.path
        if not (path in loaded or _is_for_an_occasion(path) or is_record_of_the_past(document)):
            yield document


def _is_for_an_occasion(path: str) -> bool:
    """A skill, a command or a sub-agent's role, which the agent loads when that is called for."""
    names = path.casefold().split("/")
    return names[-1] == "skill.md" or any(
        name in (".github", "skills") or AGENTS_FOLDER.fullmatch(name) for name in names[:-2]
    )
