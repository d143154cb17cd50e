"""Assembles the installed commands, and turns every failure into one line."""

import errno
import io
import os
import re
import sys
from typing import cast, get_args

import click

from hippo_cli.command_loading import command_names, load_command
from hippo_cli.commanding import Section, workspace_option
from hippo_cli.output import complain, warn
from hippo_core.app import Hippo
from hippo_core.errors import HippoError, ReadOnlyError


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

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {section: [] for section in get_args(Section)}
        for name in self.list_commands(ctx):
            try:
                found = cast(click.Command, self.get_command(ctx, name))
                section, summary = getattr(found, "section", "More"), found.get_short_help_str(80)
            except HippoError:
                section, summary = "More", "Broken; run it to see why."
            sections.setdefault(section, []).append((name.ljust(10), summary))
        for section, rows in sections.items():
            if rows:
                with formatter.section(section):
                    formatter.write_dl(rows)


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
    epilog="`hippo COMMAND --help` has a command's options and an example. "
    "New here? `hippo demo` shows the whole loop on sample history.",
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
    """One memory for coding agents that a team can trust.

    \b
    Most days need only these:
      hippo setup           once: connect your agents and index their history
      hippo init            once in each project whose notes hippo should keep
      hippo recall WORDS    find earlier work
      hippo dream           bring the notes up to date
      hippo review          read what changed, and answer what waits
      hippo doctor          when something seems wrong
    """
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
