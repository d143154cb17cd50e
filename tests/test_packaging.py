"""The bundle and its members stay in step, and each install route works outside the checkout."""

import ast
import os
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions, requires

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from support.installing import copy_checkout, installed, uv
from support.machine import REPOSITORY

MEMBERS = sorted(
    [*REPOSITORY.glob("hippo_*/pyproject.toml"), *REPOSITORY.glob("plugins/*/pyproject.toml")]
)


def settings(file):
    return tomllib.loads(file.read_text())


@pytest.fixture
def source(machine):
    return copy_checkout(machine)


def test_the_bundle_repeats_what_its_members_declare():
    root = settings(REPOSITORY / "pyproject.toml")
    bundle, members = root["project"], [settings(file)["project"] for file in MEMBERS]
    needs = {need for member in members for need in member["dependencies"]}
    siblings = {need for need in needs if need.startswith("hippo")}
    extras = {need for extra in bundle.get("optional-dependencies", {}).values() for need in extra}
    assert set(bundle["dependencies"]) == needs - siblings - extras
    assert siblings <= {f"{member['name']}=={bundle['version']}" for member in members}
    assert {member["version"] for member in members} == {bundle["version"]}
    for group in {group for member in members for group in member.get("entry-points", {})}:
        declared = [member.get("entry-points", {}).get(group, {}) for member in members]
        assert bundle["entry-points"][group] == {k: v for each in declared for k, v in each.items()}
    assert bundle["scripts"] == {k: v for m in members for k, v in m.get("scripts", {}).items()}
    packages = [file.parent.relative_to(REPOSITORY) / "src" / file.parent.name for file in MEMBERS]
    assert root["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"] == list(
        map(str, packages)
    )
    assert all((REPOSITORY / package / "py.typed").exists() for package in packages)


def imported_by(folder):
    found = set()
    for file in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                found.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                found.add(node.module)
    return {name.partition(".")[0] for name in found} - sys.stdlib_module_names


def test_each_member_declares_exactly_what_it_imports():
    providers = packages_distributions()
    for file in MEMBERS:
        member = settings(file)["project"]
        lists = [member["dependencies"], *member.get("optional-dependencies", {}).values()]
        declared = {canonicalize_name(Requirement(need).name) for needs in lists for need in needs}
        modules = imported_by(file.parent / "src") - {file.parent.name}
        imported = {canonicalize_name(providers.get(name, [name])[0]) for name in modules}
        assert imported == declared, member["name"]


def test_every_library_of_the_development_environment_is_pinned():
    root = settings(REPOSITORY / "pyproject.toml")
    wanted = [*root["dependency-groups"]["dev"], *(file.parent.name for file in MEMBERS), "uv"]
    pending, reached = list(map(Requirement, wanted)), set()
    while pending:
        need = pending.pop()
        for extra in {"", *need.extras}:
            if (key := (canonicalize_name(need.name), extra)) not in reached:
                reached.add(key)
                for further in map(Requirement, requires(need.name) or ()):
                    if not further.marker or further.marker.evaluate({"extra": extra}):
                        pending.append(further)
    lines = (REPOSITORY / "constraints.txt").read_text().splitlines()
    pinned = {line.partition("==")[0] for line in lines}
    assert not {name for name, _ in reached if not name.startswith("hippo-")} - pinned


def test_the_demo_runs_from_a_wheel_that_holds_every_file(tmp_path, source):
    uv("build", "--out-dir", tmp_path / "dist", source)  # by way of the source distribution
    [wheel] = (tmp_path / "dist").glob("*.whl")
    expected = {
        os.path.relpath(os.path.join(folder, name), src)
        for src in [*source.glob("hippo_*/src"), *source.glob("plugins/*/src")]
        for folder, _, names in os.walk(src, followlinks=True)
        for name in names
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected
    fresh = installed(tmp_path / "fresh", wheel)
    assert "back to its original bytes" in fresh.hippo("demo").stdout
    fresh.hippo("init")
    fresh.script_model({"reply": {"verdict": "confirm"}})
    assert "wrote .hippo/packs/decision-log/" in fresh.hippo("add", "decision-log").stdout
    fresh.hippo("packs", "new", "style")
    fresh.hippo("packs", "test", "style")
    fresh.hippo("hooks", "install")
    assert {row["check"]: row["status"] for row in fresh.json("doctor")}["hooks"] == "ok"


def test_the_demo_runs_from_a_git_url(tmp_path, machine, source):
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Release"]):
        machine.git(*command, cwd=source)
    fresh = installed(tmp_path / "fresh", f"git+{source.as_uri()}")
    assert "back to its original bytes" in fresh.hippo("demo").stdout


def test_core_the_cli_and_storage_run_alone_and_say_what_dreaming_lacks(tmp_path, source):
    members = [source / name for name in ("hippo_core", "hippo_cli", "plugins/hippo_local")]
    bare = installed(tmp_path / "bare", "--no-sources", *members)
    assert "hippo dream" not in bare.hippo("init").stdout
    assert "catch_all_note" not in bare.json("config", "show")[0]
    assert not {row["check"] for row in bare.json("doctor")} & {"passes", "dream"}
    members += [source / "plugins" / name for name in ("hippo_recall", "hippo_dream")]
    fresh = installed(tmp_path / "fresh", "--no-sources", *members)
    fresh.hippo("init")
    fresh.write("notes/Payments.md", "# Payments\n\nAmounts are cents.\n")
    assert fresh.json("recall", "cents")[0]["path"] == "notes/Payments.md"
    assert "No session source is installed" in fresh.hippo("ingest").stdout
    lacking = fresh.hippo("dream", code=2).stderr
    assert "no model backend is installed" in lacking
    assert "no reviewer is installed" in lacking
