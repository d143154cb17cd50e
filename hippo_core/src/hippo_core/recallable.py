"""What a plugin implements so that its own records, such as memories, are recalled and briefed."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

from hippo_core.storage import Redacted, Scope
from hippo_core.workspace import Workspace

Framing = Literal["observe", "suggest", "assert"]
"""Whether a record is put to an agent as something once seen, worth checking, or simply so."""


class Asking(NamedTuple):
    """Who searches, and how."""

    workspace: Workspace | None
    scope: Scope
    session: str | None = None
    deliberate: bool = True
    """False where hippo chooses what to hand an agent unasked."""
    archived: bool = False
    """Also what has been put away."""
    framing: Framing = "observe"
    browsing: bool = False
    """A person searches on a page. That is not `deliberate`, but no agent is handed anything."""


class Item(NamedTuple):
    kind: str
    """Such as `memory`."""
    id: str
    text: Redacted
    facts: str = ""
    """A few words on its age and standing."""
    lead: str = ""
    """What the framing puts before the text."""
    factors: Mapping[str, float] = {}
    """What its score is multiplied by, by reason."""
    fields: Mapping[str, object] = {}
    """Further keys for `--json`."""
    command: str = ""
    """What prints all of it, for where only its beginning fits."""
    session: str = ""
    """The session that it tells of. A hit then leads there, and shows `command`."""
    ordinal: int | None = None
    """The turn there that it rests on."""


class Recallable(Protocol):
    """Offers candidates, as an index does; hippo ranks them with everything else.

    A search by agent or time leaves it out, unless it keeps to `Asking.scope` and says so with
    the attribute `follows_scope = True`.

    For running sessions it may also have `pinned()`, the items that every session starts with;
    `by_id(ids)`, its items among these, to give again after a compaction; and `texts()` with a
    `stamp()` that changes when they do, so that an item comes at the touch of a file that it names.
    """

    @property
    def name(self) -> str:
        """What `recall --in` calls it, such as `memories`."""

    def frequencies(self, terms: Collection[str]) -> tuple[int, Mapping[str, int]]:
        """How many items there are, and how many hold each of these `hippo_core.terms.terms`."""

    def search(
        self, weights: Mapping[str, float], *, require: Collection[str], limit: int
    ) -> Iterable[Item]:
        """Items with any term of `weights` and all of `require`, weightiest first."""

    def foremost(self, limit: int) -> Iterable[Item]:
        """The items that matter most, whatever the task."""

    def delivered(self, items: Sequence[Item]) -> None:
        """These reached whoever asked; some may be another plugin's. Wait for no lock for long."""

    def forget(self, id: str) -> str | None:
        """Erase the item with this id or start of one, and return its id. None if there is none."""
