"""Names that are safe in a path, and how names and values compare."""

import re

from hippo_core.errors import HippoError
from hippo_core.terms import fold

_MAX_NAME_BYTES = 100


def comparable(text: str) -> str:
    """Without case, accents, repeated spaces and trailing full stops."""
    return " ".join(fold(text).casefold().split()).rstrip(". ")


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text).casefold())


def slug_of(title: str) -> str:
    """A file name, such as `residence-permit`. Raises `HippoError` if the title gives none."""
    return _joined(title, "-", "an entity")


def field_name(text: str) -> str:
    """A field's name, such as `expiry_date`. Raises `HippoError` if the text gives none."""
    return _joined(text, "_", "a field")


def _joined(text: str, joint: str, what: str) -> str:
    name = joint.join(words(text))
    if not name:
        raise HippoError(f"the name of {what} needs a letter or digit")
    if len(name.encode()) > _MAX_NAME_BYTES:
        raise HippoError(f"the name of {what} is over {_MAX_NAME_BYTES} bytes; shorten it")
    return name


def unlinked(name: str) -> str:
    """The target of a `[[link|label]]`, or else the name itself."""
    link = re.fullmatch(r"\[\[([^|#\]]++)[^\]]*\]\]", name.strip())
    return (link[1] if link else name).strip()
