"""What was promised is still offered, and the manual teaches nothing else."""

import re
import runpy
from pathlib import Path

from support.machine import REPOSITORY

SURFACE = runpy.run_path(str(Path(__file__).with_name("surface.py")))
PROMISED = SURFACE["LIST"].read_text().splitlines()
NAMES = {re.split(r"[ (]", line)[1] for line in PROMISED if line.startswith("python ")}


def test_everything_listed_is_still_offered():
    assert sorted(set(PROMISED)) == PROMISED
    assert sorted(set(PROMISED) - SURFACE["offered"]()) == []


def test_pages_for_plugin_authors_use_only_what_is_promised():
    docs = REPOSITORY / "docs"
    pages = [docs / "plugins.md", *docs.glob("tutorial-*.md"), *docs.glob("examples/**/*.py")]
    text = "\n".join(page.read_text() for page in pages)
    used = set(re.findall(r"`(hippo_(?:core|cli)\.[\w.]+)`", text))
    for module, names in re.findall(r"from (hippo_(?:core|cli)\S*) import (\([^)]*|.*)", text):
        used |= {f"{module}.{name}" for name in re.findall(r"\w+", names)}
    used |= {f"hippo_core.app.Hippo.{name}" for name in re.findall(r"\bapp\.(?!Hippo)(\w+)", text)}
    used |= {
        f"hippo_core.testing.Scratch.{name}" for name in re.findall(r"\bscratch\.(\w+)\(", text)
    }
    assert len(used) > 20
    assert sorted(used - NAMES - set(SURFACE["MODULES"])) == []
