"""Assembles the installed commands, and turns every failure into one line."""

import io
import os
import sys
from typing import cast, get_args

import click

from hippo_cli.command_loading import command_names, load_command
from hippo_cli.commanding import Section, workspace_option
from hippo_cli.output import complain, warn
from hippo_core.app import Hippo
from hippo_core.errors import HippoError


class _Root(click.Group):
    """Imports only the command that is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return command_names(ctx.ensure_object(Hippo))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return load_command(ctx.ensure_object(Hippo), cmd_name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Like `-v`, the options that name a repository may stand before their command."""
        if not args or args[0].partition("=")[0] not in ("--github", "--remote"):
            return super().parse_args(ctx, args)
        name, size = args[0].partition("=")[0], 1 if "=" in args[0] else 2
        command: click.Command | None = self
        end = size
        while isinstance(command, click.Group) and end < len(args):
            command, end = command.get_command(ctx, args[end]), end + 1
        if not command or not any(name in option.opts for option in command.params):
            raise click.UsageError(f"{name} goes with a command that only reads, such as get", ctx)
        return super().parse_args(ctx, [*args[size:end], *args[:size], *args[end:]])

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {section: [] for section in get_args(Section)}
        for name in self.list_commands(ctx):
            try:
                found = cast(click.Command, self.get_command(ctx, name))
                section, summary = getattr(found, "section", "More"), found.get_short_help_str(80)
            except HippoError:
                section, summary = "More", "Broken; run it to see why."
            sections.setdefault(section, []).append((name.ljust(9), summary))
        for section, rows in sections.items():
            if rows:
                with formatter.section(section):
                    formatter.write_dl(rows)


def _print_version(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        points = context.ensure_object(Hippo).entry_points
        click.echo(f"hippo {next(p.version for p in points if p.target.startswith('hippo_cli.'))}")
        context.exit()


@click.group(
    "hippo",
    cls=_Root,
    invoke_without_command=True,
    params=[workspace_option("-w", "-v")],
    epilog="New here? `hippo demo` shows the whole loop on sample history.",
)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_version,
    help="Show the version and exit.",
)
@click.option("--json", "as_json", is_flag=True, help="With no command: the overview, as JSON.")
@click.pass_context
def root(context: click.Context, as_json: bool) -> None:
    """One memory for coding agents that a team can trust."""
    if as_json and context.invoked_subcommand:
        raise click.UsageError("--json goes after the command")
    if context.invoked_subcommand is None:
        from hippo_cli.welcome import welcome

        welcome(context, as_json)


def run(arguments: list[str]) -> int:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        code = root.main(arguments, "hippo", standalone_mode=False, obj=Hippo(warn=warn))
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.ClickException as error:
        path = getattr(getattr(error, "ctx", None), "command_path", "hippo")
        cause = error.format_message().rstrip(".")
        complain(f"{cause}{' See' if cause.endswith(('?', '?)')) else '; see'} `{path} --help`")
        return error.exit_code
    except click.Abort:
        complain("interrupted")
        return 130
    except Exception as error:
        if os.environ.get("HIPPO_DEBUG"):
            raise
        complain(_explain(error))
        return 1
    return code if isinstance(code, int) else 0


def _explain(error: Exception) -> str:
    if isinstance(error, HippoError):
        return str(error)
    if isinstance(error, OSError):
        cause = ": ".join(str(part) for part in (error.filename, error.strerror or error) if part)
        return f"{cause}; mend that and try again"
    return (
        f"unexpected {type(error).__name__}: {error}; set HIPPO_DEBUG=1 for a traceback to report"
    )
