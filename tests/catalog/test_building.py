"""What `mem build` derives from the notes."""

import json
import os

INFRA = {"id": "infra", "title": "Servers", "read_when": "Before a deploy", "strong": ["deploy"]}


def test_three_tiers_come_from_the_notes_and_hold_only_descriptions(mem):
    mem.configure(packs=[{"id": "empty"}, INFRA], router_notes=["Ask Ops first"], unknown=1)
    for day in range(1, 15):
        mem.note(f"2026-01-{day:02}-n", f"Gist {day}.", f"# Deploy {day}\n\nInner detail")
    mem.note("2025-01-01-other")
    state = json.loads(mem("build").stdout)
    assert state == json.loads(mem.read(".memorypack/state.json"))
    assert (state["notes"], state["packs"], state["unclassified"]) == (15, 2, 1)
    router, page = mem.read("MEMORY.md"), mem.read("packs/infra.md")
    assert state["router_bytes"] == len(router.encode())
    assert state["pack_bytes"][0] == f"infra:{len(page.encode())}"
    for part in ("12000 bytes", "mem find", "mem add", "- Ask Ops first", "[misc](packs/misc.md)"):
        assert part in router
    assert "| [infra](packs/infra.md) · Servers | 14 | 2026-01-14 | Before a deploy |" in router
    assert router.count("](notes/") == 12
    assert "Gist 2." not in router
    assert "### 2026-01-14 · Deploy 14\n- Gist 14. → `notes/2026-01-14-n.md`" in page
    assert not (mem.root / "packs/empty.md").exists()
    assert list(mem.rows()) == sorted(mem.rows(), reverse=True)
    size = (mem.root / "notes/2026-01-14-n.md").stat().st_size
    assert mem.rows()["2026-01-14-n.md"]["bytes"] == str(size)
    assert not any(b"Inner detail" in data for data in mem.generated().values())


def test_a_pin_decides_and_otherwise_the_score(mem):
    first = {"id": "first", "keywords": ["log", "dns", "decision", "pitfall", "日志"]}
    mem.configure(packs=[first, INFRA | {"keywords": ["ssh"]}])
    cases = {
        "a": ("deploy", "first", "first"),
        "b": ("deploy", "misc", "misc"),
        "c": ("DEPLOYED", "unknown", "infra"),
        "d": ("log log log log dns deploy", None, "infra"),
        "e": ("ssh logs", None, "first"),
        "f": ("catalog", None, "misc"),
        "g": ("看日志", None, "first"),
        "h": ("x " * 400 + "deploy", None, "misc"),
    }
    for name, (body, pin, _) in cases.items():
        mem.note(name, body=body, pack=pin)
    mem("add", "untouched")
    mem("add", "deploy")
    mem("build")
    assert {name: row["pack"] for name, row in mem.rows().items()} == {
        **{f"{name}.md": case[2] for name, case in cases.items()},
        "2026-03-14-untouched.md": "misc",
        "2026-03-14-deploy.md": "infra",
    }


def test_derived_fields(mem):
    keys = (
        "type: top\nmetadata:\n  type: feedback\ndate: 3 Feb 2024\ndescription: >\n  two\n  lines"
    )
    mem.write("notes/deep/recorded.md", f"---\n{keys}\n---\n```\n# code\n```\n### Set MEM_HOME")
    mem.write("notes/my_20250102-note.md", "> quote\n- item\n| a |\n\n**First** prose\nSecond")
    mem.note("2025-03-04-colon", "Fix: it's `a`: b")
    mem.note("long", "word " * 200)
    mem.write("notes/.draft.md", "hidden")
    for name in ("job-1010-0926", "job-9999"):
        os.utime(mem.note(name, '"quoted"'), (1_700_000_000, 1_700_000_000))
    assert mem("build").stderr == ""
    rows = {name: (r["date"], r["type"], r["title"], r["gist"]) for name, r in mem.rows().items()}
    gist = rows.pop("long.md")[3]
    assert (len(gist), gist[-1]) == (420, "…")
    assert rows == {
        "deep/recorded.md": ("2024-02-03", "feedback", "Set MEM_HOME", "two lines"),
        "my_20250102-note.md": ("2025-01-02", "", "my 20250102 note", "**First** prose"),
        "2025-03-04-colon.md": ("2025-03-04", "", "colon", "Fix: it's `a`: b"),
        "job-1010-0926.md": ("2023-09-26", "", "job 1010 0926", "quoted"),
        "job-9999.md": ("2023-11-14", "", "job 9999", "quoted"),
    }


def test_a_later_build_gives_the_same_bytes_and_undoes_edits(mem):
    mem.note("2026-01-01-a")
    mem("build")
    before = mem.generated()
    mem("build", env={"HIPPO_NOW": "2027-01-01T00:00:00Z"})
    assert mem.generated() == before
    for name in ("MEMORY.md", "packs/misc.md", "catalog.tsv"):
        mem.write(name, mem.read(name) + "my edit\n")
    mem("build")
    assert mem.generated() == before


def test_budgets_are_enforced_and_the_pages_say_what_is_missing(mem):
    packs = [{"id": f"p{n}", "read_when": "é" * 150} for n in range(5)]
    for number in range(30):
        mem.note(f"2026-01-{number + 1:02}-n", "记" * 200, pack=f"p{number % 5}")
    for budget, lost in ((6000, "recent notes"), (2200, "descriptions"), (400, "the protocols")):
        mem.configure(packs=packs, router_budget_bytes=budget, pack_budget_bytes=1500)
        assert lost in mem("build").stderr
        assert lost in mem.read("MEMORY.md")
        assert len(mem.read("MEMORY.md").encode()) <= budget
    page = mem.read("packs/p4.md")
    assert len(page.encode()) <= 1500
    assert "2026-01-30-n.md" in page
    assert f"the oldest {6 - page.count('###')} notes" in page
    assert len(mem.rows()) == 30
    mem.configure(router_budget_bytes=10)
    assert "FIX budget" in mem("doctor", code=1).stdout


def test_only_generated_pages_are_replaced_or_removed(mem):
    mem.note("a")
    mine = ("MEMORY.md", "catalog.tsv", "packs/misc.md", "packs/mine.md")
    for name in mine:
        mem.write(name, "# Mine\n\nI run `mem build` daily.\n")
    assert mem("build").stderr.count("was not generated by mem") == 3
    assert "a.md" in mem("find", "about").stdout
    assert "FIX file: MEMORY.md" in mem("doctor", code=1).stdout
    assert all(mem.read(name).startswith("# Mine") for name in mine)

    mem.write("MEMORY.md", "# x\r\n\r\n<!-- 末行\uff1a6 notes / 4 packs -->\r\n")
    mem.write("catalog.tsv", "pack\tdate\ttype\tname\ttitle\tbytes\tgist\n")
    for name in ("misc", "gone"):
        mem.write(f"packs/{name}.md", "# x\n\n> 条目 2 (`mem build` 生成)\n")
    assert mem("build").stderr == ""
    assert all("a.md" in mem.read(name) for name in mine[:3])
    (mem.root / "notes/a.md").unlink()
    mem("build")
    assert os.listdir(mem.root / "packs") == ["mine.md"]
