"""The tutorials' packages are what the pages show, and work beside an unchanged hippo."""

import json
import re
import runpy

import pytest

from support.dreaming import PAYMENTS, append, cite
from support.installing import copy_checkout, installed, uv
from support.machine import BIN, REPOSITORY

DOCS = REPOSITORY / "docs"
TUTORIALS = {
    "hippo-gateway": DOCS / "tutorial-model-backend.md",
    "hippo-quill": DOCS / "tutorial-session-source.md",
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.M | re.S)


def use(machine, package, **options):
    """Run the commands that end the package's tutorial."""
    return machine.run("sh", "-ec", blocks(TUTORIALS[package], "sh")[-1], **options)


@pytest.mark.parametrize("package", TUTORIALS)
def test_a_tutorial_shows_every_file_of_its_package(package):
    page, folder = TUTORIALS[package], DOCS / "examples" / package
    shown = re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```$", page.read_text(), re.M | re.S)
    files = [file for kind in ("py", "toml", "jsonl") for file in folder.rglob(f"*.{kind}")]
    assert dict(shown) == {file.relative_to(folder).as_posix(): file.read_text() for file in files}
    assert len(blocks(page, "(?!sh)\\w+")) == len(shown)


def test_the_examples_of_the_plugin_guide_run(machine):
    for code in blocks(DOCS / "plugins.md", "python"):
        machine.run(BIN / "python", "-c", code)


def test_both_packages_work_beside_the_bundle(tmp_path, machine):
    source, dist = copy_checkout(machine), tmp_path / "dist"
    examples = {package: source / "docs/examples" / package for package in TUTORIALS}
    for project in (source, *examples.values()):
        uv("build", "--wheel", "--out-dir", dist, project)
    fresh = installed(tmp_path / "fresh", "pytest", *dist.glob("*.whl"))
    (fresh.root / "system/mkdir").symlink_to("/bin/mkdir")
    (fresh.root / "system/cp").symlink_to("/bin/cp")
    for folder in examples.values():
        alone = folder.rename(fresh.root / folder.name)  # away from the checkout's pytest settings
        assert " passed" in fresh.run(fresh.program.with_name("pytest"), cwd=alone).stdout

    assert "locked the ledger" in use(fresh, "hippo-quill", cwd=fresh.root / "hippo-quill").stdout

    fresh.hippo("init")
    fresh.write(PAYMENTS, "# Payments\n")
    at = {"at": "2026-03-14T09:00:00Z"}
    session = [
        {"kind": "start", "cwd": str(fresh.project)},
        {"kind": "prompt", "text": "Refunds take two days.", **at},
        {"kind": "edit", "file": PAYMENTS, "output": "saved", "ok": True, **at},
        {"kind": "reply", "text": "Done.", **at},
    ]
    lines = "".join(f"{json.dumps(record)}\n" for record in session)
    (fresh.home / ".quill/s1.quill.jsonl").write_text(lines)
    fresh.hippo("config", "set", "reviewers", '["verbatim"]')
    fakes = runpy.run_path(str(fresh.root / "hippo-gateway/tests/fake_gateway.py"))
    gateway = fakes["FakeGateway"]()
    gateway.answer(json.dumps([append(evidence=cite("quill-s1", quote="Refunds take two days."))]))
    try:
        dreamed = use(fresh, "hippo-gateway", env={"GATEWAY_URL": gateway.url, "GATEWAY_KEY": "k"})
    finally:
        gateway.stop()
    assert fresh.read(PAYMENTS).count("Refunds take two days.") == 1, dreamed.stdout
    assert any("Refunds take two days." in sent for sent in gateway.received)
