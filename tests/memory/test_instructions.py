import re

from support.dreaming import files
from support.sleeping import store

RULES = """# Shop

@README.md

<!-- For people only. -->
Prices are in cents,
also at the café.

## Never

- Push to main
  - not even docs
- Log a card number

## Tests

Run these in order:

1. the linter
2. the suite

```sh
# all of it

make test
```
"""


def texts():
    return [memory.text for memory in store().memories()]


def test_instructions_become_one_memory_a_statement_however_they_were_saved(shop):
    saved = ("\ufeff" + RULES.replace("\n", "\r\n")).encode()
    file = shop.write("CLAUDE.md", saved)
    assert "Imported 4 " in shop.hippo("import", "CLAUDE.md").stdout
    assert texts() == [
        "Shop: Prices are in cents,\nalso at the café.",
        "Never: Push to main\n  - not even docs",
        "Never: Log a card number",
        "Tests: Run these in order:\n1. the linter\n2. the suite\n"
        "```sh\n# all of it\n\nmake test\n```",
    ]
    assert file.read_bytes() == saved
    shop.write("AGENTS.md", f"{RULES}\nUse ghp_{'aB3dE6' * 6}\n\n{'Long. ' * 900}".encode("utf-16"))
    again = shop.hippo("import", "AGENTS.md")
    assert "Imported 1 into the workspace store; 4 already there" in again.stdout
    assert "skipped 'Tests: Long." in again.stderr
    assert texts()[-1].startswith("Tests: Use [redacted:")
    shop.write("AGENTS.md", "word " * 300_000)
    assert "over 1 MiB" in shop.hippo("import", "AGENTS.md", code=1).stderr


def test_only_this_projects_claude_memory_is_read_and_only_when_asked(shop):
    assert "has no memory of this project" in shop.hippo("import", "--claude", code=1).stderr
    projects = shop.home / ".claude/projects"
    own = projects / re.sub("[^A-Za-z0-9]", "-", str(shop.project)) / "memory"
    fact = "Test against a real database.\n\n**Why:** mocks hid a bad migration."
    shop.write(own / "database.md", f"---\nname: database\ndescription: No mocks\n---\n{fact}\n")
    shop.write(own / "MEMORY.md", "- [Database](database.md) — no mocks\n- Deploys need the VPN\n")
    shop.write(projects / "-other/memory/MEMORY.md", "- Another project's fact\n")
    before = files(projects)
    shop.hippo("sleep")
    assert texts() == []
    shop.hippo("import", "--claude", cwd=shop.project / "notes")
    assert "Imported 0 " in shop.hippo("import", own).stdout
    assert texts() == ["Deploys need the VPN", fact]
    assert files(projects) == before
