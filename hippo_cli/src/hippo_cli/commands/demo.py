"""`hippo demo`: the real commands, on sample history, in a home of their own."""

import shlex
import sys
from typing import TYPE_CHECKING

import click

from hippo_cli.commanding import command, own_command
from hippo_cli.output import say, style, table

if TYPE_CHECKING:
    from hippo_cli.sample_shop import SampleShop


@command("Set up", position=3)
@click.option(
    "--keep",
    metavar="FOLDER",
    type=click.Path(file_okay=False),
    help="Work in this new folder and keep it.",
)
def demo(keep: str | None) -> None:
    """See the whole loop on sample history, with no model or account.

    \b
    hippo demo --keep ./sample
    """
    import tempfile
    from contextlib import nullcontext
    from pathlib import Path

    from hippo_cli.sample_shop import SampleShop

    with nullcontext(keep) if keep else tempfile.TemporaryDirectory(prefix="hippo-demo-") as folder:
        shop = SampleShop(Path(folder).resolve())
        say("A sample shop has three notes and three agent sessions. Nothing of yours is touched.")
        _tour(shop)
        shop.leave_changes()
        shop.run("Two sessions and a dream later, hippo says what needs you.")
        say("\n", style("In the dashboard", bold=True))
        say("It shows each change beside its evidence, for you to approve or undo.")
        if keep:
            say("This prints a link to it:")
            say("  ", shop.shell_line(*own_command(), "dashboard", "--no-open"))
        elif sys.stdin.isatty() and sys.stdout.isatty() and click.confirm("Start it now?"):
            shop.open_dashboard()
        else:
            say("To keep a sample for it:")
            say("  ", shlex.join([*own_command(), "demo", "--keep", "sample"]))
    say("\n", style("On your own history", bold=True))
    say(f"In one of your projects, with the program {shlex.join(own_command())}:")
    table(
        [
            ("  hippo setup", "connect your agents and index their history; no model is called"),
            ("  hippo init", "hand sessions their context, and keep notes there"),
            ("  hippo dream", "let a model propose changes, each one reviewed"),
            ("  hippo dashboard", "read them, and approve or undo"),
        ]
    )


def _tour(shop: "SampleShop") -> None:
    setup = ("setup", "--yes", "--no-schedule")
    shop.run("Connect the agents, and see what their history holds.", *setup)
    shop.run(
        "Keep notes for this project. (Its list of new files is left out.)", "init", quiet=True
    )
    if shop.has_code:
        shop.run("Mend the stale names that git proves renamed.", "drift", "--fix", code=1)
    question = ("why was a customer charged twice", "--limit", "3")
    shop.run("Find past work, in your own words.", "recall", *question)
    task = "Retry the charge when the gateway times out"
    shop.run("A new session is handed only what bears on its task.", "context", "--task", task)
    shop.run(
        "Dream: fold the last day's lessons into the notes, through review.", "dream", "--offline"
    )
    shop.run("Every dreamed line can be traced to its evidence.", "why", "Payments")
    shop.run("And every change can be undone.", "revert", shop.last_receipt())
    is_undone = shop.notes_are_original()
    say("\nThe note is back to its original bytes." if is_undone else "\nThe notes differ.")
