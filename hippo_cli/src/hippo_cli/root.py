"""Assembles the installed commands, and turns every failure into one line."""

import errno
import io
import os
import re
import sys

import click

from hippo_cli.command_loading import command_names, load_command
from hippo_cli.commanding import workspace_option
from hippo_cli.output import complain, warn
from hippo_core.app import Hippo
from hippo_core.errors import HippoError, ReadOnlyError

HELP_ALL = "hippo.help_all"


class _Root(click.Group):
    """Imports only the command that is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return command_names(ctx.ensure_object(Hippo))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        try:
            return load_command(ctx.ensure_object(Hippo), cmd_name)
        except HippoError:
            if ctx.resilient_parsing:  # A shell is completing: offer the commands that work.
                return None
            raise

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        names = self.list_commands(ctx)
        if args[0] not in names and not args[0].startswith("-") and not ctx.resilient_parsing:
            from difflib import get_close_matches

            close = get_close_matches(args[0], names, n=1, cutoff=0.7)
            ctx.fail(f"no such command {args[0]!r}{f'; did you mean {close[0]}?' if close else ''}")
        return super().resolve_command(ctx, args)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Like `-v`, the options that name a repository may stand before their command."""
        name = args[0].partition("=")[0] if args else ""
        if name not in ("--github", "--remote") or ctx.resilient_parsing:
            return super().parse_args(ctx, args)
        size = 1 if "=" in args[0] else 2
        command: click.Command | None = self
        end = size
        while isinstance(command, click.Group) and end < len(args):
            command, end = command.get_command(ctx, args[end]), end + 1
        if not command or not any(name in option.opts for option in command.params):
            raise click.UsageError(f"{name} goes with a command that only reads, such as get", ctx)
        return super().parse_args(ctx, [*args[size:end], *args[:size], *args[end:]])

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from hippo_cli.helping import write_commands

        every = ctx.meta.get(HELP_ALL, False)
        write_commands(ctx.ensure_object(Hippo), formatter, every=every)
        if every:
            click.Command.format_options(self, ctx, formatter)


def _print_all_help(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:
        context.meta[HELP_ALL] = True
        click.echo(context.get_help())
        context.exit()


def _print_version(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:
        points = context.ensure_object(Hippo).entry_points
        click.echo(f"hippo {next(p.version for p in points if p.target.startswith('hippo_cli.'))}")
        context.exit()


@click.group(
    "hippo",
    cls=_Root,
    invoke_without_command=True,
    params=[workspace_option("-w", "-v")],
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="\b\n`hippo --help-all` lists every command and option.\n"
    "`hippo COMMAND --help` explains one, with an example.",
)
@click.option(
    "--help-all",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_all_help,
    help="List every command and exit.",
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
    """One memory for coding agents. With no command: what needs you now."""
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
        cause = _as_clause(error.format_message())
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


def _as_clause(message: str) -> str:
    """click writes sentences, sometimes on several lines; hippo's errors are one clause."""
    line = " ".join(message.split()).rstrip(".")
    line = re.sub(r"\. (\(?)(Did you|Choose from)", lambda m: f"; {m[1]}{m[2].lower()}", line)
    return line[0].lower() + line[1:] if line[1:2].islower() else line


def _explain(error: Exception) -> str:
    if isinstance(error, HippoError):
        return str(error)
    if isinstance(error, OSError) and error.errno == errno.EROFS and error.filename:
        return str(ReadOnlyError(os.path.dirname(os.path.abspath(error.filename))))
    if isinstance(error, OSError):
        cause = ": ".join(str(part) for part in (error.filename, error.strerror or error) if part)
        return f"{cause}; mend that and try again"
    return (
        f"unexpected {type(error).__name__}: {error}; set HIPPO_DEBUG=1 for a traceback to report"
    )
