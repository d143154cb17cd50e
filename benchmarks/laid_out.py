"""A scratch copy of a real corpus: a folder with `home/`, the transcripts, and `repo/`."""

import json
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

_PROGRAMS = Path(sys.executable).parent


def git(folder: Path, *arguments: str) -> str:
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull}
    done = subprocess.run(["git", *arguments], cwd=folder, env=environment, capture_output=True)
    return done.stdout.decode(errors="replace")


class Copy:
    """Its default branch can be moved, and `hippo` sees nothing else."""

    def __init__(self, corpus: Path, root: Path, programs: Path = _PROGRAMS) -> None:
        self.home, self.repo = root / "home", root / "repo"
        self.derived = self.home / ".hippo" / "derived"
        self.tip = git(corpus / "repo", "rev-parse", "HEAD").strip()
        root.mkdir(parents=True)
        git(root, "clone", "--shared", "--no-checkout", str(corpus / "repo"), "repo")
        git(self.repo, "remote", "remove", "origin")
        git(self.repo, "read-tree", "HEAD")
        git(self.repo, "checkout-index", "--all")
        self._old, self._corpus = bytes(corpus / "repo"), corpus
        self.transcripts = sorted((corpus / "home").rglob("*.jsonl"))
        self._environment = {
            "HOME": str(self.home),
            "PATH": f"{programs}:{Path(shutil.which('git') or '').parent}",
            "LANG": "C.UTF-8",
        }

    def ingest(self, transcripts: list[Path]) -> None:
        for file in transcripts:
            copy = self.home / file.relative_to(self._corpus / "home")
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(file.read_bytes().replace(self._old, bytes(self.repo)))
        self.run("hippo", "ingest")

    def move_to(self, commit: str) -> None:
        git(self.repo, "update-ref", "HEAD", commit)

    def run(self, *argv: str, check: bool = True, stdin: bytes = b"") -> bytes:
        done = subprocess.run(
            argv,
            input=stdin,
            cwd=self.repo,
            env=self._environment,
            capture_output=True,
            check=check,
        )
        if argv[1] in ("sessions", "hook") and done.stderr:
            sys.exit(done.stderr.decode())  # A plugin that fails is only a warning.
        return done.stdout

    def sessions(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.run("hippo", "sessions", "--json").splitlines()]

    def seconds(self, *argv: str, stdin: bytes = b"") -> float:
        """Processor time, that of the programs which it starts included."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.run(*argv, check=argv[0] == "hippo", stdin=stdin)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
