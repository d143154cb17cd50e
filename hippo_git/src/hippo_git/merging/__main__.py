"""What the driver runs after a conflict: `python -m hippo_git.merging BASE OURS THEIRS PATH`."""

import sys
from pathlib import Path

from hippo_core.files import write_atomic
from hippo_git.merging.appends import merge_appends


def main() -> None:
    base, ours, theirs, path = map(Path, sys.argv[1:])
    merged = merge_appends(base.read_bytes(), ours.read_bytes(), theirs.read_bytes(), path.name)
    if merged is not None:
        # Git merges these files next and finds that they agree. As it has the last word, no
        # failure here can pass one side off as the result.
        write_atomic(ours, merged)
        write_atomic(theirs, merged)


if __name__ == "__main__":
    main()
