"""`hippo packs`."""

from pathlib import Path

import click

from hippo_cli.commanding import group, json_option
from hippo_cli.output import complain, emit, say, table
from hippo_core.app import Hippo
from hippo_core.errors import HippoError

_folder_argument = click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
_ref_option = click.option("--ref", help="Another branch, tag or commit of a git source.")


@group("Keep notes true", listed=False)
def packs() -> None:
    """Find, update, remove and write packs."""


@packs.command("list")
@json_option
@click.pass_obj
def list_(app: Hippo, as_json: bool) -> None:
    """Print each installed pack's name, version, state and source."""
    from hippo_packs.steps import locked_packs

    with locked_packs(app, reading=True) as installed:
        for name in installed.names():
            with app.as_warning():
                listing = installed.listing(name)
                if as_json:
                    emit(listing._asdict())
                else:
                    say(" ".join(listing))


@packs.command()
@click.argument("word", default="")
@click.option(
    "--registry",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="INDEX",
    help="Search this index instead.",
)
@json_option
def search(word: str, registry: Path | None, as_json: bool) -> None:
    """List the first-party packs, or those that mention WORD.

    \b
    hippo packs search decision
    """
    from hippo_packs.manifest import Manifest, read_manifest
    from hippo_packs.registry import read_index
    from hippo_packs.sources import first_party_names, read_first_party

    if registry:
        offered = [Manifest(e.name, e.version, e.description) for e in read_index(registry)]
    else:
        offered = [read_manifest(read_first_party(name).files) for name in first_party_names()]
    found = [pack for pack in offered if word.casefold() in " ".join(pack).casefold()]
    if as_json:
        for pack in found:
            emit(pack._asdict())
    elif found:
        table(found)
    else:
        complain(f"no pack mentions {word!r}")


@packs.command()
@click.argument("name")
@_ref_option
@click.pass_obj
def diff(app: Hippo, name: str, ref: str | None) -> None:
    """Show what an update would do. Writes nothing and calls no model.

    \b
    hippo packs diff decision-log
    """
    from hippo_packs.steps import locked_packs
    from hippo_packs.updating import compare

    with locked_packs(app, reading=True) as installed:
        compare(installed, name, ref).show()


@packs.command()
@click.argument("name")
@_ref_option
@click.option("--keep-local", is_flag=True, help="Where both sides changed a file, keep yours.")
@click.option("--accept-reads", is_flag=True, help="Allow a pass to read or work on more.")
@click.pass_obj
def update(app: Hippo, name: str, ref: str | None, keep_local: bool, accept_reads: bool) -> None:
    """Take the source's changes, after a review, keeping your own edits.

    \b
    hippo packs update decision-log --keep-local
    """
    from hippo_packs.updating import update_pack

    update_pack(app, name, ref, keep_local=keep_local, accept_reads=accept_reads)


@packs.command()
@click.argument("name")
@click.option("--force", is_flag=True, help="Even if it has no source to come back from.")
@click.pass_obj
def remove(app: Hippo, name: str, force: bool) -> None:
    """Delete a pack. Its receipts, and what it added to notes, stay.

    \b
    hippo packs remove decision-log
    """
    from hippo_dream.core_pack import PACKS
    from hippo_packs.steps import locked_packs

    with locked_packs(app) as installed:
        installed.remove(name, force=force)
    say(f"removed {PACKS}/{name}/")


@packs.command()
@click.argument("name")
def new(name: str) -> None:
    """Start a pack in ./NAME, with a working pass and two fixture cases.

    \b
    hippo packs new my-pack
    """
    from hippo_packs.scaffold import write_scaffold

    write_scaffold(name, Path(name))
    say(f"wrote {name}/")
    say(f"make its prompt and persona your own, then run `hippo packs test ./{name}`")


@packs.command()
@_folder_argument
def check(folder: Path) -> None:
    """Validate a pack. Needs no workspace and no model; exits 1 on an error.

    \b
    hippo packs check ./my-pack
    """
    from hippo_packs.contents import read_folder
    from hippo_packs.steps import check_and_print

    pack = check_and_print(read_folder(folder.expanduser()))
    if pack.errors:
        raise click.exceptions.Exit(1)
    say(f"ok {pack.name} {pack.manifest.version}")


@packs.command()
@_folder_argument
@click.option("--case", "only", metavar="NAME", help="Run only this case.")
def test(folder: Path, only: str | None) -> None:
    """Run a pack's fixture cases through the real dream, with a stand-in model.

    That shows the wiring, and nothing about a real model's proposals.

    \b
    hippo packs test ./my-pack
    """
    from hippo_packs.contents import read_folder
    from hippo_packs.fixtures import run_cases
    from hippo_packs.steps import check_and_print

    pack = check_and_print(read_folder(folder.expanduser()))
    pack.require_valid()
    cases = [case for case in pack.cases if only in (None, case.name)]
    if only and not cases:
        names = ", ".join(case.name for case in pack.cases) or "none"
        raise HippoError(f"no case is named {only!r}; the pack has {names}")
    run_cases(pack, cases)
    say(f"{len(cases)} passed" if cases else "the pack has no cases in tests/")
