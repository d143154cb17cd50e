"""`mem`'s commands, flags and exit codes."""

import json
from pathlib import Path


def test_the_root_is_the_first_that_is_given(mem, machine):
    def root(*options, **env):
        return Path(mem(*options, "add", "a", env=env).stdout.strip()).parents[1]

    other = str(machine.root / "other")
    assert root("--root", "here") == machine.project / "here"
    assert root(MEMORY_ROOT=other) == mem.root
    assert root(MEM_HOME="", MEMORY_ROOT=other) == Path(other)
    assert root(MEM_HOME="") == machine.home / ".claude/memory"
    assert mem("--version").stdout == machine.hippo("--version").stdout.replace("hippo", "mem")
    assert not mem("nonsense", code=2).stdout


def test_add_starts_a_note_and_never_overwrites(mem):
    mem.configure(packs=[{"id": "infra"}])
    options = ("--type", "feedback", "--pack", "infra", "--title", "Two\nlines")
    name = "notes/2026-03-14-重启-after-release.md"
    assert mem("add", "../重启 / after release!", *options).stdout == f"{mem.root / name}\n"
    text = mem.read(name)
    assert "metadata:\n  type: feedback\n  pack: infra\n---\n\n# Two lines\n" in text
    assert text.endswith("## FACT\n\n## Decision\n\n## Pitfall\n\n## Related\n")
    assert "exists" in mem("add", "重启-after-release", code=1).stderr
    assert mem.read(name) == text
    mem("add", "2025-01-02-old")
    assert "type: project\n---\n\n# 2025-01-02-old" in mem.read("notes/2025-01-02-old.md")
    assert "infra, misc" in mem("add", "x", "--pack", "../y", code=2).stderr
    mem("add", "x", "--type", "diary", code=2)
    mem("add", "!!", code=1)
    assert not (mem.root / "MEMORY.md").exists()


def test_reading_goes_from_pack_to_line_to_note(mem):
    mem.configure(packs=[{"id": "infra"}])
    mem.note("2026-01-01-old", "port and PORT", "Body only", pack="infra")
    mem.note("2026-01-02-mid", "port")
    note = mem.note("2026-01-03-new", "Set MEM_HOME")

    def found(*args):
        return [
            json.loads(line)["name"][11:14] for line in mem(*args, "--json").stdout.splitlines()
        ]

    assert found("find", "port", "mem_home") == ["old", "new", "mid"]
    assert found("find", "port", "--pack", "misc") == ["mid"]
    assert mem("find", "port", "--limit", "1").stdout == (
        "# 2 hits, of which the first 1\n"
        "- [infra] 2026-01-01 old\n    port and PORT\n    -> 2026-01-01-old.md\n"
    )
    mem("find", "body", code=1)
    assert mem("ls").stdout == "misc\t2\ninfra\t1\n"
    assert mem("ls", "infra").stdout == "2026-01-01\t2026-01-01-old.md\tport and PORT\n"
    assert mem("ls", "none").stdout == ""
    assert mem("pack", "infra").stdout == mem.read("packs/infra.md")
    assert "infra, misc" in mem("pack", "none", code=1).stderr
    assert mem("show", note.name).stdout == mem("show", "new").stdout == note.read_text()
    assert mem("show", "MEMORY.md").stdout == mem.read("MEMORY.md")
    assert "2026-01-02-mid.md" in mem("show", "2026", code=1).stderr
    mem("show", "absent", code=1)

    mem.note("2026-01-03-new", "Outdated: zebra")
    assert found("find", "zebra") == ["new"]
    assert "zebra" in mem.read("catalog.tsv")


def test_doctor_reports_some_things_and_fails_on_others(mem, machine):
    mem("add", "fresh")
    mem.write("notes/plan.png", b"\x89PNG")
    for name in ("a", "b"):
        mem.write(f"notes/{name}.md", "Prose on [[2026-03-14-fresh]], ![[plan.png]], `[[code]]`")
    mem.configure(legacy_links=[{"path": f"~/{name}"} for name in ("good", "wrong", "real")])
    (machine.home / "good").symlink_to(mem.root)
    said = mem("doctor").stdout
    for line in (
        "\nplaceholder",
        "description: notes/a.md",
        "duplicate: notes/",
        "~/real does not",
    ):
        assert line in said
    assert said.endswith("VERDICT: OK\n")

    (machine.home / "wrong").symlink_to(machine.project)
    (machine.home / "real").mkdir()
    mem.note("c", body="[[nowhere]]")
    mem.write("notes/README.md", "Stray")
    said = mem("doctor", code=1).stdout
    for line in ("legacy: ~/wrong points", "legacy: ~/real is", "link: notes/c.md", "stray"):
        assert f"FIX {line}" in said
    assert said.endswith("VERDICT: NEEDS FIX\n")

    assert "README.md" not in mem.rows()
    assert mem("sweep").stdout.endswith("swept 1\n")
    assert mem.read("archive/superseded/stray-20260314-120000__README.md") == "Stray"
    assert mem("sweep").stdout == "swept 0\n"


def test_the_guides_tell_the_protocol_and_their_packs_and_hooks_work(mem, machine):
    rules = mem("guide", "rules").stdout
    for words in ("last time", "subagent", "Live evidence", "in bulk", "second store", "secrets"):
        assert words in rules
    assert "mem doctor" in mem("guide", "maintain").stdout
    assert str(mem.root / ".memorypack/packs.json") in mem("guide", "review").stdout
    mem.write(".memorypack/packs.json", mem("guide", "packs").stdout)
    hooks = json.loads(mem("guide", "hooks").stdout)["hooks"]
    start, end = (
        hooks[event][0]["hooks"][0]["command"] for event in ("SessionStart", "SessionEnd")
    )
    mem.note("a", "Docker tips")
    assert machine.run("sh", "-c", start).stdout == mem.read("MEMORY.md")
    mem.note("b", "An MCP server")
    assert machine.run("sh", "-c", end).stdout == ""
    assert [mem.rows()[name]["pack"] for name in ("a.md", "b.md")] == ["infra", "tooling"]
    mem.configure(router_notes=["Write it down. " * 20] * 33)
    printed = machine.run("sh", "-c", start).stdout
    assert len(printed) < 10_000 < len(mem.read("MEMORY.md"))
    assert printed.endswith(" show MEMORY.md` prints it all.)\n")
    mem.write(".memorypack/packs.json", "{")
    for command in (start, end):
        assert machine.run("sh", "-c", command).stderr == ""
        assert machine.run("sh", "-c", command, env={"PATH": str(mem.root.parent / "system")})
