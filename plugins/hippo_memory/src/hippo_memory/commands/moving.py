"""`hippo export` and `hippo import`."""

import codecs
from pathlib import Path

import click

from hippo_cli.commanding import command
from hippo_cli.output import say
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.files import read_within, write_atomic

_MAX_MEBIBYTES = 256
_MAX_MARKDOWN_MEBIBYTES = 1


@command("Remember", listed=False)
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), required=False)
@click.option("--global", "everywhere", is_flag=True, help="The global store's memories.")
@click.pass_obj
def export(app: Hippo, file: Path | None, everywhere: bool) -> None:
    """Write a store's memories to FILE or standard output.

    \b
    hippo export memories.jsonl
    """
    from hippo_memory.exporting import export_text, is_export
    from hippo_memory.places import store_for, workspace_here

    store = store_for(app, None if everywhere else workspace_here(app))
    data = export_text(store).encode()
    if file is None:
        click.echo(data, nl=False)
        return
    if file.exists() and not (file.is_file() and is_export(_read(file))):
        raise HippoError(f"{file} exists and is not an export; choose another name")
    write_atomic(file, data, mode=0o600)
    say(f"Exported the {store.name} store's memories to {file}.")


@command("Remember", listed=False, name="import")
@click.argument("path", type=click.Path(exists=True, path_type=Path), required=False)
@click.option("--claude", is_flag=True, help="Claude Code's own memory of this project.")
@click.option("--global", "everywhere", is_flag=True, help="Into the global store.")
@click.pass_obj
def import_(app: Hippo, path: Path | None, claude: bool, everywhere: bool) -> None:
    """Add memories from an export or an agent's own files.

    PATH is an export, a CLAUDE.md or AGENTS.md, or a memory folder.

    It changes none of them, and importing again adds only what is new.

    \b
    hippo import CLAUDE.md
    hippo import --claude
    """
    from hippo_core.history import all_erased
    from hippo_memory.exporting import import_export, is_export
    from hippo_memory.instructions import claude_memory_folder, import_markdown
    from hippo_memory.places import store_for, workspace_here

    if claude == bool(path):
        raise click.UsageError("give either a PATH or --claude")
    workspace = workspace_here(app) if claude or not everywhere else None
    store = store_for(app, None if everywhere else workspace)
    here = workspace.root if workspace else Path.cwd()
    checkout = app.checkout(here)  # Claude Code keeps one memory for each clone.
    path = path or claude_memory_folder(str(checkout.project if checkout else here.resolve()))
    clean = all_erased(app).clean
    if path.is_file() and is_export(text := _read(path)):
        added, known = import_export(store, clean(text), str(path))
    elif path.is_dir() or (path.is_file() and path.suffix.lower() == ".md"):
        texts = {name: clean(text) for name, text in _markdown(path).items()}
        added, known = import_markdown(store, texts, app.warn)
    else:
        raise HippoError(f"{path} is not an export or Markdown; make one with `hippo export`")
    say(f"Imported {added:,} into the {store.name} store; {known:,} already there.")


def _markdown(path: Path) -> dict[str, str]:
    """The text of the file, or of each Markdown file directly in the folder, by name."""
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    files = [file for file in files if file.suffix.lower() == ".md" and file.is_file()]
    if not files:
        raise HippoError(f"{path} holds no Markdown file; name a memory folder or a file")
    return {file.name: _read(file, _MAX_MARKDOWN_MEBIBYTES) for file in files}


def _read(file: Path, mebibytes: int = _MAX_MEBIBYTES) -> str:
    data = read_within(file, mebibytes)
    # PowerShell's `>` writes UTF-16.
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError:
        raise HippoError(f"{file} is not UTF-8 text; save it as UTF-8") from None
