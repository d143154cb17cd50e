"""Whether the notes merge safely, for `hippo doctor` and `hippo check`."""

from collections.abc import Iterator

from hippo_core.providers import Finding
from hippo_core.workspace import Workspace
from hippo_git.attributes import DRIVER, UNION, notes_rule, restated
from hippo_git.clone import ATTRIBUTES, Clone
from hippo_git.local_rules import CONFIG, OVERRIDES, committed, read_local, with_override
from hippo_git.merging.driver import has_driver, with_driver
from hippo_git.rule_files import rule_lines


def union_findings(workspace: Workspace) -> Iterator[Finding]:
    notes = workspace.notes_prefix
    for number, line in enumerate(rule_lines(committed(workspace, ATTRIBUTES)), start=1):
        if line == notes_rule(notes, UNION):
            where = "in a clone without hippo and on some hosting sites, "
            advice = "run `hippo init` and commit the change"
        elif _has_union(line, notes):
            where, advice = "", "remove it unless you want that"
        else:
            continue
        what = f"{where}{UNION} keeps both of two edits to a note's line; {advice}"
        yield Finding(ATTRIBUTES, number, "warn", what)


def _has_union(line: str, notes: str) -> bool:
    rules = restated(line.encode(errors="surrogateescape"), notes, "")
    return any(rule.replace('"', "").endswith((f".md {UNION}", f"* {UNION}")) for rule in rules)


def merge_warnings(clone: Clone, workspace: Workspace) -> Iterator[str]:
    yield from (f"{f.path}:{f.line}: {f.detail}" for f in union_findings(workspace))
    notes, lines = workspace.notes_prefix, rule_lines(committed(workspace, ATTRIBUTES))
    config, overrides = (read_local(clone.common / name) for name in (CONFIG, OVERRIDES))
    if with_override(overrides, clone, workspace) != overrides:
        yield f"this clone's override of {UNION} is missing or outdated; run `hippo init`"
    elif not {notes_rule(notes, DRIVER), notes_rule(notes, UNION)}.intersection(lines):
        yield f"{ATTRIBUTES} has no rule for the notes, so two appends conflict; run `hippo init`"
    elif not has_driver(config):
        yield "this clone has no merge driver, so two appends conflict; run `hippo init`"
    elif with_driver(config) != config:
        yield "the merge driver belongs to another installation of hippo; run `hippo init`"
