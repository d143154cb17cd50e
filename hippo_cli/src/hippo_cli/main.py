"""The `hippo` program."""

import sys


def main() -> None:
    arguments = sys.argv[1:]
    # Agents wait for their hooks, and click's exit code for bad usage would block them.
    if arguments[:1] == ["hook"] and "--help" not in arguments:
        from hippo_cli.hook_guard import run_hook

        run_hook(arguments[1:])

    from hippo_cli.root import run

    sys.exit(run(arguments))
