"""`hippo completion`."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from hippo_cli.commanding import command

_SHELLS = {shell.name: shell for shell in (BashComplete, ZshComplete, FishComplete)}


@command("Set up", listed=False)
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that lets a shell complete hippo's commands.

    The script asks hippo at each Tab, so it also knows plugins that you install later. Bash must
    be 4.4 or newer, and zsh must have run compinit.

    \b
    hippo completion bash >> ~/.bashrc
    hippo completion zsh >> ~/.zshrc
    hippo completion fish > ~/.config/fish/completions/hippo.fish
    """
    click.echo(_SHELLS[shell](context.find_root().command, {}, "hippo", "_HIPPO_COMPLETE").source())
