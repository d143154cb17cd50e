"""What `hippo drift` prints: for a person, for a program or for GitHub."""

import os
from collections.abc import Mapping, Sequence

from hippo_cli.output import emit, say, style
from hippo_core.code import Drift
from hippo_core.redaction import redact
from hippo_core.text import count
from hippo_drift import annotations
from hippo_drift.finding import Found
from hippo_drift.selection import Selection
from hippo_drift.stale_names import SHALLOW, StaleName, by_name, fate, redacted, tally

_FILES_NAMED = 4


class Report:
    """`receipts` has what was fixed before `found` was, and is None if no fix was asked for."""

    def __init__(
        self,
        selection: Selection,
        found: Found,
        since: str | None,
        receipts: Mapping[Drift, str] | None,
    ) -> None:
        self._selection, self._found, self._since = selection, found, since
        self._is_fixing, self._receipts = receipts is not None, receipts or {}
        self._left = found.drift

    def as_json(self) -> None:
        drift = sorted({*self._receipts, *self._left}, key=lambda found: found[:3])
        for found, shown in zip(drift, self._from_root(drift), strict=True):
            fix = {"receipt": self._receipts.get(found)} if self._is_fixing else {}
            emit(shown._asdict() | fix)

    def as_annotations(self) -> None:
        """Nothing else from the repository is printed, since the runner obeys such lines."""
        if self._found.is_shallow:
            say(annotations.warning(SHALLOW))
        for found in self._from_root(self._left):
            say(annotations.error(found))
        self._close(name_files=False)

    def as_text(self) -> None:
        fixed = list(self._receipts)
        receipts = dict(zip(redacted(fixed), self._receipts.values(), strict=True))
        for name in by_name(fixed):
            self._show(name, f"  fixed, receipt {receipts[name.first]}")
        for name in by_name(self._left):
            self._show(name)
        self._close(name_files=True)

    def _from_root(self, drift: Sequence[Drift]) -> list[Drift]:
        return redacted(d._replace(path=self._selection.in_repository(d.path)) for d in drift)

    def _from_here(self, path: str) -> str:
        return os.path.relpath(self._selection.folder / path)

    def _show(self, name: StaleName, fixed: str = "") -> None:
        first = name.first
        now = [" → ", style(first.now, fg="green", bold=True)] if first.now else []
        say(style(first.name, fg="red", bold=True), *now, style(fixed, fg="green"))
        say("  ", style(fate(first), dim=True))
        for path, (line, *others) in name.lines.items():
            also = f" (also {', '.join(map(str, others))})" if others else ""
            say("  ", style(f"{self._from_here(path)}:{line}", fg="cyan"), also)
        say()

    def _close(self, *, name_files: bool) -> None:
        since = f" since {redact(self._since)}" if self._since else ""
        if self._receipts:
            say(f"Fixed {tally(list(self._receipts))}. `hippo revert RECEIPT` undoes a rename.")
        if self._left:
            lead = "Left: " if self._receipts else ""
            say(style(f"{lead}{tally(self._left)}{since}.", bold=True))
            say(self._next_step())
        elif not self._selection.notes:
            say("No instruction file, doc or note to check; name some with `hippo drift PATH`.")
        elif not self._receipts:
            paths = [note.path for note in self._selection.notes]
            files = f": {self._some(paths)}" if name_files else ""
            doubt = ", as far as this shallow clone shows" if self._found.is_shallow else ""
            say(f"No drift{since}{doubt}. Checked {count(len(paths), 'file')}{files}.")

    def _some(self, paths: Sequence[str]) -> str:
        named = sorted(paths, key=lambda path: path.count("/"))[:_FILES_NAMED]
        more = f" and {len(paths) - len(named):,} more" if len(paths) > len(named) else ""
        return redact(", ".join(map(self._from_here, named))) + more

    def _next_step(self) -> str:
        silence = "end a line with <!-- hippo:ignore --> if it is right as it stands"
        proven = {found.name for found in self._left if found.now}
        if self._is_fixing or not proven:
            return f"Correct the text, or {silence}."
        init = "" if self._selection.workspace else "After `hippo init`, "
        fixing = f"{init}`hippo drift --fix` makes {count(len(proven), 'rename')} for you."
        return (
            fixing
            if all(d.now for d in self._left)
            else f"{fixing} Correct the rest, or {silence}."
        )
