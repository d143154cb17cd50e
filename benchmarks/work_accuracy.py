"""Checks `landed` against a key that owes nothing to the lines that a session wrote.

    python benchmarks/work_accuracy.py CORPUS CLONE [CORPUS CLONE ...]

CORPUS holds `home/` and `repo/`. CLONE is a full clone with `refs/pull/*` and the branch
entire/checkpoints/v1, where the tool Entire ties each session to the commits that it went into.
"""

import json
import re
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from laid_out import Copy, git

CHECKPOINTS = "entire/checkpoints/v1"
_TRAILER = re.compile(r"Entire-Checkpoint: (\w{12})")
_PULL = re.compile(r"^Merge pull request #(\d+)|\(#(\d+)\)$")


def checkpoints(clone: Path) -> Iterator[tuple[str, str, list[str]]]:
    """Each one's session, its id and the files that it touched."""
    for path in git(clone, "ls-tree", "-r", "--name-only", CHECKPOINTS).splitlines():
        if re.fullmatch(r"\w+/\w+/\d+/metadata\.json", path):
            facts = json.loads(git(clone, "show", f"{CHECKPOINTS}:{path}") or "{}")
            if "session_id" in facts:
                yield facts["session_id"], facts["checkpoint_id"], facts.get("files_touched") or []


def landings(clone: Path, mainline: list[str]) -> dict[str, int | None]:
    """For each checkpoint in a commit, the step of the mainline that brought it in, if any."""

    def carried(*commits: str) -> list[str]:
        return _TRAILER.findall(git(clone, "log", "--format=%B", *commits, "--"))

    steps: dict[str, int | None] = {}
    for step, commit in enumerate(mainline):
        earlier = [f"^{mainline[step - 1]}"] if step else []
        found = carried(commit, *earlier)
        if pull := _PULL.search(git(clone, "log", "-1", "--format=%s", commit).strip()):
            found += carried(f"refs/pull/{pull[1] or pull[2]}/head", *earlier)
        for checkpoint in found:
            steps.setdefault(checkpoint, step)
    return dict.fromkeys(carried("--all")) | steps


def check(corpus: Path, clone: Path, scratch: Path) -> None:
    copy = Copy(corpus, scratch)
    copy.ingest(copy.transcripts)
    mainline = git(clone, "rev-list", "--first-parent", "--reverse", copy.tip).split()
    steps, final = landings(clone, mainline), {s["id"][-36:]: s for s in copy.sessions()}
    landed_at: dict[str, list[int | None]] = defaultdict(list)
    for session, checkpoint, files in checkpoints(clone):
        # Entire also ties a commit to sessions that were merely open at the time.
        if checkpoint in steps and set(files) & set(final.get(session, {}).get("files", ())):
            landed_at[session].append(steps[checkpoint])
    first = {id: min(filter(None, found), default=None) for id, found in landed_at.items()}
    results = [("at the end", id, step is not None, final[id]) for id, step in first.items()]
    for step in sorted(set(filter(None, first.values()))):
        copy.move_to(mainline[step - 1])
        then = {s["id"][-36:]: s for s in copy.sessions()}
        results += [
            ("just before landing", id, False, then[id]) for id in first if first[id] == step
        ]
    counts = Counter[tuple[str, bool, str]]()
    for when, id, expected, session in results:
        outcome = {None: "null", expected: "right"}.get(session["landed"], "wrong")
        counts[when, expected, outcome] += 1
        if outcome != "right":
            print(f"  {id} {when}: {session['landed']}, and the key has {expected}")
    for (when, expected, outcome), number in sorted(counts.items()):
        print(
            f"{corpus.name}, {when}, {'landed' if expected else 'not landed'}: {number} {outcome}"
        )
    others = Counter(session["landed"] for id, session in final.items() if id not in first)
    print(f"{corpus.name}, not in the key: {dict(others)}")


def main() -> None:
    paths = [Path(argument).resolve() for argument in sys.argv[1:]]
    if not paths or len(paths) % 2 or not all(map(Path.is_dir, paths)):
        sys.exit(__doc__)
    for corpus, clone in zip(paths[::2], paths[1::2], strict=True):
        with tempfile.TemporaryDirectory() as scratch:
            check(corpus, clone, Path(scratch).resolve() / "copy")


if __name__ == "__main__":
    main()
