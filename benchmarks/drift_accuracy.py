"""Scores `hippo drift` against a key of false statements.

A key has a JSON object on each line. A fact has `id`, `by_name`, `names` and `lines`, which gives
the lines by path. A name that only looks stale has `name`, `path` and `"stale": false`.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

_Record = dict[str, Any]


def findings(hippo: Path, repository: Path, paths: list[str]) -> list[_Record]:
    with tempfile.TemporaryDirectory() as home:
        environment = {"HOME": home, "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        command = [str(hippo), "drift", "--json", *paths]
        done = subprocess.run(command, cwd=repository, env=environment, capture_output=True)
    if done.returncode > 1:
        sys.exit(done.stderr.decode())
    return [json.loads(line) for line in done.stdout.splitlines()]


def tells(finding: _Record, fact: _Record) -> bool:
    names = [*fact["names"], *fact.get("other_names", ())]
    is_named = any(name in finding["name"] or finding["name"] in name for name in names)
    return is_named and finding["line"] in fact["lines"].get(finding["path"], ())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("key", type=Path)
    parser.add_argument("--hippo", type=Path, default=Path(sys.executable).with_name("hippo"))
    options = parser.parse_args()
    key = [json.loads(line) for line in options.key.read_bytes().splitlines()]
    facts = [record for record in key if "id" in record]
    paths = {path for fact in facts for path in fact["lines"]}
    paths.update(record["path"] for record in key if "id" not in record)
    found = findings(options.hippo.absolute(), options.repository, sorted(paths))
    by_name = [fact for fact in facts if fact["by_name"]]
    missed = [fact for fact in by_name if not any(tells(each, fact) for each in found)]
    unlisted = [each for each in found if not any(tells(each, fact) for fact in facts)]
    for fact in missed:
        print(f"missed {fact['id']}: {', '.join(fact['names'])}")
    for each in unlisted:
        print(f"not in the key: {each['path']}:{each['line']} {each['name']}")
    print(f"{len(by_name) - len(missed)} of {len(by_name)} facts by name")
    print(f"{len(found) - len(unlisted)} of {len(found)} findings in the key")


if __name__ == "__main__":
    main()
