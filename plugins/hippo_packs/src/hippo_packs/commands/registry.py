"""`hippo registry`."""

from pathlib import Path

import click

from hippo_cli.commanding import group
from hippo_cli.output import say
from hippo_core.errors import HippoError
from hippo_core.text import count


@group("Keep notes true", listed=False)
def registry() -> None:
    """Publish an index of packs."""


@registry.command()
@click.argument("sources", metavar="DIR...", nargs=-1, required=True)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    metavar="INDEX",
    help="The file to write.",
)
def build(sources: tuple[str, ...], out: Path) -> None:
    """Check and test each pack, and list it with the hash of its content.

    A DIR may also be https://host/repo[//dir][@ref]; the index then pins the commit. If any pack
    fails, nothing is written.

    \b
    hippo registry build ./my-pack ./other-pack --out index.json
    """
    from hippo_packs.fixtures import run_cases
    from hippo_packs.registry import Listed, listed, write_index
    from hippo_packs.sources import parse_source
    from hippo_packs.steps import check_and_print

    entries: dict[str, Listed] = {}
    for given in sources:
        contents, source = parse_source(given).fetch()
        pack = check_and_print(contents)
        pack.require_valid(f"{source.address} is not valid")
        if pack.name in entries:
            first = entries[pack.name].source.address
            raise HippoError(f"{first} and {source.address} are both {pack.name}; list one")
        run_cases(pack, pack.cases)
        entries[pack.name] = listed(pack, source)
        say(f"listed {pack.name} {pack.manifest.version}")
    write_index(out, entries.values())
    say(f"wrote {out} with {count(len(entries), 'pack')}")
