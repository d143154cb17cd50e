"""What sessions did to their repositories. Call `work_of`; the rest is for `hippo_work`."""

from typing import TYPE_CHECKING

from hippo_core.lazy import exports

if TYPE_CHECKING:
    from hippo_core.work.asking import families_of, trace, work_of
    from hippo_core.work.calls import paired
    from hippo_core.work.edits import edits_in
    from hippo_core.work.layout import lines_of
    from hippo_core.work.missing import missing_lines
    from hippo_core.work.pulls import pull_number, pull_url
    from hippo_core.work.records import Commit, CommitCall, Edit, Family, Trace, Work
else:
    __getattr__ = exports(
        __name__,
        asking=["families_of", "trace", "work_of"],
        calls=["paired"],
        edits=["edits_in"],
        layout=["lines_of"],
        missing=["missing_lines"],
        pulls=["pull_number", "pull_url"],
        records=["Commit", "CommitCall", "Edit", "Family", "Trace", "Work"],
    )

__all__ = [
    "Commit",
    "CommitCall",
    "Edit",
    "Family",
    "Trace",
    "Work",
    "edits_in",
    "families_of",
    "lines_of",
    "missing_lines",
    "paired",
    "pull_number",
    "pull_url",
    "trace",
    "work_of",
]
