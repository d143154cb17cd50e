"""The `hippo` program."""

import gc
import sys


def main() -> None:
    # Importing and parsing make many objects and few cycles, so looking for those can wait.
    gc.set_threshold(100_000)
    arguments = sys.argv[1:]
    # Agents wait for their hooks, and click's exit code for bad usage would block them.
    if arguments[:1] == ["hook"] and "--help" not in arguments:
        gc.disable()  # A hook has a few seconds to live.
        from hippo_cli.hook_guard import run_hook

        run_hook(arguments[1:])

    try:
        from hippo_cli.root import run

        code = run(arguments)
    except KeyboardInterrupt:  # Before click has started, or after it has finished.
        code = 130
    gc.freeze()  # Spares the interpreter a last collection on its way out.
    sys.exit(code)
