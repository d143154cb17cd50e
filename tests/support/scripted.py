"""A program that stands in for a model and logs how it was called."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path


class ScriptedProgram:
    """An executable at `path` that follows the first rule whose `when` texts it was all sent.

    A rule has `when` (a text or a list; absent matches anything) and any of `reply` (text, or a
    value to print as JSON), `stderr`, `exit`, `sleep` (seconds) and `run` (an argv, run first).
    With no matching rule it prints `[]`.
    """

    def __init__(self, path, *rules):
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        answering = f"runpy.run_path({__file__!r})['answer'](__file__)"
        path.write_text(f"#!{sys.executable} -I\nimport runpy\n{answering}\n")
        path.chmod(0o755)
        self.script(*rules)

    def script(self, *rules):
        self.path.with_suffix(".rules").write_text(json.dumps(rules))

    @property
    def calls(self):
        log = self.path.with_suffix(".calls")
        return [json.loads(line) for line in log.read_bytes().splitlines()] if log.exists() else []


def answer(program):
    prompt = sys.stdin.buffer.read().decode()
    sent = "\n".join([*sys.argv[1:], prompt])
    rules = json.loads(Path(program).with_suffix(".rules").read_text())
    rule = next((rule for rule in rules if _matches(rule.get("when", []), sent)), {})
    call = {"args": sys.argv[1:], "prompt": prompt, "env": dict(os.environ), "cwd": os.getcwd()}
    call |= {"files": os.listdir(), "pid": os.getpid()}
    if "run" in rule:
        call["ran"] = subprocess.run(rule["run"], capture_output=True, text=True).stdout
    with Path(program).with_suffix(".calls").open("a") as log:
        log.write(json.dumps(call) + "\n")
    time.sleep(rule.get("sleep", 0))
    reply = rule.get("reply", [])
    sys.stdout.buffer.write((reply if isinstance(reply, str) else json.dumps(reply)).encode())
    sys.stderr.write(rule.get("stderr", ""))
    sys.exit(rule.get("exit", 0))


def _matches(when, sent):
    return all(text in sent for text in ([when] if isinstance(when, str) else when))
