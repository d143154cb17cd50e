"""`hippo catalog`, over a team's notes."""

import json


def test_sessions_are_pointed_at_a_catalog_that_git_ignores(shop):
    assert "MEMORY.md" not in shop.hippo("context").stdout
    shop.git("init")
    shop.write(".hippo/catalog.json", '{"packs": [{"id": "money", "strong": ["payment"]}]}')
    before = shop.git("status", "--porcelain", "-uall").stdout
    shop.hippo("catalog", "build")
    assert shop.git("status", "--porcelain", "-uall").stdout == before
    router = shop.read(".hippo/catalog/MEMORY.md")
    assert "(../../notes/Payments.md)" in router
    assert "`hippo catalog find WORD`" in router
    assert shop.hippo("catalog", "show", "MEMORY.md").stdout == router
    assert shop.json("catalog", "find", "retries")[0]["pack"] == "money"

    path = str(shop.project / ".hippo/catalog/MEMORY.md")
    assert path in shop.hippo("context").stdout
    call = {"session_id": "s1", "cwd": str(shop.project), "hook_event_name": "SessionStart"}
    assert path in shop.hippo("hook", "session-start", stdin=json.dumps(call)).stdout


def test_the_teams_own_files_are_left_alone(machine):
    assert "hippo init" in machine.hippo("catalog", "build", code=1).stderr
    machine.hippo("init", "--notes-dir", ".")
    machine.write("README.md", "# Shop\n\nOurs.\n")
    machine.write("raw_memories.md", "Stray")
    machine.write(".env", "A=1")
    assert "FIX stray: raw_memories.md" in machine.hippo("catalog", "doctor", code=1).stdout
    assert machine.hippo("catalog", "sweep").stdout.endswith("swept 1\n")
    assert machine.hippo("catalog", "show", "README.md").stdout == "# Shop\n\nOurs.\n"
    for name in (".env", "../../.env"):
        machine.hippo("catalog", "show", name, code=1)
    added = machine.hippo("catalog", "add", "plan", "-w", machine.project, cwd=machine.home)
    assert added.stdout == f"{machine.project}/2026-03-14-plan.md\n"
    assert machine.hippo("catalog", "doctor").stdout.endswith("VERDICT: OK\n")
