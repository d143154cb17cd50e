"""The commands, offered both as `mem` and as `hippo catalog`."""

import gc
import io
import os
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hippo_catalog.roots import MemoryRoot, Root, WorkspaceRoot
from hippo_cli.commanding import Command, group, json_option
from hippo_cli.output import emit, say, style
from hippo_core.errors import HippoError
from hippo_core.records import dump
from hippo_core.text import beginning, count, one_line

if TYPE_CHECKING:
    from hippo_core.app import Hippo
    from hippo_core.notes import Note

_GUIDES = ("usage", "maintain", "review", "rules", "hooks", "packs")


def _root() -> Root:
    given = click.get_current_context().obj
    if isinstance(given, Path):
        return MemoryRoot(given, lambda message: _complain(f"warning: {message}"))
    return WorkspaceRoot(given.require_workspace(), given.warn)


def _stale_mark(note: "Note", text: str) -> str:
    app = click.get_current_context().obj
    if isinstance(app, Path) or not app.workspace.is_note(note.path):
        return ""
    from hippo_core.stale_marks import StaleMarks

    return StaleMarks(app, app.workspace, [note]).line(note.path, text)


def _complain(message: str) -> None:
    click.echo(f"mem: {style(' '.join(message.splitlines()))}", err=True)


def _print_version(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        from importlib.metadata import entry_points

        # This package is installed either on its own or as part of the bundle.
        points = entry_points(group="hippo.plugins", name="catalog")
        say("mem ", next(point.dist.version for point in points if point.dist))
        context.exit()


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--root",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The memory folder, in place of $MEM_HOME, $MEMORY_ROOT or ~/.claude/memory.",
)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_version,
    help="Show the version and exit.",
)
@click.pass_context
def mem(context: click.Context, root: Path | None) -> None:
    """Write lessons down as notes, and look them up through a small index.

    New here? Run `mem guide`.
    """
    named = os.environ.get("MEM_HOME") or os.environ.get("MEMORY_ROOT")
    context.obj = root or Path(named or "~/.claude/memory")


@mem.command()
@click.argument("slug")
@click.option(
    "--type",
    "kind",
    type=click.Choice(["project", "feedback", "reference"]),
    default="project",
    show_default=True,
    help="The state of some work, a user's correction, or facts to look up.",
)
@click.option("--pack", metavar="ID", help="Pin it to this pack, whatever its keywords say.")
@click.option("--title", help="Its heading, in place of its name.")
def add(slug: str, kind: str, pack: str | None, title: str | None) -> None:
    """Start a note and print its path.

    \b
    hippo catalog add billing-migration --title "Billing migration"
    """
    from hippo_catalog.adding import add_note
    from hippo_catalog.config import read_config

    root = _root()
    if pack is not None and pack not in (packs := read_config(root).all_packs):
        advice = f"choose from {', '.join(packs)}, or add it to {root.config_file}"
        raise click.BadParameter(f"no pack is named {pack!r}; {advice}", param_hint="--pack")
    say(add_note(root, slug, kind, pack, title))


@mem.command()
def build() -> None:
    """Generate MEMORY.md, the pack pages and catalog.tsv from the notes."""
    from hippo_catalog.building import Catalog
    from hippo_catalog.config import VERSION

    built = Catalog(_root())
    statistics = built.save()
    for line in (*built.problems, *built.shortenings()):
        built.root.warn(line)
    say(dump(statistics, VERSION).decode().rstrip())


@mem.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--pack", metavar="ID", help="Search only this pack.")
@click.option(
    "--limit",
    type=click.IntRange(0),
    default=20,
    show_default=True,
    metavar="N",
    help="At most this many hits.",
)
@json_option
def find(words: tuple[str, ...], pack: str | None, limit: int, as_json: bool) -> None:
    """Search the catalog's lines for any of the words.

    \b
    hippo catalog find billing refund
    """
    from hippo_catalog.reading import matches, no_such_pack, refreshed

    built = refreshed(_root())
    if pack and pack not in built.pages:
        raise HippoError(no_such_pack(built, pack))
    if not (hits := matches(built, words, pack)):
        advice = f"try a shorter word, or `{built.root.program} ls`"
        raise HippoError(f"no hit for {' '.join(words)}; {advice}")
    if not as_json:
        shown = f", of which the first {limit}" if len(hits) > limit else ""
        say("# ", count(len(hits), "hit"), shown)
    for hit in hits[:limit]:
        if as_json:
            emit(hit.row)
        else:
            gist = f"    {one_line(hit.gist, 240)}\n" if hit.gist else ""
            say(f"- [{hit.pack}] {hit.date} {hit.title}\n{gist}    -> {hit.name}")


@mem.command("ls")
@click.argument("pack", required=False)
@json_option
def list_(pack: str | None, as_json: bool) -> None:
    """List the packs, or the notes of one.

    \b
    hippo catalog ls billing
    """
    from hippo_catalog.reading import no_such_pack, refreshed

    built = refreshed(_root())
    if pack is None:
        sizes = Counter(entry.pack for entry in built.entries).most_common()
        rows = [{"pack": name, "notes": size} for name, size in sizes]
    else:
        rows = [
            {"date": entry.date, "name": entry.name, "gist": one_line(entry.gist, 120)}
            for entry in built.entries
            if entry.pack == pack
        ]
        if not rows:
            built.root.warn(no_such_pack(built, pack))
    for row in rows:
        if as_json:
            emit(row)
        else:
            say("\t".join(map(str, row.values())))


@mem.command("pack")
@click.argument("name", metavar="ID")
def pack_(name: str) -> None:
    """Print a pack's page.

    \b
    hippo catalog pack billing
    """
    from hippo_catalog.reading import no_such_pack, refreshed

    built = refreshed(_root())
    if name not in built.pages:
        raise HippoError(no_such_pack(built, name))
    say(built.pages[name].text.removesuffix("\n"))


@mem.command()
@click.argument("name")
@click.option(
    "--fit",
    type=click.IntRange(200),
    metavar="CHARACTERS",
    help="Print only the beginning of a longer one.",
)
def show(name: str, fit: int | None) -> None:
    """Print a note, given its file name or a unique part of that.

    \b
    hippo catalog show billing-migration
    """
    from hippo_catalog.reading import note_text

    root = _root()
    text = note_text(root, name, _stale_mark).removesuffix("\n")
    say(beginning(text, fit, f"`{root.program} show {name}` prints it all") if fit else text)


@mem.command()
@click.pass_context
def doctor(context: click.Context) -> None:
    """Build, then check the budget, links, descriptions and secrets."""
    from hippo_catalog.building import Catalog
    from hippo_catalog.upkeep import examine

    built = Catalog(_root())
    state, findings = built.save(), list(examine(built))
    notes, packs = count(state.notes, "note"), count(state.packs, "pack")
    say(f"{notes} in {packs}, {state.unclassified:,} unclassified")
    say(f"MEMORY.md takes {built.router.size} of {built.config.router_budget_bytes} bytes")
    for finding in sorted(findings, key=lambda finding: (finding.fails, finding.check)):
        say("FIX " if finding.fails else "", f"{finding.check}: {finding.text}")
    failed = any(finding.fails for finding in findings)
    say("VERDICT: ", "NEEDS FIX" if failed else "OK")
    context.exit(1 if failed else 0)


@mem.command()
def sweep() -> None:
    """Move other tools' index files from the notes to the archive."""
    from hippo_catalog.upkeep import sweep_strays

    moved = sweep_strays(_root())
    for old, new in moved:
        say(f"{old} -> {new}")
    say(f"swept {len(moved)}")


@mem.command()
@click.argument("name", type=click.Choice(_GUIDES), default="usage")
def guide(name: str) -> None:
    """Print instructions for agents, example hooks or starter packs.

    \b
    hippo catalog guide usage
    """
    [file] = Path(__file__).with_name("guides").glob(f"{name}.*")
    root = _root()
    text = file.read_text(encoding="utf-8").replace("{mem}", root.program)
    say(text.replace("{config}", str(root.folder / root.config_file)).removesuffix("\n"))


def _is_built(app: "Hippo") -> bool:
    files = (WorkspaceRoot.config_file, WorkspaceRoot.state_file)
    return bool(app.workspace and any(map(app.workspace.holds, files)))


@group("Find past work", listed=_is_built)
def catalog() -> None:
    """Index the notes in tiers that an agent reads step by step."""


for _shared in mem.commands.values():
    catalog.add_command(
        Command(
            _shared.name, callback=_shared.callback, params=[*_shared.params], help=_shared.help
        )
    )


def main() -> None:
    gc.set_threshold(100_000)  # A build makes many objects and no cycles.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        mem(prog_name="mem")
    except HippoError as error:
        _complain(str(error))
    except OSError as error:
        _complain(f"{error.filename}: {error.strerror}; mend that and try again")
    sys.exit(1)
