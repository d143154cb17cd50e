import json

import pytest


@pytest.fixture
def doctor(machine):
    """Runs doctor, and gives each row as `status: detail`."""

    def doctor(*args, **options):
        rows = machine.json("doctor", *args, **options)
        return {row["check"]: f"{row['status']}: {row['detail']}" for row in rows}

    return doctor


@pytest.fixture
def hook(machine):
    """Sends an event as Claude Code does, and gives the context that its model would get."""

    def hook(event, session="s1", cwd=None, env=None, **fields):
        payload = json.dumps({"session_id": session, "cwd": str(cwd or machine.project), **fields})
        output = machine.hippo("hook", event, stdin=payload, env=env).stdout
        assert len(output) < 9000
        if not output:
            return ""
        answer = json.loads(output)
        assert list(answer) == ["hookSpecificOutput"]
        return answer["hookSpecificOutput"]["additionalContext"]

    return hook


@pytest.fixture
def worktree(shop):
    """A second working copy of the shop, beside it."""
    shop.git("init", "-q")
    shop.git("add", "-A")
    shop.git("commit", "-qm", "Start")
    shop.git("worktree", "add", "-q", shop.root / "feature")
    return shop.root / "feature"
