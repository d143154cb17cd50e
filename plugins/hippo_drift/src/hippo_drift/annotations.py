"""Findings as GitHub Actions' workflow commands, which put them beside the lines."""

from hippo_core.code import Drift
from hippo_drift.stale_names import fate

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def error(found: Drift) -> str:
    """The finding is redacted, and its path starts at the repository's root."""
    title = "Dead link" if found.kind == "link" else "Stale name"
    advice = f" Write `{found.now}`." if found.now else ""
    # The job's log shows the message alone, so that has the place too.
    message = f"{found.path}:{found.line}: `{found.name}` {fate(found)}.{advice}"
    place = f"file={found.path.translate(_IN_PROPERTY)},line={found.line}"
    return f"::error {place},title={title}::{message.translate(_IN_MESSAGE)}"


def warning(message: str) -> str:
    return f"::warning title=hippo drift::{message.translate(_IN_MESSAGE)}"
