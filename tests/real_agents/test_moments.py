"""What a plugin says at each moment arrives in the requests of the real agents."""

import pytest

from support.moments import PLUGIN, later, moments_in, touch

RULE, SECOND = "Never touch the marlin module", "Now look into the invoices"
DONE = [{"text": "Done."}]


@pytest.fixture(autouse=True)
def plugin(shop, install):
    install("moments", PLUGIN)
    shop.write("api/billing.py", "RETRIES = 2\n")
    shop.write("other.py", "\n")
    shop.env["SHELL"] = str(shop.root / "system/bash")


def after_compaction(request):
    return [moment["said"] for moment in moments_in(request) if moment.get("compacted")]


def test_claude_code(claude, shop):
    shop.write(shop.home / ".claude/settings.json", '{"permissions": {"allow": ["Bash", "Read"]}}')
    shop.hippo("hooks", "install")
    names = ("other.py", "api/billing.py", "api/billing.py")
    reads = [[{"tool": "Read", "input": {"file_path": str(shop.project / n)}}] for n in names]
    failing = [{"tool": "Bash", "input": {"command": "sh missing.sh"}}]
    claude.script(("create a detailed summary", DONE), (SECOND, *reads, failing, DONE))
    claude.run("claude", "-p", stdin=RULE)
    claude.run("claude", "-p", "--continue", stdin=SECOND)
    arrived = moments_in(claude.requests[-1])
    assert arrived[-3:] == [later(SECOND), touch("billing.py"), {"failed": "sh missing.sh"}]
    assert not after_compaction(claude.requests)

    claude.run("claude", "-p", "--continue", stdin="/compact")
    claude.run("claude", "-p", "--continue", stdin="go on")
    assert after_compaction(claude.requests[-1]) == [[RULE, SECOND]]


def script(code):
    return [{"tool": "exec", "namespace": "functions", "input": f"text(await tools.{code})"}]


def test_codex(codex, shop):
    shop.write("api/Café menu.py", "SOUP = 1\n")
    shop.hippo("hooks", "install", "--agent", "codex")
    patch = "*** Begin Patch\n*** Update File: api/billing.py\n@@\n+X = 1\n*** End Patch"
    steps = (
        script(f"apply_patch({patch!r})"),
        script(f"exec_command({{cmd: 'cat \"Café menu.py\"', workdir: '{shop.project}/api'}})"),
        script("exec_command({cmd: 'cat api/billing.py other.py'})"),
        script("exec_command({cmd: 'sh missing.sh'})"),
    )
    codex.script((SECOND, *steps, DONE))
    options = ("--skip-git-repo-check", "--dangerously-bypass-hook-trust", "-s", "workspace-write")
    codex.run("codex", "exec", *options, "-", stdin=RULE)
    codex.run("codex", "exec", *options, "resume", "--last", "-", stdin=SECOND)
    assert moments_in(codex.requests[-1])[-4:] == [
        later(SECOND),
        touch("billing.py"),
        touch("Café menu.py"),
        {"failed": "sh missing.sh"},
    ]
    assert not after_compaction(codex.requests)

    codex.script()
    full = ("-c", "model_auto_compact_token_limit=100")
    codex.run("codex", "exec", *options, *full, "resume", "--last", "-", stdin="go on")
    assert [said[:2] for said in after_compaction(codex.requests[-1])] == [[RULE, SECOND]]
