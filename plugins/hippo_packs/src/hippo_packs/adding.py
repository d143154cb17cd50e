"""Brings a pack into the workspace, and its templates into the notes."""

import posixpath
import sys
from pathlib import Path

import click

from hippo_cli.output import say
from hippo_core.app import Hippo
from hippo_core.text import count
from hippo_core.workspace import Workspace
from hippo_dream.core_pack import PACKS
from hippo_dream.hookspecs import hippo_dream_time
from hippo_dream.passes import Pass, matching_notes
from hippo_packs.checking import Pack, RefusalError
from hippo_packs.contents import hashes, size
from hippo_packs.installed import Origin
from hippo_packs.registry import find_listed
from hippo_packs.sources import Source, is_bare_name, parse_source
from hippo_packs.steps import check_and_print, locked_packs, require_review


def add_pack(
    app: Hippo, given: str, registry: Path | None, *, dry_run: bool, with_templates: bool
) -> None:
    with locked_packs(app) as installed:
        pack, source = _read(given, registry)
        if pack.name in map(str.casefold, installed.names()):
            # An add that was cut short may have brought the pack and not its templates.
            origin = installed.origin(pack.name) if with_templates else None
            if origin and origin.files == hashes(pack.files):
                _offer_templates(installed.workspace, pack, wanted=True)
            raise RefusalError(f"{pack.name} is already in {PACKS}/; see `hippo packs update`")
        installed.refuse_clashes(pack)
        _print_summary(pack, source)
        if dry_run:
            say("dry run: nothing written")
            return
        origin = Origin(source, hashes(pack.files), require_review(app, pack))
        installed.put(pack.name, pack.files, origin)
    say(f"wrote {PACKS}/{pack.name}/")
    if pack.theme:
        say(f"to use it on the dashboard, run `hippo config set theme {pack.name}`")
        return
    when = app.plugins.first(hippo_dream_time, app)
    say("its passes first run at the next hippo dream", f" ({when})" if when else "")
    _offer_templates(installed.workspace, pack, wanted=with_templates)
    for pass_ in pack.passes:
        say(f"cost {pass_.name}: {_cost(installed.workspace, pass_)}")


def _read(given: str, registry: Path | None) -> tuple[Pack, Source]:
    if registry and not is_bare_name(given):
        raise click.UsageError("--registry goes with a pack's name, not a path or a URL")
    entry = find_listed(registry, given) if registry else None
    if entry:
        source = entry.source
    else:
        source = Source("first-party", given) if is_bare_name(given) else parse_source(given)
    contents, source = source.fetch()
    pack = check_and_print(contents)
    pack.require_valid()
    if entry:
        entry.verify(pack)
    return pack, source


def _print_summary(pack: Pack, source: Source) -> None:
    say(f"pack {pack.name} {pack.manifest.version}: {pack.manifest.description}")
    say(f"source {source if source.kind == 'first-party' else source.address}")
    for pass_ in pack.passes:
        calls = "one call per note" if pass_.per_note else "one call per chunk"
        filters = [
            f"{label} {', '.join(values)}"
            for label, values in (("of type", pass_.note_types), ("matching", pass_.note_paths))
            if values
        ]
        notes = f"notes {' and '.join(filters)}" if filters else "every touched or cited note"
        say(f"pass {pass_.name}: reads {', '.join(pass_.reads)}; {calls}; works on {notes}")
    if pack.theme:
        properties = ", ".join(pack.theme.properties) or "nothing"
        say(f"theme: sets {properties}; has no pass and reads nothing")
    for path in pack.templates:
        say(f"template {path}")
    say(f"files {len(pack.files)}, {size(pack.files)} bytes")


def _offer_templates(workspace: Workspace, pack: Pack, *, wanted: bool) -> None:
    at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    missing = _missing_templates(workspace, pack)
    for note, text in missing.items():
        if wanted or (at_terminal and click.confirm(f"Create {note} from its template?", True)):
            workspace.store.write(note, text.encode())
            say(f"copied {note}")
        else:
            say(f"to start {note}, copy it from {PACKS}/{pack.name}/templates/")
    if wanted and len(missing) < len(pack.templates):
        say("kept the notes that already have a template's name")


def _missing_templates(workspace: Workspace, pack: Pack) -> dict[str, str]:
    """The text of each, by the path of the note that it would become.

    A note of the same name, in any folder, is taken for the template's own.
    """
    names = {posixpath.basename(path).casefold() for path in workspace.note_paths()}
    wanted = {
        posixpath.normpath(path.replace("templates", workspace.settings.notes_dir, 1)): path
        for path in pack.templates
        if posixpath.basename(path).casefold() not in names
    }
    return {
        note: pack.files[path]
        for note, path in wanted.items()
        if workspace.is_note(note) and not workspace.store.exists(note)
    }


def _cost(workspace: Workspace, pass_: Pass) -> str:
    matching = len(matching_notes(workspace, pass_))
    calls = "1 call for each note" if pass_.per_note else "1 call for all the notes"
    return (
        f"{calls} that a dream's sessions touched or cited, and 1 to review each proposal; "
        f"it could work on {count(matching, 'note')} now"
    )
