"""States and verdicts in the words that a person reads, wherever they are shown."""

from collections.abc import Sequence

from hippo_core.gate import Proposal, Receipt

STATES = {
    "waiting": "Waits for you",
    "unfit": "No longer fits",
    "unread": "Applied, unread",
    "read": "Applied",
    "reverted": "Reverted",
    "rejected": "Rejected",
}
ORIGINS = {"human": "a person", "agent": "the agent", "tool": "a tool"}
_DEEDS = {"append": "adds to", "replace": "changes", "create": "starts"}


def deed(proposals: Sequence[Proposal]) -> str:
    """Such as "adds to notes/Payments.md"."""
    if (files := len({proposal.note for proposal in proposals})) > 1:
        return f"one change in {files} files"
    return f"{_DEEDS[proposals[0].kind]} {proposals[0].note}"


def checks(reviewer: str) -> str:
    """What the reviewers other than a person found, given the names of those that confirmed."""
    names = [name for name in reviewer.split("+") if name not in ("", "none", "human")]
    found = (
        "Code found these very words in the evidence."
        if name == "verbatim"
        else f"{_reviewer(name)} found that the evidence supports it."
        for name in names
    )
    return " ".join(dict.fromkeys(found)) or "No reviewer checked it."


def named_owner(receipt: Receipt) -> str | None:
    """None where neither git nor the settings gave a name."""
    return None if receipt.owner == "unknown" else receipt.owner or None


def verdict(receipt: Receipt) -> str:
    person = named_owner(receipt) or "a person"
    if receipt.verdict == "revert":
        if not receipt.snapshot:  # It was never meant to write a note.
            return f"Rejection undone by {person}."
        return f"Reverted by {person}." if receipt.applied else f"{person} tried to revert it."
    names = receipt.reviewer.split("+")
    if receipt.verdict == "reject":
        if names == ["human"]:
            return f"Rejected by {person}."
        return f"{_reviewer(receipt.reviewer)} turned it down."
    if names == ["human"]:
        return f"Approved by {person}."
    return checks(receipt.reviewer) + (f" Approved by {person}." if "human" in names else "")


def remarks(receipt: Receipt) -> str:
    """Its notes, without what `verdict` has said."""
    notes = receipt.notes.removesuffix("No reviewer judged it.")
    for answer in ("Approved", "Rejected"):
        notes = notes.removesuffix(f"{answer} by {receipt.owner}.")
    return notes.strip()


def _reviewer(name: str) -> str:
    """A model signs with the name of its persona."""
    if name == "verbatim":
        return "The check for copied words"
    is_model = name.endswith(".md") or name.partition("/")[0].endswith("-reviewer")
    return "A reviewing model" if is_model else f"The reviewer {name}"
