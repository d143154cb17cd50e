"""What a rollout tells of the repository."""

import pytest

from hippo_agents.codex.source import CodexSource
from hippo_core.app import Hippo
from hippo_core.jsonl import transcript_at
from support.rollouts import THREAD, call, event, header, item, line, output, write_rollout

PATCH = "*** Begin Patch\n*** Update File: a.py\n*** Move to: b.py\n+new\n*** Delete File: c.py\n"


def printed(text, state="exited with code 0", command=""):
    return f"{command}Chunk ID: 1f\nWall time: 1.0 seconds\nProcess {state}\nOutput:\n{text}"


def read(home, *records):
    return CodexSource().read(transcript_at(write_rollout(home, *records)), None)


def test_the_header_names_the_remote_without_its_login_and_the_first_commit(tmp_path):
    git = {"branch": "main", "commit_hash": "ab" * 20}
    url = "https://ana:plum-tree@example.invalid/shop.git"
    chunk = read(tmp_path, header(git=git | {"repository_url": url}), header(git={"branch": "tax"}))
    session = chunk.session
    assert (session.remote, session.commit) == ("https://example.invalid/shop.git", "ab" * 20)
    assert session.branch == "tax"
    assert "plum-tree" not in repr(chunk)


@pytest.mark.parametrize("command", ["", "Command: /bin/sh -lc 'it'\n"])
def test_output_that_comes_later_belongs_to_its_command(machine, command):
    def running(text, process):
        return printed(text, f"running with session ID {process}", command)

    records = [
        header(),
        [
            call("1", "exec_command", cmd="git commit -am Tax && git push"),
            output("1", running("", 7)),
        ],
        [call("2", "exec_command", cmd="hippo recall tax"), output("2", running("", 8))],
        call("3", "write_stdin", session_id=7, chars=""),
        output("3", running("[main 12ab34c] Tax\n 1 file changed\n", 7)),
        [
            call("4", "write_stdin", session_id=8),
            output("4", printed("An old note", command=command)),
        ],
        call("5", "write_stdin", session_id=7, chars=""),
        output(
            "5", printed("To https://example.invalid/shop.git\n", "exited with code 1", command)
        ),
    ]
    for end in (4, len(records)):
        write_rollout(machine.home, *records[:end])
        machine.hippo("ingest")
    stored = Hippo().index.export(f"codex-{THREAD}")
    turns = [turn for turn in stored if turn.role == "tool_result"]
    assert [tuple(mention) for turn in turns for mention in turn.mentions] == [
        ("commit", "12ab34c Tax"),
        ("remote", "https://example.invalid/shop.git"),
    ]
    assert [(turn.tool_name, turn.origin, turn.failed) for turn in turns[2:]] == [
        ("write_stdin", "tool", False),
        ("write_stdin", "system", False),
        ("write_stdin", "tool", True),
    ]


def test_a_patch_through_the_shell_names_each_file_once(tmp_path):
    command = f"cd api && apply_patch <<'END'\n{PATCH}END"
    applied = event("patch_apply_end", success=True, changes={"/shop/api/c.py": {}})
    direct = [header(), call("1", "exec_command", cmd=command), applied, output("1", printed("ok"))]
    as_item = [header(history_mode="paginated"), item("CommandExecution", command=command)]
    for records in (direct, as_item):
        asked, _ = read(tmp_path, *records).entries
        assert asked.edits == ("/shop/api/a.py", "/shop/api/b.py", "/shop/api/c.py")
        assert "\n+new\n" in asked.text


def test_a_script_that_builds_its_patch_and_prints_a_whole_result(tmp_path):
    script = {"type": "custom_tool_call", "call_id": "1", "name": "exec"}
    changes = {
        "/shop/a.py": {"type": "update", "unified_diff": "@@\n+new"},
        "/shop/c.py": {"type": "delete", "content": "old"},
    }
    parts = ["Script completed", '{"chunk_id":"1f","exit_code":0,"output":"one\\ntwo"}']
    _, patch, applied, result = read(
        tmp_path,
        header(),
        line("response_item", **script, input="await tools.apply_patch(built)"),
        event("patch_apply_end", success=False, changes={"/shop/refused.py": {}}),
        event("patch_apply_end", success=True, changes=changes),
        output("1", [{"text": part} for part in parts]),
    ).entries
    assert (patch.edits, applied.call_id) == (tuple(changes), patch.call_id)
    assert "\n+new" in patch.text
    assert applied.text == "M /shop/a.py\nD /shop/c.py"
    assert result.text == "Script completed\none\ntwo"
