"""Times `hippo drift` on a generated history and on ten times that, or on given repositories."""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from harness import Timing, compare, expect
from material import NAME, source_files
from rows import duration

FILES = 200
RUNS = 3
_STALE = "settle_invoice"


def commits(count: int) -> Iterator[dict[str, str]]:
    """The files that each writes: real code, in which some lines give way to others."""
    rng = random.Random(1)
    sources = [file.read_text(errors="replace") for file in rng.sample(source_files(), 2 * FILES)]
    files = {f"src/part_{n}.py": text.split("\n") for n, text in enumerate(sources[:FILES])}
    names = sorted(set(NAME.findall("".join(sources[:FILES]))))
    lines = (
        f"The step `{a}` runs before `{b}` does.\n"
        for a, b in (rng.sample(names, 2) for _ in range(500))
    )
    first = {"README.md": f"Call `{_STALE}`.\n" + "".join(lines), "pay.py": f"{_STALE} = 1\n"}
    yield first | {path: "\n".join(lines) for path, lines in files.items()}
    yield {"pay.py": ""}
    for _ in range(count - 2):
        paths = rng.sample(sorted(files), 3)
        for path in paths:
            other = rng.choice(sources).split("\n")
            at, start = rng.randrange(len(files[path])), rng.randrange(len(other))
            files[path][at : at + 15] = other[start : start + 15]
        yield {path: "\n".join(files[path]) for path in paths}


def generate(folder: Path, count: int, environment: dict[str, str]) -> Path:
    subprocess.run(["git", "init", "-qb", "main", folder], env=environment, check=True)
    importing = ["git", "fast-import", "--quiet"]
    with subprocess.Popen(importing, cwd=folder, env=environment, stdin=subprocess.PIPE) as git:
        assert git.stdin
        for number, files in enumerate(commits(count)):
            who = f"Dev <dev@example.com> {1_700_000_000 + 600 * number} +0000"
            git.stdin.write(f"commit refs/heads/main\ncommitter {who}\ndata 5\nWork\n".encode())
            for path, text in files.items():
                data = text.encode()
                git.stdin.write(
                    b"M 644 inline %s\ndata %d\n%s\n" % (path.encode(), len(data), data)
                )
    for step in (["reset", "-q", "--hard"], ["repack", "-adfq"]):
        subprocess.run(["git", *step], cwd=folder, env=environment, check=True)
    return folder


def measure(repository: Path, programs: Path, environment: dict[str, str]) -> str:
    peaks = [0]

    def seconds(*argv: object) -> float:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, argv)),
            cwd=repository,
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if "drift" in argv:
            expect(process.returncode in (0, 1), f"hippo drift failed in {repository}")
            peaks.append(usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10))
        return time.perf_counter() - start

    def again(_: int) -> float:
        return seconds(programs / "hippo", "drift")

    def afresh(run: int) -> float:
        shutil.rmtree(Path(environment["HOME"], ".hippo", "derived"), ignore_errors=True)
        return again(run)

    first = compare(afresh, lambda: seconds("git", "log", "-p"), RUNS)
    repeat = compare(again, lambda: seconds(programs / "python", "-c", "pass"), 3 * RUNS)
    return f"| {repository.name} | {_cells(first)} | {_cells(repeat)} | {max(peaks)} MiB |"


def _cells(timing: Timing) -> str:
    return f"{duration(timing.seconds)} | {timing.ratio:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="*", metavar="REPOSITORY")
    parser.add_argument("--hippo", type=Path, metavar="BIN", default=Path(sys.executable).parent)
    options = parser.parse_args()
    print("| History | First | Against `git log -p` | Repeat | Against Python | Peak memory |")
    with tempfile.TemporaryDirectory(prefix="hippo-bench-") as scratch:
        environment = {"HOME": scratch, "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        generated = (
            generate(Path(scratch, f"{n} commits"), n, environment) for n in (1000, 10_000)
        )
        for repository in options.repositories or generated:
            print(measure(repository, options.hippo.absolute(), environment), flush=True)


if __name__ == "__main__":
    main()
