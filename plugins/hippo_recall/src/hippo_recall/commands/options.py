"""The options that `recall` and `context` share."""

import click

framing_option = click.option(
    "--framing",
    type=click.Choice(["observe", "suggest", "assert"]),
    default="observe",
    show_default=True,
    help="Put memories as something once seen, as worth checking, or as simply so.",
)
