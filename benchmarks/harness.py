"""Runs an installed hippo on a scratch machine and times whole processes."""

import json
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

REPOSITORY = Path(__file__).resolve().parents[1]


class BenchmarkError(Exception):
    """A command did not do its job, so its time means nothing."""


class Run(NamedTuple):
    seconds: float
    output: str


class Timing(NamedTuple):
    """Median seconds of a command, and of the baseline that ran in turns with it."""

    seconds: float
    baseline: float

    @property
    def ratio(self) -> float:
        return self.seconds / self.baseline


def expect(holds: object, problem: str) -> None:
    if not holds:
        raise BenchmarkError(problem)


def compare(command: Callable[[int], float], baseline: Callable[[], float], runs: int) -> Timing:
    """Alternate the two, so that a busy moment slows both. `command` gets the run's number."""
    pairs = [(command(number), baseline()) for number in range(runs)]
    return Timing(*(statistics.median(times) for times in zip(*pairs, strict=True)))


def install_bundle(folder: Path) -> Path:
    """Build the wheel and install it as a user would have it. Returns the folder of programs."""
    uv, programs = [sys.executable, "-m", "uv", "--quiet"], folder / "venv" / "bin"
    subprocess.run([*uv, "build", "--wheel", "--out-dir", folder, REPOSITORY], check=True)
    # uv's own environments run a start-up hook, which would slow the baseline and flatter hippo.
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", programs.parent], check=True)
    options = ["--compile-bytecode", "--constraints", str(REPOSITORY / "constraints.txt")]
    install = [*uv, "pip", "install", "--python", str(programs / "python"), *options]
    subprocess.run([*install, *folder.glob("*.whl")], check=True, cwd=folder)
    return programs


class Machine:
    """A home and an environment of its own, from which hippo sees `corpus` as its history."""

    def __init__(self, root: Path, programs: Path, corpus: Path, *more: Path) -> None:
        self.root, self.programs, self.corpus = root, programs, corpus
        self.folders = [corpus, *more]
        self.home = root / "home"
        self.hippo_home = self.home / ".hippo"
        self.own_projects = self.home / ".claude" / "projects"
        self.own_projects.mkdir(parents=True)
        self.env = {
            "HOME": str(self.home),
            "HIPPO_HOME": str(self.hippo_home),
            "PATH": str(programs),
            "LANG": "C.UTF-8",
        }
        self._configure()

    def reset(self) -> None:
        """Go back to before the first ingest."""
        shutil.rmtree(self.hippo_home)
        self._configure()

    def _configure(self) -> None:
        roots = [*map(str, self.folders), str(self.own_projects)]
        self.hippo("config", "set", "transcript_roots", json.dumps(roots))

    def hippo(self, *args: str, stdin: str = "", cwd: Path | None = None) -> Run:
        return self._run([str(self.programs / "hippo"), *args], stdin, cwd)

    def mem(self, *args: str) -> Run:
        return self._run([str(self.programs / "mem"), *args], "", None)

    def python(self, *args: str) -> Run:
        return self._run([str(self.programs / "python"), *args], "", None)

    def against_bare_python(self, command: Callable[[int], float], runs: int = 15) -> Timing:
        return compare(command, lambda: self.python("-c", "pass").seconds, runs)

    def peak_memory(self, *args: str) -> int:
        """The highest sampled sum of resident bytes over hippo and all that it starts.

        Pages that processes share count once for each. Sampling takes processor time, so this
        is never a timed run.
        """
        argv, peak = [str(self.programs / "hippo"), *args], 0
        with subprocess.Popen(
            argv,
            env=self.env,
            cwd=self.root,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as process:
            while process.poll() is None:
                table = subprocess.check_output(["ps", "-A", "-o", "pgid=", "-o", "rss="])
                rows = (map(int, line.split()) for line in table.splitlines())
                peak = max(peak, sum(size for group, size in rows if group == process.pid))
                time.sleep(0.02)
        expect(process.returncode == 0, f"hippo {' '.join(args)} failed")
        return peak * 1024

    def _run(self, argv: list[str], stdin: str, cwd: Path | None) -> Run:
        start = time.perf_counter()
        result = subprocess.run(
            argv,
            input=stdin,
            cwd=cwd or self.root,
            env=self.env,
            capture_output=True,
            encoding="utf-8",
        )
        seconds = time.perf_counter() - start
        # A hook exits 0 whatever happens.
        failed = result.returncode or (argv[1:2] == ["hook"] and result.stderr)
        expect(not failed, f"{' '.join(argv)} failed: {result.stderr.strip()}")
        return Run(seconds, result.stdout)


def size_of(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
