"""A scratch machine on which tests run the real `hippo` command."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from support.scripted import ScriptedProgram
from support.transcripts import ClaudeTranscript

REPOSITORY = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
NOW = "2026-03-14T12:00:00Z"
SYSTEM_TOOLS = {name: shutil.which(name) for name in ("git", "sh", "bash", "env", "sleep", "cat")}


class Machine:
    def __init__(self, root, bin_folder=BIN):
        self.root = root.resolve()
        self.home = self.root / "home"
        self.hippo_home = self.home / ".hippo"
        self.project = self.root / "shop"
        self.program = bin_folder / "hippo"
        self.home.mkdir(parents=True, exist_ok=True)
        self.project.mkdir(exist_ok=True)
        self.env = {
            "HOME": str(self.home),
            "HIPPO_HOME": str(self.hippo_home),
            "HIPPO_NOW": NOW,
            # The scratch bin comes first and no system folder that holds an agent CLI follows.
            "PATH": f"{self.root / 'bin'}:{bin_folder}:{self._system_tools()}",
            "USER": "dev",
            "TZ": "UTC",
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
        }

    def _system_tools(self):
        folder = self.root / "system"
        folder.mkdir(exist_ok=True)
        for name, found in SYSTEM_TOOLS.items():
            if found and not (folder / name).exists():
                (folder / name).symlink_to(found)
        return folder

    def run(self, *argv, code=0, stdin="", cwd=None, env=None):
        """Run a program and insist on its exit code, unless `code` is None."""
        result = subprocess.run(
            [str(part) for part in argv],
            input=stdin,
            cwd=cwd or self.project,
            env={**self.env, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert code in (None, result.returncode), f"{argv}\n{result.stdout}\n{result.stderr}"
        return result

    def hippo(self, *args, **options):
        result = self.run(self.program, *args, **options)
        assert "Traceback" not in result.stderr, result.stderr
        return result

    def json(self, *args, **options):
        lines = self.hippo(*args, "--json", **options).stdout.split("\n")
        return [json.loads(line) for line in lines if line]

    def git(self, *args, **options):
        identity = ("-c", "user.name=Dev", "-c", "user.email=dev@example.com")
        return self.run("git", *identity, *args, **options)

    def write(self, path, content):
        file = self.project / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def read(self, path):
        return (self.project / path).read_bytes().decode()

    def records(self, folder):
        files = sorted((self.project / ".hippo" / folder).glob("*.json"))
        return [json.loads(file.read_bytes()) for file in files]

    def transcript(self, session, cwd=None, start="2026-03-14T09:00:00Z"):
        path = self.home / ".claude/projects/-shop" / f"{session}.jsonl"
        return ClaudeTranscript(path, session, cwd or self.project, start)

    def script_model(self, *rules):
        """Select a scripted program as the model; `ScriptedProgram` describes the rules."""
        program = ScriptedProgram(self.root / "bin" / "scripted-model", *rules)
        command = [str(program.path), "{system_prompt}"]
        self.hippo("config", "set", "model_command", json.dumps(command))
        return program
