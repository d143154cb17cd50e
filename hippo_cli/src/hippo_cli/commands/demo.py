"""`hippo demo`: the real commands, on sample history, in a home of their own."""

import click

from hippo_cli.commanding import command, own_command
from hippo_cli.output import say, style, table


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
        shop.run("Index what the agents did.", "ingest")
        shop.run(
            "Find it again, in your own words.",
            "recall",
            "why was a customer charged twice",
            "--limit",
            "3",
        )
        task = "Retry the charge when the gateway times out"
        shop.run("A new session is handed only what bears on its task.", "context", "--task", task)
        shop.run(
            "Dream: fold the last day's lessons into the notes, through review.",
            "dream",
            "--offline",
        )
        shop.run("Every dreamed line can be traced to its evidence.", "why", "Payments")
        shop.run("And every change can be undone.", "revert", shop.last_receipt())
        say(
            "\nThe note is back to its original bytes."
            if shop.notes_are_original()
            else "\nThe notes differ."
        )
    if keep:
        shop.leave_changes()
        say("\n", style("In the dashboard", bold=True))
        say("Two more sessions have left changes for you to review. This prints a link to them:")
        say("  ", shop.shell_line(*own_command(), "dashboard", "--no-open"))
    say("\n", style("On your own history", bold=True))
    say(f"The program is {' '.join(own_command())}.")
    table(
        [
            ("  hippo ingest", "index your agents' transcripts; no model is called"),
            ("  hippo recall WORDS", "search them"),
            ("  hippo init", "in a project: keep notes there"),
            ("  hippo hooks install", "hand each new session its context"),
            ("  hippo dream", "let a model propose changes, each one reviewed"),
        ]
    )
