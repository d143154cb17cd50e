"""A failure's known fix, from one real Claude Code session to the next."""

import json

CHECK = """\
[ -f seeded ] || { echo "fatal: the ledger schema has not been seeded" >&2; exit 3; }
"""


def bash(command):
    return [{"tool": "Bash", "input": {"command": command}}]


def test_a_failing_commands_known_fix_reaches_the_model(claude, shop):
    shop.write(shop.home / ".claude/settings.json", '{"permissions": {"allow": ["Bash"]}}')
    shop.write("check.sh", CHECK)
    shop.write("seed.sh", ": > seeded\n")
    shop.env["SHELL"] = str(shop.root / "system/bash")
    shop.hippo("hooks", "install")
    conclusion = "Seeding has to come before any check."
    check = bash("sh check.sh")
    claude.script(("first go", check, bash("sh seed.sh"), check, [{"text": conclusion}]))
    claude.run("claude", "-p", stdin="Have a first go")
    assert "hippo recalled the same error" not in json.dumps(claude.requests)
    shop.hippo("ingest")

    (shop.project / "seeded").unlink()
    claude.script(("once more", check, [{"text": "I see."}]))
    claude.run("claude", "-p", stdin="Do it once more")
    before, after = json.dumps(claude.requests[0]), json.dumps(claude.requests[-1])
    assert "ran sh seed.sh" not in before
    assert "ran sh seed.sh" in after
    assert conclusion in after
